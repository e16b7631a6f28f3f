// Drives the page of `--html` in headless Chromium. `cargo build` comes first.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, folder, launch, mazebot } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const read = (name) => readFileSync(join(folder, name), "utf8");
const write = (name, text) => writeFileSync(join(folder, name), text);
const events = (name) => read(name).trim().split("\n").slice(1).map(JSON.parse);
const output = (name) => events(name).flatMap(([, code, data]) => (code === "o" ? [data] : []));

/** Writes the page and the table of a recording, and gives its summary with the table's rows. */
function replay(name, flags = "") {
  const words = `replay ${name} --html ${name}.html --csv ${name}.csv --json ${flags}`;
  const summary = JSON.parse(mazebot(words.trim()));
  const [names, ...lines] = read(`${name}.csv`).trim().split("\n");
  const row = (line) =>
    Object.fromEntries(names.split(",").map((it, n) => [it, line.split(",")[n]]));
  return { ...summary, rows: lines.map(row) };
}

/** Opens a page, and fails the test `t` if it logs anything or asks for another file. */
async function open(t, name, hash = "", options = {}) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, ...options });
  const [address, complaints] = [pathToFileURL(join(folder, name)).href, []];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (it) => it.url().startsWith(address) || complaints.push(it.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address + hash);
  return page;
}

const status = (page, id = "#status") => page.locator(id).textContent();
const frameOf = async (page, id) => Number(/^frame (\d+)/.exec(await status(page, id))[1]);
const pictureOf = (page, part) => page.$eval(`${part} canvas`, (canvas) => canvas.toDataURL());

async function goTo(page, frame) {
  await page.evaluate((frame) => (location.hash = `frame=${frame}`), frame);
  await page.locator("#status", { hasText: `frame ${frame} of` }).waitFor();
}

async function assertShows(page, { frame, x, y, key, reason, left, right }) {
  await goTo(page, frame);
  const texts = (selector) => page.locator(selector).allTextContents();
  assert.equal(/\(\d+,\d+\)/.exec(await status(page))?.[0] ?? "(,)", `(${x},${y})`);
  assert.deepEqual(await texts("#status kbd"), key ? [key] : []);
  assert.deepEqual(await texts("#status code"), reason ? [reason] : []);
  assert.deepEqual((await texts(".plot b")).slice(0, 2), [left, right]);
}

mazebot("run --rooms 12 --seed 2 --record run.cast --html live.html");
mazebot("run --rooms 14 --seed 3 --classic --record classic.cast");
const [run, classic] = [replay("run.cast"), replay("classic.cast")];
const { decisions: whatIf } = JSON.parse(
  mazebot(
    "replay classic.cast --set dead_band=0.5 --set rows_from=0.3 --set realign_above=0.9 --html what-if.html --json",
  ),
);
mazebot("replay run.cast --against classic.cast --html both.html");

const KINDS = {
  "a default run": () => "run.cast",
  "the classic bot's run": () => "classic.cast",
  "a raw dump": () => {
    write("dump", output("run.cast").join(""));
    return "dump";
  },
  "a lost run": () => {
    mazebot("run --rooms 12 --seed 2 --jam-gps-after 60 --record lost.cast", 1);
    return "lost.cast";
  },
  "a camera run": () => {
    mazebot("run --rooms 4 --seed 2 --camera-only --jam-gps-after 0 --record camera.cast");
    return "camera.cast";
  },
  "a run played by hand": async () => {
    const command = `stty rows 24 cols 80; '${binary}' play --rooms 4 --seed 2 --record mine.cast`;
    const terminal = spawn("script", ["-qc", command, "/dev/null"], {
      cwd: folder,
      timeout: 60_000,
    });
    // Each lot of keys waits for words that the one before has drawn.
    const [cues, keys] = [
      ["(1,1)", "MAZEBOT{"],
      ["wwdas ++++++", "q"],
    ];
    let shown = "";
    for await (const text of terminal.stdout) {
      shown += text;
      if (keys.length && shown.includes(cues.at(-keys.length))) terminal.stdin.write(keys.shift());
    }
    return "mine.cast";
  },
};

for (const [kind, record] of Object.entries(KINDS)) {
  test(`the page of ${kind} shows the rows of its table`, async (t) => {
    const name = await record();
    const { rows, verdict, outcome } = replay(name);
    const page = await open(t, `${name}.html`);
    assert.ok((await page.innerText(".verdict")).startsWith(verdict.text.replaceAll("`", "")));
    assert.equal(await page.locator("#figures td").first().innerText(), outcome);
    for (const share of [1, 0, 0.7, 0.2, 0.5, 0.9]) {
      await assertShows(page, rows[Math.floor(share * (rows.length - 1))]);
    }
  });
}

test("a live run's page shows the same frames as its replay's", async (t) => {
  const [live, again] = [await open(t, "live.html"), await open(t, "run.cast.html")];
  await assertShows(live, run.rows[99]);
  await goTo(again, 100);
  for (const part of [".map", ".view"]) {
    assert.ok((await pictureOf(live, part)) === (await pictureOf(again, part)), part);
  }
});

test("a frame looks the same however it is reached, and unlike another", async (t) => {
  const page = await open(t, "classic.cast.html", "#frame=300");
  const pictures = async () => [await pictureOf(page, ".map"), await pictureOf(page, ".view")];
  const first = await pictures();
  await goTo(page, classic.frames);
  assert.ok((await pictures()).every((picture, index) => picture !== first[index]));
  await goTo(page, 300);
  assert.ok((await pictures()).every((picture, index) => picture === first[index]));
});

test("the map shows the walls that had been seen by that frame, and no others", async (t) => {
  // The map of the larger maze is mostly only added to.
  mazebot("run --rooms 51 --seed 1 --family braided --record large.cast");
  mazebot("replay large.cast --frame 200 --html large.cast.html");
  for (const [name, frame] of [
    ["run.cast", 300],
    ["run.cast", 1],
    ["run.cast", 150],
    ["large.cast", 90],
    ["large.cast", 100],
  ]) {
    const page = await open(t, `${name}.html`, `#frame=${frame}`, { deviceScaleFactor: 3 });
    mazebot(`replay ${name} --frame ${frame} --png map.png`);
    const png = readFileSync(join(folder, "map.png"), "base64");
    const [ours, theirs] = await page.evaluate(wallsInBoth, png);
    assert.ok(ours.length > 10);
    // The player's arrowhead may cover a wall in either picture.
    const [x, y] = /\((\d+),(\d+)\)/.exec(await status(page)).slice(1);
    const isClear = (cell) => Math.hypot(cell[0] - x, cell[1] - y) > 3.5;
    assert.deepEqual(ours.filter(isClear), theirs.filter(isClear), `${name} at ${frame}`);
  }
});

/** In the page: the cells that its map shows as walls, and those that a picture by `--png` does. */
async function wallsInBoth(png) {
  const picture = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  await picture.decode();
  const map = document.querySelector(".map canvas");
  const [cells] = JSON.parse(document.querySelector("#data").textContent).runs[0].size;
  const walls = (source, left, top, scale) => {
    const copy = new OffscreenCanvas(source.width, source.height);
    const pen = copy.getContext("2d", { willReadFrequently: true });
    pen.drawImage(source, 0, 0);
    const all = Array.from({ length: cells ** 2 }, (_, n) => [n % cells, Math.floor(n / cells)]);
    return all.filter(([x, y]) => {
      const { data } = pen.getImageData(left + (x + 0.5) * scale, top + (y + 0.5) * scale, 1, 1);
      return `${data}` === "112,128,160,255";
    });
  };
  const [scale, margin] = [Math.floor(830 / cells), (830 % cells) / 2];
  return [walls(map, 0, 0, map.width / cells), walls(picture, 24 + margin, 68 + margin, scale)];
}

test("an address with no such frame shows the nearest, or the first", async (t) => {
  const cases = { "#frame=0": 1, "#frame=99999999": run.frames, "#frame=x": 1 };
  for (const [hash, frame] of Object.entries(cases)) {
    assert.equal(await frameOf(await open(t, "run.cast.html", hash)), frame);
  }
});

test("a new address wins over a late write of the one before", async (t) => {
  const page = await open(t, "run.cast.html", "#frame=5");
  await page.evaluate(() => {
    location.hash = "frame=9";
    history.replaceState(null, "", "#frame=5");
  });
  await page.waitForURL(/#frame=9$/);
  assert.equal(await frameOf(page), 9);
});

test("with --frame, the page opens and ends there, and says so", async (t) => {
  mazebot("replay run.cast --frame 50 --html cut.html");
  const page = await open(t, "cut.html");
  assert.match(await status(page), /^frame 50 of 50 /);
  assert.match(await page.innerText("h1"), /as of frame 50/i);
  assert.doesNotMatch(await page.innerText("body"), /unfinished/);
});

test("the terminal view's keys work", async (t) => {
  const page = await open(t, "classic.cast.html");
  const { frames, rows, detours } = classic;
  const leap = Math.ceil(frames / 20);
  const recovery = Number(rows.find((row) => row.decision).frame) + 1;
  const steps = [
    ["Home . . ,", 2],
    ["ArrowRight ArrowRight ArrowLeft", 2 + leap],
    ["5", Math.floor(frames / 2)],
    ["End .", frames],
    ["Home n", recovery],
    [". p", recovery],
    ["g 4 2 Enter .", 43],
    ["g 7 Escape", 43],
  ];
  for (const [keys, frame] of steps) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    assert.equal(await frameOf(page), frame, keys);
  }
  const detour = detours[0].first_frame;
  for (const [from, key] of [
    [detour - 1, "d"],
    [detour + 1, "D"],
  ]) {
    await goTo(page, from);
    await page.keyboard.press(key);
    assert.equal(await frameOf(page), detour, key);
  }
  for (const key of "+--?") await page.keyboard.press(key);
  assert.equal(await page.locator("#speed").inputValue(), "60 frames/s");
  assert.ok(await page.getByText("play or pause").isVisible());
  await page.keyboard.press("Space");
  await page.locator("#status", { hasNotText: `frame ${detour} of` }).waitFor();
});

test("the buttons, the timeline, the plot and the links move the playhead", async (t) => {
  const page = await open(t, "run.cast.html");
  for (const button of ["#forward", "#forward", "#back"]) await page.click(button);
  assert.equal(await frameOf(page), 2);
  await page.waitForURL(/#frame=2$/);
  await page.click(".plot canvas", { position: { x: 120, y: 20 } });
  assert.equal(await frameOf(page), 30);

  const { x, y, width } = await page.locator(".lane canvas").first().boundingBox();
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  await page.mouse.move(x + 0.75 * width, y + 5);
  await page.mouse.up();
  assert.ok(Math.abs((await frameOf(page)) - 0.75 * run.frames) < 3);

  const { from, first_frame } = run.detours[0];
  await page
    .getByRole("link", { name: `(${from})` })
    .first()
    .click();
  assert.equal(await frameOf(page), first_frame);
});

test("it plays at the chosen speed, pauses, and stops at the end", async (t) => {
  const page = await open(t, "run.cast.html");
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await page.selectOption("#speed", "15 frames/s");
  for (const label of ["Pause", "Play"]) {
    await page.click("#play");
    await page.clock.runFor(1040);
    assert.deepEqual([await frameOf(page), await page.textContent("#play")], [16, label]);
  }
  await page.selectOption("#speed", "2000 frames/s");
  await page.click("#play");
  await page.clock.runFor(1000);
  assert.deepEqual([await frameOf(page), await page.textContent("#play")], [run.frames, "Play"]);
});

test("a click on the trail goes there, also after zooming and panning", async (t) => {
  const page = await open(t, "run.cast.html");
  const box = await page.locator(".map canvas").boundingBox();
  const whole = await pictureOf(page, ".map");
  const side = await page.$eval("#data", (it) => JSON.parse(it.textContent).runs[0].size[0]);
  const { x, y } = run.rows[Math.floor(run.frames / 3)];
  const pixel = [box.x + ((+x + 0.5) * box.width) / side, box.y + ((+y + 0.5) * box.width) / side];
  const assertClickGoesThere = async ([left, top]) => {
    await page.keyboard.press("Home");
    await page.mouse.click(left, top);
    const first = run.rows.find((row) => row.x === x && row.y === y);
    assert.equal(await frameOf(page), Number(first.frame));
  };
  await assertClickGoesThere(pixel);
  await page.mouse.wheel(0, -400);
  await page.locator(".zoomed").waitFor();
  await assertClickGoesThere(pixel);
  const moved = pixel.map(
    (it, axis) => it + (it > [box.x, box.y][axis] + box.width / 2 ? 25 : -25),
  );
  await page.mouse.down();
  await page.mouse.move(...moved);
  await page.mouse.up();
  await assertClickGoesThere(moved);

  await page.keyboard.press("Home");
  const isWhole = async () => (await pictureOf(page, ".map")) === whole;
  for (const [button, expected] of [
    [".follow", true],
    [".in", false],
    [".out", true],
  ]) {
    await page.click(button);
    assert.equal(await isWhole(), expected, button);
  }
  for (const [key, expected] of [
    ["m", false],
    ["m", true],
    ["z", false],
    ["Z", true],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await isWhole(), expected, key);
  }
});

test("two runs play on one timeline, and the shorter rests on its last frame", async (t) => {
  const page = await open(t, "both.html");
  for (const frame of [100, Math.max(run.frames, classic.frames)]) {
    await page.locator("#timeline").fill(`${frame}`);
    assert.equal(await frameOf(page), Math.min(frame, run.frames));
    assert.equal(await frameOf(page, "#status-against"), Math.min(frame, classic.frames));
  }
});

test("the page holds no flag and no folder's name, and a file's name stays text", async (t) => {
  const name = "<!--<script><img src=x>";
  mkdirSync(join(folder, "private"));
  write(`private/${name}`, read("classic.cast"));
  const path = join(folder, "private", name);
  mazebot(["replay", path, "--against", join(folder, "run.cast"), "--html", "shared.html"]);
  mazebot(["replay", path, "--html", "markup.html"]);
  for (const secret of [classic.flag, run.flag, "private", folder]) {
    assert.ok(!(read("markup.html") + read("shared.html")).includes(secret), secret);
  }
  const page = await open(t, "markup.html");
  assert.equal(await page.innerText("#subtitle"), name);
  assert.equal(await page.locator("img").count(), 0);
});

/** In the page: how many pixels of the pixel buffer have the full tint of each half. */
function tintedPixels(canvas) {
  const [columns, rows] = [20, 50];
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  const colours = Array.from({ length: columns * rows }, (_, n) => {
    const x = Math.round(((n % columns) * canvas.width) / columns);
    const y = Math.round((Math.floor(n / columns) * canvas.height) / rows);
    const start = 4 * (y * canvas.width + x);
    return `${data.slice(start, start + 3)}`;
  });
  return ["70,215,240", "255,200,70"].map(
    (tint) => `${colours.filter((it) => it === tint).length}`,
  );
}

test("a drunk pilot's page opens on its first decision, and steps through them", async (t) => {
  const page = await open(t, "classic.cast.html");
  const decisions = classic.rows.filter((row) => row.decision);
  assert.equal(decisions.length, classic.decisions.total);
  for (const [index, { frame, left, right, lean, decision }] of decisions.slice(0, 4).entries()) {
    assert.equal(await frameOf(page), Number(frame));
    assert.match(await page.innerText(".title"), RegExp(`^Decision ${index + 1} of`));
    const turn = decision === "straight" ? "no turn" : `one press ${decision}`;
    const sentence = `left ${left}, right ${right}, lean ${(+lean).toFixed(2)}: ${turn}; the next move`;
    assert.equal((await page.innerText(".sentence")).slice(0, sentence.length), sentence);
    assert.deepEqual(await page.$eval(".rule canvas", tintedPixels), [left, right]);
    if (index % 2) await page.keyboard.press("a");
    else await page.getByRole("button", { name: "Next decision" }).click();
  }
  for (const key of ["Home", "f"]) await page.keyboard.press(key);
  assert.match(await page.innerText(".sentence"), /the next move missed$/);
  assert.equal(await (await open(t, "run.cast.html")).locator(".alignment").count(), 0);
});

test("with --set, the page shows both rules and steps through what changes", async (t) => {
  const { total, changed, first_changed } = whatIf;
  const page = await open(t, "what-if.html");
  assert.equal(await frameOf(page), first_changed);
  assert.match(
    await page.innerText(".what-if"),
    RegExp(`^${changed} of ${total} .*recorded.*bench`),
  );
  for (let step = 0; step < changed; step++) {
    assert.equal(await page.innerText("#remark"), "");
    const sentences = await page.locator(".sentence").allInnerTexts();
    assert.match(sentences.join(" | "), /; the next move \w+ \| .*; changed$/);
    const counts = await page.locator("figcaption b").allInnerTexts();
    assert.deepEqual(
      await page.locator(".rule canvas").last().evaluate(tintedPixels),
      counts.slice(2),
    );
    await page.keyboard.press("c");
  }
  assert.equal(await page.innerText("#remark"), "no change that way");
});

/** In the page: whether all of an element is in the window, with nothing on top of its middle. */
function isInSight(element) {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return top >= 0 && bottom <= innerHeight && element.contains(uppermost);
}

/** In the page: each place that the controls take over the run, and any text that is cut off. */
function layoutsOver(frames) {
  const timeline = document.querySelector("#timeline");
  const [places, cutOff] = [new Set(), new Set()];
  for (const frame of frames) {
    timeline.value = frame;
    timeline.dispatchEvent(new Event("input"));
    dispatchEvent(new KeyboardEvent("keydown", { key: frame % 2 ? "v" : "x" }));
    const controls = [...document.querySelectorAll("#player :is(button, input, select)")];
    places.add(JSON.stringify(controls.map((it) => it.getBoundingClientRect())));
    for (const it of document.querySelectorAll(".status, .sentence, .limit, .title")) {
      if (it.scrollHeight > it.clientHeight + 1) cutOff.add(it.textContent);
    }
  }
  return { places: places.size, cutOff: [...cutOff] };
}

const SCREENS = { desktop: { width: 1280, height: 720 }, phone: { width: 360, height: 640 } };

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(`on a ${screen}, Back and Forward retrace the links to detours`, async (t) => {
    const page = await open(t, "run.cast.html", "", { viewport });
    const { first_frame, dead_frame } = run.detours[0];
    const assertGoes = async (way, frame) => {
      await page.evaluate((way) => history.go(way), way);
      await page.locator("#status", { hasText: `frame ${frame} of` }).waitFor();
    };
    await page.click(`a[href="#frame=${first_frame}"]`);
    await assertGoes(-1, 1);
    await assertGoes(1, first_frame);
    await page.keyboard.press(",");
    await page.click(`a[href="#frame=${dead_frame}"]`);
    await assertGoes(-1, first_frame - 1);
  });

  test(`on a ${screen}, the controls hold still and no text is cut off`, async (t) => {
    const sorts = new Map(classic.rows.map((row) => [row.reason + row.key + row.decision, row]));
    const frames = [
      1,
      whatIf.first_changed,
      ...[...sorts.values()].map((row) => Number(row.frame)),
    ];
    for (const name of ["run.cast.html", "what-if.html", "both.html"]) {
      const page = await open(t, name, "", { viewport });
      assert.deepEqual(await page.evaluate(layoutsOver, frames), { places: 1, cutOff: [] }, name);
    }
  });

  test(`on a ${screen}, Play is in sight, and so is the view after a link`, async (t) => {
    for (const name of ["run.cast.html", "classic.cast.html", "what-if.html", "both.html"]) {
      const page = await open(t, name, "", { viewport });
      assert.ok(await page.$eval("#play", isInSight), name);
      await page.getByRole("link").first().click();
      for (const part of [".view canvas", ".map canvas", "#play"]) {
        assert.ok(await page.$eval(part, isInSight), `${name}: ${part}`);
      }
    }
  });

  test(`on a ${screen}, a detour marks the frame that showed it to be dead`, async (t) => {
    const page = await open(t, "run.cast.html", "", { viewport });
    const { first_frame, dead_frame, last_frame } = run.detours[0];
    assert.ok(first_frame <= dead_frame && dead_frame < last_frame);
    assert.match(await page.innerText("#lanes"), /dead ends/);
    await page.getByRole("link", { name: "seen to be dead" }).first().click();
    assert.equal(await frameOf(page), dead_frame);
    for (const key of [",", "e"]) await page.keyboard.press(key);
    assert.equal(await frameOf(page), dead_frame);
  });
}

test("Tab reaches every control, and each takes its own keys", async (t) => {
  const page = await open(t, "what-if.html");
  const controls = page.locator(":is(button, input, select, a, summary):visible");
  for (const control of await controls.all()) {
    await page.keyboard.press("Tab");
    assert.ok(await control.evaluate((it) => it === document.activeElement));
    assert.ok(await control.evaluate(isInSight), await control.evaluate((it) => it.outerHTML));
  }
  const frame = await frameOf(page);
  await page.press("#timeline", "ArrowRight");
  await page.press("#forward", "Space");
  await page.press("#speed", "ArrowDown");
  assert.deepEqual(
    [await frameOf(page), await page.inputValue("#speed")],
    [frame + 2, "150 frames/s"],
  );
});

test("a screen with no camera has no plot of wall pixels", async (t) => {
  mazebot("run --rooms 4 --seed 2 --size 19x14 --html blank.html");
  assert.equal(await (await open(t, "blank.html")).locator(".plot").count(), 0);
});

test("blind keys have a lane, a colour and words of their own", async (t) => {
  mazebot("run --rooms 12 --seed 2 --set keys_per_wait=2000 --record blind.cast");
  const row = replay("blind.cast").rows.find((row) => row.reason === "blind");
  const page = await open(t, "blind.cast.html");
  await assertShows(page, row);
  for (const part of ["#lanes", "#legend"]) assert.match(await page.innerText(part), /blind keys/);
});

test("a silence is marked on the timeline, and linked to", async (t) => {
  const lines = read("run.cast").split("\n");
  const late = lines.findLastIndex(
    (line, n) => line.includes(',"o",') && lines[n - 1].includes(',"i",'),
  );
  write("slow.cast", lines.with(late, lines[late].replace(/^\[[\d.]+/, "[30")).join("\n"));
  const { rows } = replay("slow.cast");
  const page = await open(t, "slow.cast.html");
  assert.match(await page.innerText("#lanes"), /silences/);
  await page.getByRole("link", { name: "s before frame" }).first().click();
  assert.equal(await frameOf(page), Number(rows.find((row) => row.seconds > 29).frame));
});

test("the legend lists marks only for the bot that makes them", async (t) => {
  const legend = async (name) => (await open(t, name)).innerText("#legend");
  assert.match(await legend("classic.cast.html"), /one mark/);
  assert.doesNotMatch(await legend("run.cast.html"), /mark/);
});

test("nothing is wider than a phone", async (t) => {
  for (const name of ["run.cast.html", "what-if.html", "both.html"]) {
    const page = await open(t, name, "#frame=100", { viewport: { width: 320, height: 640 } });
    await page.keyboard.press("?");
    const rights = await page.$$eval("body *", (all) =>
      all.map((it) => it.getBoundingClientRect().right),
    );
    assert.ok(Math.max(...rights) <= 320, name);
  }
});
