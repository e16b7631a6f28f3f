import { clear, find, make } from "./dom.js";
/** @import { Run } from "./run.js" */

/**
 * Adds the lanes that mark a run's events on the timeline. Returns what draws them.
 * @param {Run} run
 * @param {number} frames Of the whole timeline.
 */
export function addLanes({ data }, frames) {
  const instant = (/** @type {number} */ frame) => ({ first: frame, last: frame });
  const lanes = [
    { name: "detours", colour: "#eb695a", spans: data.detours },
    { name: "recoveries", colour: "#b0559b", spans: data.recoveries.map(instant) },
    { name: "silences", colour: "#3b6fb6", spans: data.findings.silences },
    { name: "batches", colour: "#5c6b6c", spans: data.batches.map(instant) },
  ];
  const shown = lanes.filter((lane) => lane.spans.length || lane.name === "detours");
  const painters = shown.map(({ name, colour, spans }) => {
    const canvas = make("canvas", { role: "img", ariaLabel: `${spans.length} ${name}` });
    find("#lanes", HTMLElement).append(make("div", { className: "lane" }, name, canvas));
    return () => {
      const { pen, width, height } = clear(canvas);
      const step = (width - 1) / Math.max(1, frames - 1);
      pen.fillStyle = colour;
      // Where marks crowd, fainter ones show how much.
      pen.globalAlpha = Math.min(1, Math.max(0.05, width / 4 / spans.length));
      for (const { first, last } of spans) {
        pen.fillRect(
          (Math.min(first, frames) - 1) * step,
          0,
          Math.max(1.5, (last - first) * step),
          height,
        );
      }
    };
  });
  return () => painters.forEach((paint) => paint());
}
