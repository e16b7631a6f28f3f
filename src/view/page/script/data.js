// What `view::page` writes into the page.

/** @typedef {string} Deltas A list of numbers, which `decode` gives back. */
/** @typedef {[number, number, number]} Colour */

/**
 * @typedef {object} Theme
 * @property {Colour} backdrop
 * @property {Colour} unknown
 * @property {Colour} player
 * @property {Colour} sky
 * @property {Colour} ground
 * @property {Colour} fog
 * @property {Colour[]} hues
 */

/**
 * @typedef {object} Caption The words for a frame. What is not known is null.
 * @property {[string, string] | null} key The key, and what it did.
 * @property {[string, string] | null} reason In plain words, and as `--csv` names it.
 * @property {string} facing
 * @property {string} label For the first-person view.
 */

/**
 * @typedef {object} LayerData
 * @property {string} name
 * @property {Colour} colour
 * @property {"floor" | "wall" | "line" | "dot"} shape
 * @property {[number, Deltas][]} changes A frame, and the steps that come or go with it.
 */

/** @typedef {"cellX" | "cellY" | "x" | "y" | "heading" | "left" | "right" | "millis" | "caption"} Column */
/** @typedef {{ first: number, last: number, text: string }} Span */

/**
 * @typedef {object} Findings
 * @property {string} name
 * @property {{ text: string, command: string | null }} verdict
 * @property {string | null} link
 * @property {string | null} flag
 * @property {string[]} warnings
 * @property {Span[]} circles
 * @property {Span[]} silences The longest first.
 */

/**
 * @typedef {object} RunData
 * @property {Findings} findings
 * @property {Record<Column, Deltas>} columns A value a frame. -1 is not known.
 * @property {Caption[]} captions
 * @property {number[]} batches The first frame of each.
 * @property {number[]} recoveries The first frame of each.
 * @property {Span[]} detours The longest first.
 * @property {LayerData[]} layers From the bottom up.
 * @property {Deltas[]} hues For each of the theme's, the walls that have it.
 * @property {[number, number]} size In cells.
 */

/**
 * @typedef {object} PageData
 * @property {string} headline
 * @property {string} subtitle
 * @property {[string, ...string[]][]} figures A label, and a value for each run.
 * @property {RunData[]} runs
 * @property {number} firstShown
 * @property {number[]} speeds In frames a second.
 * @property {number} usualSpeed An index into those.
 * @property {number} side No maze has more cells across.
 * @property {Theme} theme
 */

/** @type {PageData} */
export const page = JSON.parse(document.querySelector("#data")?.textContent ?? "");

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Reads Base64 VLQ, in which each number is given as its difference from the one before.
 * @param {Deltas} deltas
 */
export function decode(deltas) {
  const numbers = [];
  let [sum, bits, place] = [0, 0, 1];
  for (const letter of deltas) {
    const digit = LETTERS.indexOf(letter);
    bits += (digit % 32) * place;
    place *= 32;
    if (digit >= 32) continue;
    numbers.push((sum += bits % 2 ? (1 - bits) / 2 : bits / 2));
    [bits, place] = [0, 1];
  }
  return numbers;
}

/**
 * The number of the step that stays in a cell, which stands for the cell itself.
 * @param {number} x
 * @param {number} y
 */
export function cellNumber(x, y) {
  return (y * page.side + x) * 9 + 4;
}

/**
 * A step's cell, and how far east and south it leads.
 * @param {number} number
 */
export function stepOf(number) {
  const [cell, way] = [Math.floor(number / 9), number % 9];
  const [x, y] = [cell % page.side, Math.floor(cell / page.side)];
  return { x, y, east: (way % 3) - 1, south: Math.floor(way / 3) - 1 };
}
