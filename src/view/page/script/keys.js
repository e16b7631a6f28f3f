import { find } from "./dom.js";
import { ZOOM_STEP } from "./stage.js";
/** @import { Playhead } from "./playhead.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Viewport } from "./viewport.js" */

/** In pixels. */
const PAN_STEP = 60;

/**
 * Makes the terminal view's keys work, and a few more for the map.
 * @param {Playhead} playhead
 * @param {Viewport} viewport
 * @param {Stage[]} stages
 */
export function listenToKeys(playhead, viewport, stages) {
  const remark = find("#remark", HTMLElement);
  const runs = stages.map((stage) => stage.run.data);
  const detours = runs.flatMap((run) => run.detours.map((detour) => detour.first));
  const recoveries = runs.flatMap((run) => run.recoveries);
  const leap = Math.ceil(playhead.frames / 20);

  /** @type {(name: string, frames: number[], way: 1 | -1) => () => void} */
  const goToNearest = (name, frames, way) => () => {
    const ahead = frames.filter((frame) => way * (frame - playhead.frame) > 0);
    if (ahead.length) playhead.stopAt(ahead.sort((a, b) => way * (a - b))[0]);
    else remark.textContent = `no ${name} that way`;
  };
  /** @type {(right: number, down: number) => () => void} */
  const pan = (right, down) => () =>
    viewport.pan(stages[0].map, stages[0].run, right * PAN_STEP, down * PAN_STEP);

  /** @type {[string[], (key: string) => void][]} */
  const bindings = [
    [[" "], () => playhead.toggle()],
    [[","], () => playhead.stopAt(playhead.frame - 1)],
    [["."], () => playhead.stopAt(playhead.frame + 1)],
    [["-", "_", "ArrowDown"], () => playhead.setSpeed(playhead.speed - 1)],
    [["+", "=", "ArrowUp"], () => playhead.setSpeed(playhead.speed + 1)],
    [["ArrowLeft"], () => playhead.seek(playhead.frame - leap)],
    [["ArrowRight"], () => playhead.seek(playhead.frame + leap)],
    [[..."0123456789"], (digit) => playhead.seek((playhead.frames * Number(digit)) / 10)],
    [["Home"], () => playhead.seek(1)],
    [["End"], () => playhead.seek(playhead.frames)],
    [["g"], () => find("#frame", HTMLInputElement).focus()],
    [["d"], goToNearest("detour", detours, 1)],
    [["D"], goToNearest("detour", detours, -1)],
    [["n"], goToNearest("recovery", recoveries, 1)],
    [["p"], goToNearest("recovery", recoveries, -1)],
    [["m"], () => viewport.toggle()],
    [["z"], () => viewport.zoomBy(ZOOM_STEP)],
    [["Z"], () => viewport.zoomBy(1 / ZOOM_STEP)],
    [["Shift+ArrowLeft"], pan(1, 0)],
    [["Shift+ArrowRight"], pan(-1, 0)],
    [["Shift+ArrowUp"], pan(0, 1)],
    [["Shift+ArrowDown"], pan(0, -1)],
    [["v"], () => (remark.textContent = "--frame-png saves the server's own screen")],
    [["?", "h"], toggleHelp],
  ];

  addEventListener("keydown", (event) => {
    const key = (event.shiftKey && event.key.startsWith("Arrow") ? "Shift+" : "") + event.key;
    const action = bindings.find(([keys]) => keys.includes(key))?.[1];
    if (!action || belongsElsewhere(event)) return;
    event.preventDefault();
    remark.textContent = "";
    action(key);
    playhead.redraw();
  });
  addEventListener("pointerdown", () => (remark.textContent = ""));
}

/**
 * Whether a key is the browser's, or that of the control that has the focus.
 * @param {KeyboardEvent} event
 */
function belongsElsewhere({ key, target, ctrlKey, metaKey, altKey }) {
  const owners = key === " " ? "#frame, select, button, summary" : "#frame";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(owners));
}

function toggleHelp() {
  const help = find("#help", HTMLDetailsElement);
  help.open = !help.open;
  find(help.open ? "#help" : "#player", HTMLElement).scrollIntoView({ block: "nearest" });
}
