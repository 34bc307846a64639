// Finds the buttons that a style sheet shows only while the pointer is over their row.
import { parentOf } from "./dom.js";

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const sheetsRead = new WeakMap();

/** @param {CSSRuleList} rules @returns {string[]} */
const revealingSelectors = (rules) =>
  [...rules].flatMap((any) => {
    const rule = /** @type {CSSStyleRule & CSSMediaRule} */ (any);
    if (rule.media && !matchMedia(rule.media.mediaText).matches) return [];
    const nested = rule.cssRules?.length ? revealingSelectors(rule.cssRules) : [];
    if (!rule.selectorText?.includes(":hover")) return nested;
    const { display, visibility } = rule.style;
    if (visibility !== "visible" && (!display || display === "none")) return nested;
    return [
      ...nested,
      ...rule.selectorText
        .split(/,(?![^(]*\))/)
        .filter((one) => one.includes(":hover"))
        .map((one) => one.replaceAll(":hover", ":not(:root)")),
    ];
  });

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    let read = sheetsRead.get(sheet);
    if (read?.count !== sheet.cssRules.length)
      sheetsRead.set(sheet, (read = { count: sheet.cssRules.length, selectors: revealingSelectors(sheet.cssRules) }));
    return read.selectors;
  } catch {
    return []; // a sheet from another origin cannot be read
  }
}

/**
 * The buttons that a hover would show, if el is one or holds a few. A menu
 * of links is not among them: a test opens that with a step of its own.
 * @param {Element} el
 */
export function hoverButtons(el) {
  const mostButtons = 4;
  if (el.hasAttribute("hidden") || /** @type {HTMLElement} */ (el).style?.display === "none") return [];
  const buttons = el.matches("button, [role=button], a[href]") ? [el] : [...el.querySelectorAll("button, [role=button]")];
  if (!buttons.length || buttons.length > mostButtons) return [];
  const selectors = [.../** @type {Document} */ (el.getRootNode()).styleSheets].flatMap(selectorsOf);
  return selectors.length && el.matches(`:is(${selectors.join()})`) ? buttons : [];
}

/** The nearest drawn thing around el, or el itself. @param {Element} el */
export function drawnAround(el) {
  for (let outer = /** @type {Element | null} */ (el); outer; outer = parentOf(outer)) {
    const { width, height } = outer.getBoundingClientRect();
    if (width > 1 && height > 1 && getComputedStyle(outer).visibility === "visible") return outer;
  }
  return el;
}
