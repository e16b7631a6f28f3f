// The projection is the game's: see `maze::geometry::projection`.

import { cellNumber, page } from "./data.js";
import { clear, css } from "./dom.js";
/** @import { Colour } from "./data.js" */
/** @import { Run } from "./run.js" */

const FOCAL_LENGTH = 0.8;
/** The height of a wall one cell ahead, as a share of the view's width. */
const DEPTH_SCALE = 0.4;
/** Along each edge of a wall's face. */
const TILES = 4;

/**
 * Follows a ray from the player to the first cell that is not known to be floor.
 * @param {Run} run
 * @param {number} rightward From -1 at the view's left edge to 1 at its right.
 */
export function castRay(run, rightward) {
  const { x, y, heading } = run.pose;
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const [east, south] = [
    FOCAL_LENGTH * cos - rightward * sin,
    FOCAL_LENGTH * sin + rightward * cos,
  ];
  let [cellX, cellY] = [Math.floor(x), Math.floor(y)];
  for (;;) {
    const toColumn = east ? (cellX + Number(east > 0) - x) / east : Infinity;
    const toRow = south ? (cellY + Number(south > 0) - y) / south : Infinity;
    const crossesColumn = toColumn < toRow;
    if (crossesColumn) cellX += Math.sign(east);
    else cellY += Math.sign(south);
    if (!run.isKnownAs("floor", cellX, cellY)) {
      const length = Math.min(toColumn, toRow);
      const inverseDepth = DEPTH_SCALE / Math.max(length * FOCAL_LENGTH, 0.01);
      return {
        cellX,
        cellY,
        crossesColumn,
        inverseDepth,
        x: x + east * length,
        y: y + south * length,
      };
    }
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Run} run
 */
export function drawFirstPerson(canvas, run) {
  const { pen } = clear(canvas);
  const [{ width, height }, { theme }] = [canvas, page];
  pen.resetTransform();
  const background = pen.createLinearGradient(0, 0, 0, height);
  [theme.sky, theme.backdrop, theme.ground].forEach((colour, stop) => {
    background.addColorStop(stop / 2, css(colour));
  });
  pen.fillStyle = background;
  pen.fillRect(0, 0, width, height);

  const fog = pen.createLinearGradient(0, -0.5, 0, 0.5);
  [0, 0.75, 1, 0.75, 0].forEach((it, stop) => fog.addColorStop(stop / 4, css(theme.fog, it)));
  for (let column = 0; column < width; column++) {
    const hit = castRay(run, (2 * column + 1) / width - 1);
    const { cellX, cellY, crossesColumn, inverseDepth } = hit;
    const isWall = run.isKnownAs("wall", cellX, cellY);
    const light = (crossesColumn ? 1 : 0.8) - 0.08 * ((cellX + cellY) % 2);
    const nearness = Math.sqrt(inverseDepth);
    const brightness = Math.min(0.25 + nearness, 0.4 + 0.45 / nearness) * light;
    const hue = theme.hues[run.hues.get(cellNumber(cellX, cellY)) ?? 0];
    pen.fillStyle = isWall ? faded(hue, brightness) : fog;
    pen.setTransform(1, 0, 0, inverseDepth * width, column, height / 2);
    pen.fillRect(0, -0.5, 1, 1);
    if (isWall) shadeTiles(pen, crossesColumn ? hit.y : hit.x);
  }
}

/**
 * Darkens every other tile in one column of a wall, so that a near wall still shows its slant.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} along The wall, in cells.
 */
function shadeTiles(pen, along) {
  pen.fillStyle = "#0001";
  for (let row = Math.floor(along * TILES) % 2; row < TILES; row += 2) {
    pen.fillRect(0, row / TILES - 0.5, 1, 1 / TILES);
  }
}

/**
 * @param {Colour} colour
 * @param {number} brightness
 */
function faded(colour, brightness) {
  const [red, green, blue] = page.theme.backdrop.map((it, c) => it + (colour[c] - it) * brightness);
  return css([red, green, blue]);
}
