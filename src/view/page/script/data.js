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
 * @property {Colour} blind
 * @property {Colour[]} hues
 */

/**
 * The words for a frame. The key comes with what it did, and its reason both in plain words and as
 * `--csv` names it. What is not known is null.
 * @typedef {[key: Pair | null, reason: Pair | null, facing: string, label: string]} Caption
 * @typedef {[string, string]} Pair
 */

/**
 * One decision by one set of parameters. The words are the two counts, the threshold and the sentence.
 * @typedef {[words: string[], lean: number, threshold: number]} Reading
 */

/**
 * @typedef {object} Rule The recorded parameters, or those of `--set`.
 * @property {string} name
 * @property {[Deltas, Deltas]} colours Of each pixel, row by row: without a wall, and with one.
 * @property {Reading[]} readings One for each decision.
 */

/**
 * @typedef {object} AlignmentData
 * @property {[number, number]} size Of the pixel buffer.
 * @property {number[]} frames The frame that each decision looked at.
 * @property {Deltas[]} walls For each, the pixels where a wall begins or ends, column by column.
 * @property {number[]} failed The frames of those whose move missed.
 * @property {number[]} changed The frames of those that `--set` changes.
 * @property {Rule[]} rules
 * @property {string} note
 */

/**
 * @typedef {object} LayerData
 * @property {string} name
 * @property {Colour} colour
 * @property {"floor" | "wall" | "line" | "dot"} shape
 * @property {[number, Deltas][]} changes A frame, and the steps that come or go with it.
 */

/** @typedef {"cellX" | "cellY" | "x" | "y" | "heading" | "left" | "right" | "millis" | "caption"} Column */

/**
 * @typedef {object} Span
 * @property {number} first
 * @property {number} last
 * @property {string} text
 * @property {number | null} [dead] Where the map first showed that a detour's branch was dead.
 */

/**
 * @typedef {object} Findings
 * @property {string} name
 * @property {{ text: string, command: string | null }} verdict
 * @property {string | null} link
 * @property {string[]} warnings
 * @property {Span[]} detours The longest first.
 * @property {Span[]} circles
 * @property {Span[]} silences The longest first.
 */

/**
 * @typedef {object} RunData
 * @property {Findings} findings
 * @property {AlignmentData | null} alignment
 * @property {Record<Column, Deltas>} columns A value a frame. -1 is not known.
 * @property {Caption[]} captions
 * @property {Deltas} batches The first frame of each.
 * @property {number[]} recoveries The first frame of each.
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
