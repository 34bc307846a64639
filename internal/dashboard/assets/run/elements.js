// A screen's elements, as rows of a tree and as places in a picture.
import { h } from "../lib/dom.js";

/** @param {Wire.Node} element */
const area = ({ bounds: [left, top, right, bottom] }) => (right - left) * (bottom - top);

/**
 * The place on the screen that the pointer is at, or nearest to.
 * @param {MouseEvent} event
 * @param {HTMLElement} picture
 * @param {Wire.Rect} viewport what the picture shows
 */
export function pointAt({ clientX, clientY }, picture, [left, top, right, bottom]) {
  const box = picture.getBoundingClientRect();
  const inside = (/** @type {number} */ share) => Math.min(Math.max(share, 0), 0.999);
  return [
    left + inside((clientX - box.left) / box.width) * (right - left),
    top + inside((clientY - box.top) / box.height) * (bottom - top),
  ];
}

/**
 * The smallest element under the pointer, and of those first one that a touch would reach.
 * @param {MouseEvent} event
 * @param {HTMLElement} picture
 * @param {Wire.Rect} viewport what the picture shows
 * @param {Wire.Node[]} elements
 */
export function elementAt(event, picture, viewport, elements) {
  const [x, y] = pointAt(event, picture, viewport);
  return elements
    .filter(({ bounds }) => bounds[0] <= x && x < bounds[2] && bounds[1] <= y && y < bounds[3])
    .sort((a, b) => Number(b.reachable) - Number(a.reachable) || area(a) - area(b))[0];
}

/**
 * @param {Wire.Node} element
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function elementRow(element, attributes) {
  const [role, ...rest] = element.text.split(" ");
  return h(
    "button",
    { type: "button", class: element.reachable ? "" : "quiet", title: element.text, "--depth": element.depth, ...attributes },
    h("span", "role", role),
    " ",
    rest.join(" "),
  );
}
