// The pictures of one picture check, side by side.
import { h } from "../lib/dom.js";
import { shot } from "./shot.js";

/**
 * @param {Wire.Picture} picture
 * @param {import("./shot.js").Files} files
 */
export function comparison({ name, before, after, difference }, files) {
  const side = (/** @type {string} */ caption, /** @type {string | undefined} */ screenshot) =>
    screenshot && shot(caption, files, { text: `${name}: ${caption}`, screenshot });
  return h("div", "comparison", side("Before", before), side(before ? "After" : "New picture", after), side("Difference", difference));
}
