// Text that is in the document but cannot be read: it has its background's colour, or its container cuts a figure short.
import { isWithin, parentOf } from "./dom.js";
import { holds, isEmpty, overlap } from "./geometry.js";

/** @typedef {import('./geometry.js').Box} Box */
/** @typedef {import('./tree.js').Item} Item */
/** @typedef {{color: number[], owner: Element | null} | null} Backdrop null where it is not one plain colour */

// Of 255 in each channel. The faintest text that designs use is some 40 from its background.
const faintest = 8;
// Each text that seems to be invisible is compared with the whole page, so only so many are.
const mostSuspects = 200;
const pictures = "img, svg, canvas, video, iframe, object, embed, progress, meter, input";
// A border wider than this, in pixels, is a shape such as a ribbon.
const widestOutline = 8;

/** @type {Map<string, number[]>} */
const parsedColors = new Map();

/** Red, green, blue and alpha, each of 255. A canvas reads every colour space. @param {string} color */
function channelsOf(color) {
  let channels = parsedColors.get(color);
  if (channels) return channels;
  if (color.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (color.match(/[\d.]+/g) ?? []).map(Number);
    channels = [red, green, blue, alpha * 255];
  } else {
    const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    channels = [...pen.getImageData(0, 0, 1, 1).data];
  }
  parsedColors.set(color, channels);
  return channels;
}

/** @type {(over: number[], under: number[]) => number[]} */
const blended = (over, under) => under.map((channel, i) => (i < 3 ? channel + ((over[i] - channel) * over[3]) / 255 : 255));

/** @type {(color: string, backdrop: number[]) => boolean} */
const vanishesOn = (color, backdrop) =>
  blended(channelsOf(color), backdrop).every((channel, i) => Math.abs(channel - backdrop[i]) <= faintest);

/** What el and those around it paint behind its text. @param {Element} el @param {Map<Element, Backdrop>} known @returns {Backdrop} */
function backdropOf(el, known) {
  let backdrop = known.get(el);
  if (backdrop !== undefined) return backdrop;
  const style = getComputedStyle(el),
    own = channelsOf(style.backgroundColor),
    outer = parentOf(el);
  if (style.backgroundImage !== "none") backdrop = null;
  else if (own[3] === 255) backdrop = { color: own, owner: el };
  else {
    const view = el.ownerDocument.defaultView;
    if (outer) backdrop = backdropOf(outer, known);
    else backdrop = view === view?.top && !mayBeDark(el, style) ? { color: [255, 255, 255, 255], owner: null } : null;
    if (backdrop && own[3]) backdrop = { ...backdrop, color: blended(own, backdrop.color) };
  }
  known.set(el, backdrop);
  return backdrop;
}

/** @type {(root: Element, style: CSSStyleDeclaration) => boolean} */
const mayBeDark = (root, style) => style.colorScheme.includes("dark") || !!root.querySelector("meta[name=color-scheme][content*=dark]");

/** Whether el paints in ways that its background colour does not tell. @param {Element} el */
function hasEffects(el) {
  const { filter, backdropFilter, mixBlendMode, boxShadow, borderImageSource, borderWidth, backgroundClip } = getComputedStyle(el);
  return (
    [filter, backdropFilter, borderImageSource].some((effect) => effect && effect !== "none") ||
    borderWidth.split(" ").some((width) => parseFloat(width) > widestOutline) ||
    mixBlendMode !== "normal" ||
    boxShadow.includes("inset") ||
    backgroundClip === "text" ||
    ["::before", "::after"].some((part) => {
      const drawn = getComputedStyle(el, part);
      return (
        drawn.content !== "none" &&
        (drawn.position !== "static" || drawn.backgroundImage !== "none" || channelsOf(drawn.backgroundColor)[3] > 0)
      );
    })
  );
}

/** Whether anything but the plain backdrop may set off item's text. @param {Item} item @param {NonNullable<Backdrop>} backdrop @param {Item[]} all */
function isSetOff({ el, box }, { color, owner }, all) {
  const { textShadow, webkitTextStrokeWidth, webkitTextFillColor } = getComputedStyle(el);
  if (textShadow !== "none" || parseFloat(webkitTextStrokeWidth) > 0 || !vanishesOn(webkitTextFillColor, color)) return true;
  if (
    owner &&
    !owner.matches("html, body") &&
    !holds(owner.getBoundingClientRect(), (box.left + box.right) / 2, (box.top + box.bottom) / 2)
  )
    return true;
  const around = new Set();
  for (let /** @type {Element | null} */ outer = el, behind = true; outer; outer = parentOf(outer)) {
    if (behind && hasEffects(outer)) return true;
    behind &&= outer !== owner;
    around.add(outer);
  }
  return all.some((other) => {
    if (isEmpty(overlap(other.box, box)) || around.has(other.el) || other.invisible || other.transparent) return false;
    // A panel with a background of its own hides the page beneath it.
    if (owner && !owner.matches("html, body") && !isWithin(other.el, owner)) return false;
    const { backgroundImage, backgroundColor } = getComputedStyle(other.el);
    return other.el.matches(pictures) || backgroundImage !== "none" || !vanishesOn(backgroundColor, color) || hasEffects(other.el);
  });
}

/** The elements whose own text has the colour of a plain background. @param {Item[]} all */
export function camouflaged(all) {
  /** @type {Map<Element, Backdrop>} */
  const known = new Map();
  const suspects = all.filter(({ el, ink }) => {
    const backdrop = ink && backdropOf(el, known);
    return backdrop && vanishesOn(ink, backdrop.color);
  });
  const confirmed = suspects.slice(0, mostSuspects).filter((item) => {
    const backdrop = known.get(item.el);
    return backdrop && !isSetOff(item, backdrop, all);
  });
  return new Set(confirmed.map(({ el }) => el));
}

/** A sign or a digit is wider than a fifth of its line's height, and a line can be read with a third of it gone. @type {(box: Box, clip: Box) => boolean} */
function isCut(box, clip) {
  const height = box.bottom - box.top;
  return (
    Math.max(clip.left - box.left, box.right - clip.right) > height / 5 ||
    Math.max(clip.top - box.top, box.bottom - clip.bottom) > height * 0.4
  );
}

/** @param {Element | null} el */
function endsInEllipsis(el) {
  for (; el; el = parentOf(el)) {
    const { overflow, textOverflow, webkitLineClamp } = getComputedStyle(el);
    if (overflow !== "visible") return textOverflow === "ellipsis" || webkitLineClamp !== "none";
  }
  return false;
}

/** One serves all texts: a document keeps every range up to date until it is collected. @type {Range | undefined} */
let measuring;

/** The figures in a text of which no scrolling shows the whole. @param {Text} node @param {Item} item what holds it */
export function cutFigures(node, { el, inner: { extent, clipped } }) {
  if (!clipped || !/\d/.test(node.data)) return [];
  const range = (measuring ??= document.createRange());
  range.selectNodeContents(node);
  if (![...range.getClientRects()].some((line) => isCut(line, extent))) return [];
  const shortened = endsInEllipsis(el),
    firstWord = node.data.search(/\p{L}{2}/u);
  return [...node.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
    if (!/\d/.test(word) || /\p{L}{4}/u.test(word)) return [];
    // An ellipsis after words says that there is more, but part of an amount is still another amount.
    const trails = shortened && firstWord >= 0 && firstWord <= index;
    if (trails && !/\p{Sc}/u.test(word)) return [];
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const box = range.getBoundingClientRect();
    return isCut(box, extent) && !(trails && isEmpty(overlap(box, extent))) ? [word] : [];
  });
}

/** A name as it can be read. @param {string} name @param {string[]} cut its figures that are cut off */
export function withoutCut(name, cut) {
  if (!cut.length) return name;
  const figures = new Set(cut);
  // A figure may run into its neighbour's text, as in "<b>$</b>15".
  const isFigure = (/** @type {string} */ word) => figures.has(word) || (word.match(/\d[\d.,]*/g) ?? []).some((part) => figures.has(part));
  return name.replace(/\S+/g, (word) => (isFigure(word) ? "[cut off]" : word));
}
