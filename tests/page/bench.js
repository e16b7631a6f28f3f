// Measures pages: `npm run bench -- RECORDING...`, with MAZEBOT naming the binary.

import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { folder, launch, mazebot } from "./browser.js";

const SEEKS = 100;

/** In the page: seeks to a `share` of the run, and waits for the last pixel. */
function seek(share) {
  const timeline = document.querySelector("#timeline");
  timeline.value = Math.ceil(share * timeline.max);
  timeline.dispatchEvent(new Event("input"));
  const picture = new OffscreenCanvas(1, 1).getContext("2d");
  for (const canvas of document.querySelectorAll("canvas")) picture.drawImage(canvas, 0, 0);
  picture.getImageData(0, 0, 1, 1);
}

/** Times are the processor time of the page's own thread, which other programs do not lengthen. */
async function stopwatch(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
  return async (action) => {
    const before = await spent();
    await action();
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return (await spent()) - before;
  };
}

const [browser, file, rows] = [await launch(), join(folder, "page.html"), {}];
for (const recording of process.argv.slice(2)) {
  const { frames } = JSON.parse(mazebot(["replay", resolve(recording), "--html", file, "--json"]));
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const [time, seeks] = [await stopwatch(page), []];
  const opened = await time(() => page.goto(`${pathToFileURL(file)}#frame=${frames}`));
  // Steps of the golden ratio spread evenly, and each is a long leap.
  while (seeks.length < SEEKS) {
    seeks.push(await time(() => page.evaluate(seek, (seeks.length * 0.618034) % 1)));
  }
  seeks.sort((a, b) => a - b);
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
