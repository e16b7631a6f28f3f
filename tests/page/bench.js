// Measures pages: `npm run bench -- RECORDING...`, with MAZEBOT naming the binary.

import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, launch, mazebot } from "./browser.js";

const SEEKS = 200;

/** In the page: the milliseconds that each seek takes, up to its last pixel. */
function timeSeeks(count) {
  const timeline = document.querySelector("#timeline");
  const picture = new OffscreenCanvas(1, 1).getContext("2d");
  return Array.from({ length: count }, (_, seek) => {
    const began = performance.now();
    // Steps of the golden ratio spread evenly, and each is a long leap.
    timeline.value = Math.ceil(((seek * 0.618034) % 1) * timeline.max);
    timeline.dispatchEvent(new Event("input"));
    for (const canvas of document.querySelectorAll("canvas")) picture.drawImage(canvas, 0, 0);
    picture.getImageData(0, 0, 1, 1);
    return performance.now() - began;
  });
}

const [browser, file, rows] = [await launch(), join(folder, "page.html"), {}];
for (const recording of process.argv.slice(2)) {
  const { frames } = JSON.parse(mazebot(["replay", resolve(recording), "--html", file, "--json"]));
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(`${pathToFileURL(file)}#frame=${frames}`);
  const painted = () => new Promise((it) => requestAnimationFrame(() => it(performance.now())));
  const opened = await page.evaluate(painted);
  const seeks = (await page.evaluate(timeSeeks, SEEKS)).sort((a, b) => a - b);
  rows[recording] = {
    frames,
    kB: Math.round(statSync(file).size / 1000),
    "open, ms": Math.round(opened),
    "median seek, ms": Math.round(seeks[SEEKS / 2]),
    "slowest seek, ms": Math.round(seeks.at(-1)),
  };
  await page.close();
}
await browser.close();
console.table(rows);
