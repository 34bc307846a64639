// What changes from one text to another, line by line.
import { h } from "../lib/dom.js";

// Past this many pairs of lines, the part that differs is shown as removed and added whole.
const mostPairs = 4_000_000;
const linesAround = 2;

/** @typedef {[mark: " " | "−" | "+", text: string]} Line */

/**
 * @param {Line[0]} mark
 * @param {string[]} lines
 * @returns {Line[]}
 */
const marked = (mark, lines) => lines.map((text) => [mark, text]);

/**
 * Keeps the longest sequence of lines that both have.
 * @param {string[]} from
 * @param {string[]} to
 */
function compare(from, to) {
  if (from.length * to.length > mostPairs) return [...marked("−", from), ...marked("+", to)];
  const shared = Array.from({ length: from.length + 1 }, () => new Uint16Array(to.length + 1));
  for (let i = from.length - 1; i >= 0; i--) {
    for (let j = to.length - 1; j >= 0; j--) {
      shared[i][j] = from[i] === to[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  /** @type {Line[]} */
  const lines = [];
  let [i, j] = [0, 0];
  while (i < from.length && j < to.length) {
    if (from[i] === to[j]) {
      lines.push([" ", from[i++]]);
      j++;
    } else if (shared[i + 1][j] >= shared[i][j + 1]) lines.push(["−", from[i++]]);
    else lines.push(["+", to[j++]]);
  }
  return [...lines, ...marked("−", from.slice(i)), ...marked("+", to.slice(j))];
}

/**
 * @param {string} before
 * @param {string} after
 */
export function diff(before, after) {
  const lines = compare(before.split(/\r?\n/), after.split(/\r?\n/));
  const nearChange = lines.map((_, i) => lines.slice(Math.max(i - linesAround, 0), i + linesAround + 1).some(([mark]) => mark !== " "));
  if (!nearChange.includes(true)) return h("p", "quiet", "Both have the same lines.");
  const tones = { " ": "", "−": "failed", "+": "passed" };
  return h(
    "div",
    { class: "diff mono", role: "group", "aria-label": "Changes" },
    lines.map(([mark, text], i) => (nearChange[i] ? h("p", tones[mark], `${mark} ${text}`) : nearChange[i - 1] && h("p", "quiet", "…"))),
  );
}
