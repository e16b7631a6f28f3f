import { cellNumber, decode } from "./data.js";
/** @import { Column, LayerData, RunData } from "./data.js" */

/** One colour of the map, as it was at some frame. */
export class Layer {
  /** @type {Set<number>} */
  steps = new Set();
  #applied = 0;

  /** @param {LayerData} data */
  constructor({ name, colour, shape, changes }) {
    this.name = name;
    this.colour = colour;
    this.shape = shape;
    this.changes = changes.map(([frame, steps]) => ({ frame, steps: decode(steps) }));
  }

  /**
   * A change undoes itself, so the same list leads back as well as forward.
   * @param {number} frame
   */
  seek(frame) {
    while (this.changes[this.#applied]?.frame <= frame) this.#toggle(this.#applied++);
    while (this.changes[this.#applied - 1]?.frame > frame) this.#toggle(--this.#applied);
  }

  /** @param {number} index */
  #toggle(index) {
    for (const step of this.changes[index].steps) {
      if (!this.steps.delete(step)) this.steps.add(step);
    }
  }
}

/** A run, as of one of its frames. */
export class Run {
  frame = 1;

  /** @param {RunData} data */
  constructor(data) {
    this.data = data;
    const columns = Object.entries(data.columns).map(([name, it]) => [name, decode(it)]);
    /** @type {Record<Column, number[]>} */
    this.columns = Object.fromEntries(columns);
    this.frames = this.columns.x.length;
    this.batches = decode(data.batches);
    this.deadFrames = data.findings.detours.flatMap((detour) => detour.dead ?? []);
    this.layers = data.layers.map((layer) => new Layer(layer));
    this.hues = new Map(
      data.hues.flatMap((walls, hue) => decode(walls).map((wall) => [wall, hue])),
    );
    const trail = this.layers.find((layer) => layer.name === "trail");
    this.everWalked = new Set(trail?.changes.flatMap((change) => change.steps));
  }

  /**
   * The shorter of two runs rests on its last frame.
   * @param {number} frame
   */
  seek(frame) {
    this.frame = Math.min(frame, this.frames);
    for (const layer of this.layers) layer.seek(this.frame);
  }

  /** @param {Column} column */
  value(column) {
    return this.columns[column][this.frame - 1];
  }

  get caption() {
    const [key, reason, facing, label] = this.data.captions[this.value("caption")];
    return { key, reason, facing, label };
  }

  /**
   * The frames whose keys were sent for that reason.
   * @param {string} name As `--csv` has it.
   */
  framesFor(name) {
    const fits = this.data.captions.map(([, reason]) => reason?.[1] === name);
    return this.columns.caption.flatMap((caption, index) => (fits[caption] ? [index + 1] : []));
  }

  get pose() {
    const [x, y, heading] = [this.value("x"), this.value("y"), this.value("heading")];
    return { x: x / 100, y: y / 100, heading: heading / 100 };
  }

  /**
   * @param {"floor" | "wall"} terrain
   * @param {number} x
   * @param {number} y
   */
  isKnownAs(terrain, x, y) {
    const cell = cellNumber(x, y);
    return x >= 0 && this.layers.some((it) => it.shape === terrain && it.steps.has(cell));
  }

  /**
   * The next frame that enters the walked cell nearest to a point, if one lies within `reach`.
   * @param {{ x: number, y: number }} point
   * @param {number} reach In cells.
   */
  visitNear(point, reach) {
    const { cellX, cellY } = this.columns;
    /** @type {number[]} */
    let visits = [];
    cellX.forEach((x, index) => {
      const y = cellY[index];
      if (x < 0 || (x === cellX[index - 1] && y === cellY[index - 1])) return;
      const distance = Math.hypot(x + 0.5 - point.x, y + 0.5 - point.y);
      if (distance < reach) [reach, visits] = [distance, []];
      if (distance === reach) visits.push(index + 1);
    });
    const isThere = visits.includes(this.frame);
    return visits.find((frame) => isThere && frame > this.frame) ?? visits.at(0);
  }
}
