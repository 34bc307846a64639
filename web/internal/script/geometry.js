/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * What clips an element: the part that shows now, and the part that scrolling can show. It is clipped inside any container that hides its overflow.
 * @typedef {{shown: Box, extent: Box, scroller: Element | null, clipped?: boolean}} Area
 */

/** @type {(left: number, top: number, width: number, height: number) => Box} */
export const boxAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });

export const nowhere = boxAt(0, 0, 0, 0);

/** @type {(a: Box, b: Box) => Box} */
export const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(a: Box, b: Box) => Box} */
export const union = (a, b) =>
  isEmpty(a)
    ? b
    : isEmpty(b)
      ? a
      : {
          left: Math.min(a.left, b.left),
          top: Math.min(a.top, b.top),
          right: Math.max(a.right, b.right),
          bottom: Math.max(a.bottom, b.bottom),
        };

/** @type {(box: Box, x: number, y: number) => Box} */
export const moved = (box, x, y) => boxAt(box.left + x, box.top + y, box.right - box.left, box.bottom - box.top);

/** Text for screen readers is kept in a box of one pixel. @type {(box: Box) => boolean} */
export const isEmpty = (box) => box.right - box.left <= 1 || box.bottom - box.top <= 1;

/** @type {(box: Box) => number} */
export const sizeOf = (box) => (isEmpty(box) ? 0 : (box.right - box.left) * (box.bottom - box.top));

/** @type {(box: Box, x: number, y: number) => boolean} */
export const holds = (box, x, y) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** @type {(overflow: string) => boolean} */
export const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

/**
 * All that el can scroll through, when its visible part is box.
 * @type {(el: Element, box: Box, rightToLeft: boolean) => Box}
 */
export const scrollExtent = (el, box, rightToLeft) =>
  boxAt(
    (rightToLeft ? box.right - el.scrollWidth : box.left) - el.scrollLeft,
    // A reversed column, such as a chat, scrolls upward from its end.
    box.top -
      (el.scrollTop > 0
        ? el.scrollTop
        : getComputedStyle(el).flexDirection === "column-reverse"
          ? el.scrollHeight - el.clientHeight + el.scrollTop
          : 0),
    el.scrollWidth,
    el.scrollHeight,
  );

/**
 * The area that el leaves to its content.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {Box} box @param {Area} outer
 * @returns {Area}
 */
export function areaInside(el, style, box, outer) {
  if (style.position === "absolute" && (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || style.clipPath === "inset(50%)")) {
    return { shown: nowhere, extent: nowhere, scroller: null };
  }
  if (style.overflow === "visible" || style.display === "inline" || style.display === "contents") return outer;
  const clip = { left: box.left, top: box.top, right: box.right, bottom: box.bottom };
  if (style.overflowX === "visible") Object.assign(clip, { left: -Infinity, right: Infinity });
  if (style.overflowY === "visible") Object.assign(clip, { top: -Infinity, bottom: Infinity });
  const area = { shown: overlap(outer.shown, clip), extent: overlap(outer.extent, clip), scroller: outer.scroller, clipped: true };
  const across = scrolls(style.overflowX) && el.scrollWidth > el.clientWidth + 1;
  const down = scrolls(style.overflowY) && el.scrollHeight > el.clientHeight + 1;
  if (isEmpty(area.extent) || !(across || down)) return area;
  const all = scrollExtent(el, box, style.direction === "rtl");
  if (across) Object.assign(area.extent, { left: all.left, right: all.right });
  if (down) Object.assign(area.extent, { top: all.top, bottom: all.bottom });
  return { ...area, scroller: el };
}
