import { h } from "../lib/dom.js";

/**
 * Places a box over a picture of the viewport, which may have any scale.
 * @param {Wire.Rect} bounds
 * @param {Wire.Rect} viewport
 * @param {string} className
 */
export function outline([left, top, right, bottom], [x, y, endX, endY], className) {
  const across = (/** @type {number} */ n) => `${(100 * n) / (endX - x)}%`;
  const down = (/** @type {number} */ n) => `${(100 * n) / (endY - y)}%`;
  return h("span", {
    class: `outline ${className}`,
    "--left": across(left - x),
    "--top": down(top - y),
    "--width": across(right - left),
    "--height": down(bottom - top),
  });
}

/**
 * A step's screenshot, with its target or the closest candidates outlined.
 * @param {string} address
 * @param {Pick<Wire.Step, "target" | "closest">} step
 * @param {string} description
 */
export function picture(address, { target, closest = [] }, description) {
  const image = h("img", { loading: "lazy", alt: description, src: address });
  const made = h(
    "span",
    "picture",
    image,
    target && outline(target.bounds, target.viewport, "target"),
    closest.map(({ bounds, viewport }) => outline(bounds, viewport, "near")),
  );
  const shape = (/** @type {number} */ ratio) => {
    made.style.setProperty("--ratio", String(ratio));
    made.classList.toggle("landscape", ratio > 1);
  };
  const [left, top, right, bottom] = (target ?? closest[0])?.viewport ?? [0, 0, 9, 19];
  shape((right - left) / (bottom - top));
  image.addEventListener("load", () => shape(image.naturalWidth / image.naturalHeight));
  image.addEventListener("error", () => made.replaceWith(h("span", "quiet small gone", "This screenshot is gone")));
  return made;
}
