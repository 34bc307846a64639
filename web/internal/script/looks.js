// What the look of a text means: struck out, it is no longer the value; red, it may be an error.
import { childrenOf, tidy } from "./dom.js";

/** @typedef {import('./tree.js').Item} Item */

// A line has few struck parts. A long list of them belongs to a container, whose own name has none.
const mostStruck = 8;

/** @param {string} color as computed, such as "rgb(200, 0, 0)" */
function isRed(color) {
  const [red, green, blue] = color.startsWith("rgb") ? (color.match(/[\d.]+/g) ?? []).map(Number) : [];
  return red > 140 && green < red * 0.45 && blue < red * 0.5;
}

/** @param {Item} item @param {CSSStyleDeclaration} style @param {(Item | Text)[]} pieces what it holds */
export function noteLooks(item, style, pieces) {
  const worded = pieces.filter((piece) => /\S/.test("nodeType" in piece ? piece.data : piece.text));
  if (!worded.length) return;
  const ink = worded.some((piece) => "nodeType" in piece) ? style.color : "";
  if (item.el.namespaceURI?.endsWith("xhtml")) item.ink = ink; // a drawing's text is filled, not coloured
  item.red = worded.every((piece) => ("nodeType" in piece ? isRed(ink) : piece.red));
  item.struck = style.textDecorationLine.includes("line-through")
    ? [tidy(pieces.map((piece) => ("nodeType" in piece ? piece.data : piece.text)).join(""))]
    : worded.flatMap((piece) => ("nodeType" in piece ? [] : piece.struck)).slice(0, mostStruck);
}

/** The states of an element's text, and the parts of its name that are struck out. @param {Item} item @param {string} name */
export function looksOf({ el, red, struck, control }, name) {
  const states = [];
  if (control && el.getAttribute("aria-invalid") === "true") states.push("invalid");
  if (name && red) states.push("red");
  if (name && !control && el.closest("[role=alert], [aria-live=assertive]")) states.push("alert");
  const parts = struck.map((part) => (part.includes(name) ? name : part)).filter((part) => name && name.includes(part));
  return { states, struck: parts.length ? parts : undefined };
}

/** An icon font draws a word such as "arrow_back" as a picture. @param {Element} el @param {CSSStyleDeclaration} style */
export const isLigature = (el, style) =>
  el.childElementCount === 0 && /^\s*[a-z][a-z0-9_]*\s*$/.test(ownText(el)) && /icons?\b|symbols?\b/i.test(style.fontFamily.split(",")[0]);

/** A web component has its text in its shadow tree. @param {Element} el */
const ownText = (el) => [...childrenOf(el)].map((node) => (node.nodeType === Node.COMMENT_NODE ? "" : node.textContent)).join("");

/** The icon's name, without the words for how it is drawn. @param {Element} el */
export const ligatureName = (el) =>
  tidy(ownText(el))
    .replace(/_(border|outlined?|fill|filled|rounded|ios|new)(?=_|$)/g, "")
    .replaceAll("_", " ");
