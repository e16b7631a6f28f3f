import { linkTo } from "./controls.js";
import { page } from "./data.js";
import { css, find, make, swatch } from "./dom.js";
import { STILL_TO_COME } from "./map.js";
/** @import { Findings, RunData, Span } from "./data.js" */
/** @import { Playhead } from "./playhead.js" */

/** The rest of a list is folded away. */
const LINKS_SHOWN = 6;

/**
 * Fills in all that does not change with the frame.
 * @param {Playhead} playhead
 */
export function writeSummary(playhead) {
  document.title = `mazebot: ${page.headline}`;
  find("#headline", HTMLElement).textContent = page.headline;
  find("#subtitle", HTMLElement).textContent = page.subtitle;
  writeLegend();

  const isPair = page.runs.length > 1;
  /** @type {(tag: "th" | "td", label: string, values: string[]) => HTMLElement} */
  const row = (tag, label, values) =>
    make("tr", {}, make("th", {}, label), ...values.map((value) => make(tag, {}, value)));
  const names = page.runs.map((run) => run.findings.name);
  find("#figures", HTMLElement).append(
    ...(isPair ? [row("th", "", names)] : []),
    ...page.figures.map(([label, ...values]) => row("td", label, values)),
  );
  for (const run of page.runs) {
    const name = isPair ? run.findings.name : "";
    find("#verdicts", HTMLElement).append(verdictOf(run.findings, name));
    find("#findings", HTMLElement).append(...listsOf(run, name, playhead));
  }
}

function writeLegend() {
  const layers = page.runs.flatMap((run) => run.layers).filter((layer) => layer.changes.length);
  const entries = new Map(layers.map((layer) => [layer.name, css(layer.colour)]));
  entries.set("still to come", STILL_TO_COME);
  for (const [name, colour] of entries) {
    find("#legend", HTMLElement).append(make("li", {}, swatch(colour), name));
  }
}

/**
 * @param {Findings} findings
 * @param {string} name
 */
function verdictOf({ verdict }, name) {
  const text = verdict.text.split("`").map((it, n) => (n % 2 ? make("code", {}, it) : it));
  const command = verdict.command ? make("code", { className: "command" }, verdict.command) : "";
  return make("p", { className: "verdict" }, make("b", {}, name && `${name}: `), ...text, command);
}

/**
 * @param {RunData} run
 * @param {string} name
 * @param {Playhead} playhead
 */
function listsOf({ findings }, name, playhead) {
  const { link, detours, circles, silences, warnings } = findings;
  const anchor = (/** @type {Span} */ { first, text, dead }) => {
    const more = dead ? ["; ", linkTo(dead, `seen to be dead at ${dead}`, playhead)] : [];
    return make("span", {}, linkTo(first, text, playhead), ...more);
  };
  /** @type {(title: string, items: (Node | string)[]) => HTMLElement[]} */
  const section = (title, items) => {
    const list = (/** @type {(Node | string)[]} */ some) =>
      make("ul", {}, ...some.map((item) => make("li", {}, item)));
    const rest = items.splice(LINKS_SHOWN);
    const more = make("summary", { className: "note" }, `${rest.length} more`);
    const folded = rest.length ? [make("details", {}, more, list(rest))] : [];
    return items.length
      ? [
          make("h3", {}, title, " ", make("span", { className: "note" }, name)),
          list(items),
          ...folded,
        ]
      : [];
  };
  return [
    ...section("Link", link === null ? [] : [link]),
    ...section("Circles", circles.map(anchor)),
    ...section("Detours", detours.map(anchor)),
    ...section("Silences", silences.map(anchor)),
    ...section("Warnings", [...warnings]),
  ];
}
