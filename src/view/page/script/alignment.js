import { decode } from "./data.js";
import { clear, find, make } from "./dom.js";
/** @import { AlignmentData, Reading, Rule } from "./data.js" */
/** @import { Playhead } from "./playhead.js" */
/** @import { Run } from "./run.js" */

/** In CSS pixels. Smaller pixels of the buffer get no lines between them. */
const LEAST_PIXEL_FOR_A_GRID = 4;

/**
 * Adds the view of the latest decision up to the playhead. Returns what draws it.
 * @param {Run} run
 * @param {AlignmentData} data
 * @param {Playhead} playhead
 */
export function addAlignment(run, data, playhead) {
  const parts = document.importNode(find("#alignment", HTMLTemplateElement).content, true);
  find(".name", HTMLElement, parts).textContent = run.data.findings.name;
  find(".what-if", HTMLElement, parts).textContent = data.note;
  const title = find(".title", HTMLElement, parts);
  const rules = data.rules.map((rule) => addRule(rule, data.size, parts));
  const kinds = { decision: data.frames, "failed decision": data.failed, change: data.changed };
  for (const [kind, frames] of Object.entries(kinds)) {
    const step = (/** @type {1 | -1} */ way, /** @type {string} */ arrow) => {
      const ariaLabel = `${way > 0 ? "Next" : "Previous"} ${kind}`;
      const onclick = () => playhead.stopAtNearest(kind, frames, way);
      return make("button", { ariaLabel, title: ariaLabel, onclick }, arrow);
    };
    const buttons = make("span", {}, step(-1, "‹"), kind.split(" ")[0], step(1, "›"));
    if (frames.length) find(".steps", HTMLElement, parts).append(buttons);
  }
  find("#alignments", HTMLElement).append(parts);

  return () => {
    const index = data.frames.findLastIndex((frame) => frame <= run.frame);
    title.textContent =
      index < 0
        ? `The first decision is on frame ${data.frames[0]}`
        : `Decision ${index + 1} of ${data.frames.length}, on frame ${data.frames[index]}`;
    rules.forEach((draw) => draw(index, decode(data.walls[index] ?? "")));
  };
}

/**
 * Adds the pixel buffer, the gauge and the sentence of one set of parameters.
 * @param {Rule} rule
 * @param {[number, number]} size
 * @param {ParentNode} view
 */
function addRule({ name, colours, readings }, size, view) {
  const parts = document.importNode(find("#rule", HTMLTemplateElement).content, true);
  const canvas = find("canvas", HTMLCanvasElement, parts);
  const [gauge, ...texts] = [".gauge", ".left", ".right", ".limit", ".sentence"].map((part) =>
    find(part, HTMLElement, parts),
  );
  find(".whose", HTMLElement, parts).textContent = name;
  find(".rules", HTMLElement, view).append(parts);
  const palettes = colours.map(decode);

  return (/** @type {number} */ index, /** @type {number[]} */ edges) => {
    /** @type {Reading} */
    const [words, lean, threshold] = readings[index] ?? [[], 0, 0];
    texts.forEach((text, place) => (text.textContent = words[place] ?? ""));
    gauge.style.setProperty("--lean", `${lean}`);
    gauge.style.setProperty("--threshold", `${threshold}`);
    drawPixelBuffer(canvas, size, palettes, edges);
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {[number, number]} size
 * @param {number[][]} palettes
 * @param {number[]} edges
 */
function drawPixelBuffer(canvas, [columns, rows], palettes, edges) {
  const { pen } = clear(canvas);
  pen.resetTransform();
  const [across, down] = [canvas.width / columns, canvas.height / rows];
  const gap = Number(Math.min(across, down) >= LEAST_PIXEL_FOR_A_GRID * devicePixelRatio);
  let edgesPassed = 0;
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++) {
      if (edges[edgesPassed] === column * rows + row) edgesPassed++;
      const colour = palettes[edgesPassed % 2][row * columns + column];
      const [x, y] = [Math.round(column * across), Math.round(row * down)];
      const [right, bottom] = [Math.round((column + 1) * across), Math.round((row + 1) * down)];
      pen.fillStyle = `#${colour.toString(16).padStart(6, "0")}`;
      pen.fillRect(x, y, right - x - gap, bottom - y - gap);
    }
  }
}
