import { find, make } from "./dom.js";
import { drawFirstPerson } from "./first-person.js";
import { drawMap } from "./map.js";
/** @import { Playhead } from "./playhead.js" */
/** @import { Run } from "./run.js" */
/** @import { Viewport } from "./viewport.js" */

export const ZOOM_STEP = 1.5;
/** In pixels. */
const CLICK_REACH = 10;
const LEAST_DRAG = 4;

/** One run's first-person view, map and status line. */
export class Stage {
  #view;
  #label;
  #follow;
  #viewport;

  /**
   * @param {Run} run
   * @param {Viewport} viewport
   * @param {Playhead} playhead
   */
  constructor(run, viewport, playhead) {
    const parts = document.importNode(find("#stage", HTMLTemplateElement).content, true);
    this.run = run;
    this.#viewport = viewport;
    this.#view = find(".view canvas", HTMLCanvasElement, parts);
    this.#label = find(".label", HTMLElement, parts);
    this.#follow = find(".follow", HTMLElement, parts);
    this.map = find(".map canvas", HTMLCanvasElement, parts);
    this.status = find(".status", HTMLElement, parts);
    find(".name", HTMLElement, parts).textContent = run.data.findings.name;
    find(".in", HTMLElement, parts).onclick = () => viewport.zoomBy(ZOOM_STEP);
    find(".out", HTMLElement, parts).onclick = () => viewport.zoomBy(1 / ZOOM_STEP);
    this.#follow.onclick = () => viewport.toggle();
    find(".zoom", HTMLElement, parts).onclick = () => playhead.redraw();
    this.#listenToMap(playhead);
    find("#stages", HTMLElement).append(parts);
  }

  draw() {
    const isZoomed = this.#viewport.zoom > 1;
    drawFirstPerson(this.#view, this.run);
    drawMap(this.map, this.run, this.#viewport);
    this.map.classList.toggle("zoomed", isZoomed);
    this.#follow.textContent = isZoomed ? "whole" : "follow";
    this.#label.textContent = this.run.caption.label;
    this.status.replaceChildren(
      ...statusOf(this.run).flatMap((it) => [make("span", {}, ...it), " "]),
    );
  }

  /** @param {Playhead} playhead */
  #listenToMap(playhead) {
    const [map, run, viewport] = [this.map, this.run, this.#viewport];
    /** @type {Map<number, PointerEvent>} The latest event of each pointer that is down. */
    const pressed = new Map();
    let dragged = 0;
    const visitAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
      const reach = Math.max(0.7, CLICK_REACH / viewport.fit(map, run).scale);
      return run.visitNear(viewport.pointAt(map, run, offsetX, offsetY), reach);
    };
    map.onpointerdown = (event) => {
      map.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, event);
      dragged = 0;
    };
    map.onlostpointercapture = (event) => pressed.delete(event.pointerId);
    map.onpointermove = (event) => {
      const before = pressed.get(event.pointerId);
      if (!before) return map.classList.toggle("over-trail", visitAt(event) !== undefined);
      const other = [...pressed.values()].find((it) => it !== before);
      pressed.set(event.pointerId, event);
      dragged += pixelsBetween(before, event);
      if (other) {
        const spread = (1 + pixelsBetween(other, event)) / (1 + pixelsBetween(other, before));
        viewport.zoomAt(map, run, spread, other);
      } else if (dragged >= LEAST_DRAG) {
        viewport.pan(map, run, event.x - before.x, event.y - before.y);
      }
      return playhead.redraw();
    };
    map.onclick = (event) => {
      const frame = visitAt(event);
      if (frame && dragged < LEAST_DRAG) playhead.stopAt(frame);
    };
    map.onwheel = (event) => {
      // A map that cannot shrink lets the page scroll.
      if (viewport.zoom === 1 && event.deltaY >= 0) return;
      event.preventDefault();
      viewport.zoomAt(map, run, ZOOM_STEP ** (-event.deltaY / 150), event);
      playhead.redraw();
    };
  }
}

/**
 * @param {MouseEvent} a
 * @param {MouseEvent} b
 */
function pixelsBetween(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * The phrases of the status line, without those that the file does not tell.
 * @param {Run} run
 * @returns {(Node | string)[][]}
 */
function statusOf(run) {
  const { key, reason, facing } = run.caption;
  const [x, y, millis] = [run.value("cellX"), run.value("cellY"), run.value("millis")];
  const bold = (/** @type {string} */ text) => make("b", {}, text);
  return [
    ["frame ", bold(`${run.frame}`), ` of ${run.frames}`],
    millis < 0 ? [] : [`${(millis / 1000).toFixed(2)} s`],
    x < 0 ? [] : ["at ", bold(`(${x},${y})`), ` facing ${facing}`],
    key ? ["key ", make("kbd", {}, key[0]), ` ${key[1]}`] : [],
    reason ? [bold(reason[0]), " ", make("code", {}, reason[1])] : [],
  ].filter((phrase) => phrase.length);
}
