import { page, stepOf } from "./data.js";
import { clamp, clear, css } from "./dom.js";
import { castRay } from "./first-person.js";
/** @import { Run } from "./run.js" */
/** @import { Viewport } from "./viewport.js" */

export const STILL_TO_COME = "rgb(255 200 70 / 0.22)";
const RAYS_DRAWN = 60;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Run} run
 * @param {Viewport} viewport
 */
export function drawMap(canvas, run, viewport) {
  const { pen, width, height } = clear(canvas);
  pen.fillStyle = css(page.theme.unknown);
  pen.fillRect(0, 0, width, height);
  const { scale, left, top } = viewport.fit(canvas, run);
  pen.scale(scale, scale);
  pen.translate(-left, -top);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(terrainOf(run), 0, 0);
  drawFieldOfView(pen, run);

  const line = clamp(0.4, 1.8 / scale, 7 / scale);
  const isVisible = (/** @type {{ x: number, y: number }} */ { x, y }) =>
    x > left - 2 && y > top - 2 && x < left + width / scale + 1 && y < top + height / scale + 1;
  /** @type {(steps: Set<number>, colour: string, lineWidth: number, lineCap: CanvasLineCap) => void} */
  const stroke = (steps, strokeStyle, lineWidth, lineCap) => {
    Object.assign(pen, { strokeStyle, lineWidth, lineCap }).beginPath();
    // Antialiasing depends on the order, which must not depend on how the frame was reached.
    const inOrder = Array.from(Int32Array.from(steps).sort(), stepOf);
    for (const { x, y, east, south } of inOrder.filter(isVisible)) {
      pen.moveTo(x + 0.5, y + 0.5);
      // A line of no length would get no caps.
      pen.lineTo(x + 0.501 + east, y + 0.5 + south);
    }
    pen.stroke();
  };
  stroke(run.everWalked, STILL_TO_COME, line, "butt");
  for (const { name, shape, steps, colour } of run.layers) {
    const dot = name === "exit" ? Math.max(1, 9 / scale) : 0.75;
    if (shape === "line") stroke(steps, css(colour), line, "square");
    if (shape === "dot") stroke(steps, css(colour), dot, "round");
  }
  drawPlayer(pen, run, clamp(0.6, 8 / scale, 16 / scale));
}

/**
 * A picture with a pixel for each cell.
 * @param {Run} run
 */
function terrainOf(run) {
  const [width, height] = run.data.size;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (const { shape, colour, steps } of run.layers) {
    if (shape !== "floor" && shape !== "wall") continue;
    const [pixel] = new Uint32Array(Uint8Array.of(...colour, 255).buffer);
    for (const step of steps) {
      const { x, y } = stepOf(step);
      pixels[y * width + x] = pixel;
    }
  }
  const picture = new OffscreenCanvas(width, height);
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Run} run
 */
function drawFieldOfView(pen, run) {
  pen.beginPath();
  pen.moveTo(run.pose.x, run.pose.y);
  for (let ray = 0; ray <= RAYS_DRAWN; ray++) {
    const { x, y } = castRay(run, (2 * ray) / RAYS_DRAWN - 1);
    pen.lineTo(x, y);
  }
  pen.fillStyle = css(page.theme.player, 0.3);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Run} run
 * @param {number} length In cells.
 */
function drawPlayer(pen, { pose }, length) {
  const arrowhead = new Path2D("M 1 0 L -0.8 0.65 L -0.35 0 L -0.8 -0.65 Z");
  pen.translate(pose.x, pose.y);
  pen.rotate(pose.heading);
  pen.scale(length, length);
  Object.assign(pen, { strokeStyle: css(page.theme.backdrop), lineWidth: 0.35, lineJoin: "round" });
  pen.stroke(arrowhead);
  pen.fillStyle = css(page.theme.player);
  pen.fill(arrowhead);
}
