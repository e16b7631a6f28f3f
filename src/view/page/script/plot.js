import { clear, find, make, swatch } from "./dom.js";
/** @import { Playhead } from "./playhead.js" */
/** @import { Run } from "./run.js" */

/** Enough that single keys can be told apart. */
const PIXELS_A_FRAME = 4;
const AXIS_HEIGHT = 16;
const SIDES = /** @type {const} */ ([
  ["left", "#0d8068"],
  ["right", "#c77d12"],
]);

/**
 * Adds the plot of a run's wall pixels in the frames around the playhead. Returns what draws it.
 * @param {Run} run
 * @param {Playhead} playhead
 */
export function addPlot(run, playhead) {
  // The smallest screen has no camera.
  if (run.value("left") < 0) return () => {};
  const canvas = make("canvas", { role: "img", ariaLabel: "Wall pixels, frame by frame" });
  const counts = SIDES.map(() => make("b", {}));
  const keys = SIDES.map(([side, colour], index) =>
    make("div", {}, swatch(colour), `${side} `, counts[index]),
  );
  const key = make("div", {}, "wall pixels", ...keys);
  find("#plots", HTMLElement).append(make("div", { className: "plot" }, key, canvas));
  const most = SIDES.flatMap(([side]) => run.columns[side]).reduce((a, b) => Math.max(a, b), 1);

  const firstShown = () => {
    const shown = canvas.clientWidth / PIXELS_A_FRAME;
    return Math.max(0, Math.min(playhead.frame - shown / 2, playhead.frames + 1 - shown));
  };
  canvas.onclick = (event) => playhead.stopAt(firstShown() + event.offsetX / PIXELS_A_FRAME + 0.5);

  return () => {
    const { pen, width, height } = clear(canvas);
    const [first, bottom] = [firstShown(), height - AXIS_HEIGHT];
    const last = Math.min(run.frames, first + width / PIXELS_A_FRAME + 1);
    const xOf = (/** @type {number} */ frame) => (frame - first) * PIXELS_A_FRAME;
    Object.assign(pen, {
      font: "11px system-ui, sans-serif",
      textAlign: "center",
      lineJoin: "round",
    });
    pen.fillStyle = "#f5f6f4";
    pen.fillRect(0, 0, width, bottom);
    pen.fillStyle = "#5c6b6c";
    for (let frame = 25 * Math.ceil((first + 5) / 25); xOf(frame + 5) < width; frame += 25) {
      if (frame <= last) pen.fillText(`${frame}`, xOf(frame), height - 3);
    }
    pen.fillStyle = "#d5dad6";
    for (const frame of run.batches) {
      if (frame > first && frame < last) pen.fillRect(xOf(frame - 0.5), 0, 1, bottom);
    }
    SIDES.forEach(([side, strokeStyle], index) => {
      counts[index].textContent = `${run.value(side)}`;
      Object.assign(pen, { strokeStyle, lineWidth: 1.5 }).beginPath();
      for (let frame = Math.max(1, Math.floor(first)); frame <= last; frame++) {
        pen.lineTo(xOf(frame), bottom - 2 - (run.columns[side][frame - 1] / most) * (bottom - 6));
      }
      pen.stroke();
    });
    pen.fillStyle = "#1d2a2b";
    pen.fillRect(xOf(playhead.frame) - 1, 0, 2, bottom);
  };
}
