import { find } from "./dom.js";
import { ZOOM_STEP } from "./stage.js";
/** @import { Playhead } from "./playhead.js" */
/** @import { Run } from "./run.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Viewport } from "./viewport.js" */

/** @typedef {[keys: string[], action: (key: string) => void]} Binding */

/** In pixels. */
const PAN_STEP = 60;

/**
 * Makes the terminal view's keys work, and a few more for the map.
 * @param {Playhead} playhead
 * @param {Viewport} viewport
 * @param {Stage[]} stages
 */
export function listenToKeys(playhead, viewport, stages) {
  const runs = stages.map((stage) => stage.run);
  const leap = Math.ceil(playhead.frames / 20);

  /** @type {(keys: string, name: string, framesOf: (run: Run) => number[] | undefined) => Binding} */
  const nextAndPrevious = ([next, previous], name, framesOf) => {
    const frames = runs.flatMap((run) => framesOf(run) ?? []);
    return [[next, previous], (key) => playhead.stopAtNearest(name, frames, key === next ? 1 : -1)];
  };
  /** @type {(right: number, down: number) => () => void} */
  const pan = (right, down) => () =>
    viewport.pan(stages[0].map, stages[0].run, right * PAN_STEP, down * PAN_STEP);

  /** @type {Binding[]} */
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
    nextAndPrevious("dD", "detour", (run) => run.data.findings.detours.map((it) => it.first)),
    nextAndPrevious("eE", "dead end", (run) => run.deadFrames),
    nextAndPrevious("np", "recovery", (run) => run.data.recoveries),
    nextAndPrevious("aA", "decision", (run) => run.data.alignment?.frames),
    nextAndPrevious("fF", "failed decision", (run) => run.data.alignment?.failed),
    nextAndPrevious("cC", "change", (run) => run.data.alignment?.changed),
    [["m"], () => viewport.toggle()],
    [["z"], () => viewport.zoomBy(ZOOM_STEP)],
    [["Z"], () => viewport.zoomBy(1 / ZOOM_STEP)],
    [["Shift+ArrowLeft"], pan(1, 0)],
    [["Shift+ArrowRight"], pan(-1, 0)],
    [["Shift+ArrowUp"], pan(0, 1)],
    [["Shift+ArrowDown"], pan(0, -1)],
    [["v"], () => (playhead.remark = "--frame-png saves the server's own screen")],
    [["?", "h"], toggleHelp],
  ];

  addEventListener("keydown", (event) => {
    const key = (event.shiftKey && event.key.startsWith("Arrow") ? "Shift+" : "") + event.key;
    const action = bindings.find(([keys]) => keys.includes(key))?.[1];
    if (!action || belongsElsewhere(event)) return;
    event.preventDefault();
    playhead.remark = "";
    action(key);
    playhead.redraw();
  });
}

/**
 * Whether a key is the browser's, or that of the control that has the focus.
 * @param {KeyboardEvent} event
 */
function belongsElsewhere({ key, target, ctrlKey, metaKey, altKey }) {
  const owners = ["#frame"];
  if (key === " ") owners.push("select", "button", "summary");
  if (/^(Arrow|Home|End)/.test(key)) owners.push("select");
  if (/^Arrow(Left|Right)/.test(key)) owners.push("#timeline");
  return (
    ctrlKey || metaKey || altKey || (target instanceof Element && target.matches(owners.join()))
  );
}

function toggleHelp() {
  const help = find("#help", HTMLDetailsElement);
  help.open = !help.open;
  find(help.open ? "#help" : "#player", HTMLElement).scrollIntoView({ block: "nearest" });
}
