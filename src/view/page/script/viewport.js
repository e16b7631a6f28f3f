import { clamp } from "./dom.js";
/** @import { Run } from "./run.js" */

const FEWEST_CELLS_ACROSS = 7;
const CELLS_ACROSS_WHEN_FOLLOWING = 24;

/** Which part of the maze the maps show. Two runs share one, so that they can be compared. */
export class Viewport {
  /** At 1, the whole maze fits. */
  zoom = 1;
  /**
   * The middle of the picture in cells, unless that is wherever the player is.
   * @type {{ x: number, y: number } | undefined}
   */
  #middle;

  /** @param {Run[]} runs */
  constructor(runs) {
    this.size = [0, 1].map((axis) => Math.max(...runs.map((run) => run.data.size[axis])));
  }

  /**
   * The pixels a cell, and the point of the maze at the canvas's top left corner.
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   */
  fit({ clientWidth, clientHeight }, run) {
    const [across, down] = this.size;
    const scale = this.zoom * Math.min(clientWidth / across, clientHeight / down);
    /** @type {(middle: number, shown: number, whole: number) => number} */
    const edge = (middle, shown, whole) =>
      shown >= whole ? (whole - shown) / 2 : clamp(middle - shown / 2, 0, whole - shown);
    const { x, y } = this.#middle ?? run.pose;
    return {
      scale,
      left: edge(x, clientWidth / scale, across),
      top: edge(y, clientHeight / scale, down),
    };
  }

  /**
   * The point of the maze under a pixel.
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   * @param {number} x
   * @param {number} y
   */
  pointAt(canvas, run, x, y) {
    const { scale, left, top } = this.fit(canvas, run);
    return { x: left + x / scale, y: top + y / scale };
  }

  /**
   * Moves the maze by so many pixels.
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   * @param {number} right
   * @param {number} down
   */
  pan(canvas, run, right, down) {
    const [x, y] = [canvas.clientWidth / 2 - right, canvas.clientHeight / 2 - down];
    if (this.zoom > 1) this.#middle = this.pointAt(canvas, run, x, y);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 1, Math.max(...this.size) / FEWEST_CELLS_ACROSS);
    if (this.zoom === 1) this.#middle = undefined;
  }

  /**
   * Zooms, and keeps the point under a pixel where it is.
   * @param {HTMLCanvasElement} canvas
   * @param {Run} run
   * @param {number} factor
   * @param {{ offsetX: number, offsetY: number }} pixel
   */
  zoomAt(canvas, run, factor, { offsetX, offsetY }) {
    const point = this.pointAt(canvas, run, offsetX, offsetY);
    this.zoomBy(factor);
    const { scale, left, top } = this.fit(canvas, run);
    this.pan(canvas, run, offsetX - (point.x - left) * scale, offsetY - (point.y - top) * scale);
  }

  /** From the whole maze to the part around the player, and from anywhere else back. */
  toggle() {
    const closer = Math.max(2, Math.max(...this.size) / CELLS_ACROSS_WHEN_FOLLOWING);
    this.zoomBy(this.zoom > 1 ? 0 : closer);
  }
}
