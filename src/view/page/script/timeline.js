import { page } from "./data.js";
import { clear, css, find, make } from "./dom.js";
/** @import { Run } from "./run.js" */

/**
 * Adds the lanes that mark a run's events on the timeline. Returns what draws them.
 * @param {Run} run
 * @param {number} frames Of the whole timeline.
 */
export function addLanes(run, frames) {
  const { findings, alignment, recoveries } = run.data;
  const instants = (/** @type {number[]} */ some = []) =>
    some.map((frame) => ({ first: frame, last: frame }));
  const lanes = [
    { name: "detours", colour: "#eb695a", spans: findings.detours },
    { name: "dead ends", colour: "#4c3e70", spans: instants(run.deadFrames) },
    { name: "recoveries", colour: "#b0559b", spans: instants(recoveries) },
    { name: "changes", colour: "#0d8068", spans: instants(alignment?.changed) },
    { name: "blind keys", colour: css(page.theme.blind), spans: instants(run.framesFor("blind")) },
    { name: "silences", colour: "#c77d12", spans: findings.silences },
    { name: "batches", colour: "#5c6b6c", spans: instants(run.batches) },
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
