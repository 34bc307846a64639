// Walks a document into a tree of the things that it draws.
import { drawnError, idOf, roleOf } from "./describe.js";
import { childrenOf, classesOf, labelsOf } from "./dom.js";
import { areaInside, isEmpty, overlap, union } from "./geometry.js";
import { cutFigures } from "./legible.js";
import { isLigature, ligatureName, noteLooks } from "./looks.js";
import { drawnAround, hoverButtons } from "./hover.js";
import { arrange } from "./text.js";
import { checkableRoles, controlRoles, leafTags, unreadTags } from "./vocabulary.js";
import { CLICKS, listens } from "./watch.js";

/** @typedef {import('./geometry.js').Area} Area */
/** @typedef {import('./geometry.js').Box} Box */

/**
 * @typedef {object} Item
 * @property {Element} el
 * @property {string} role
 * @property {string} id
 * @property {boolean} control it does something when touched
 * @property {boolean} holdsControl
 * @property {boolean} part it is one line of el's text, not el itself
 * @property {Node} [start] where a part begins
 * @property {boolean} onHover only a hover shows it
 * @property {string} [ghost] 'fixed' or 'absolute', if it floats over the page and takes no touches
 * @property {boolean} invisible
 * @property {boolean} transparent
 * @property {boolean} padded its text does not run into its neighbours'
 * @property {string} display
 * @property {Box} box
 * @property {Area} area what clips it
 * @property {Area} inner what clips its content
 * @property {Element | null} layer the fixed element that it is part of
 * @property {string} words its own line of text
 * @property {string} text all the text that it shows
 * @property {string} unseen text that only a screen reader gets
 * @property {string[]} struck the parts of its text that are struck out
 * @property {string} [glyph] the name of the icon that it draws with a font
 * @property {string[]} cut the figures in its text that a container cuts off
 * @property {string} [ink] the colour of its own text
 * @property {boolean} red all of its text is
 * @property {Item[]} children
 */

/**
 * What an element takes over from those around it.
 * @typedef {{flow: Area, absolute: Area, fixed: Area, layer: Element | null,
 *   transparent: boolean, pointer: boolean, afloat: boolean, depth: number}} Setting
 */

/** @typedef {{items: Map<Element, Item>, room: number, maxDepth: number, cut: boolean, camouflaged?: Set<Element>}} Walk */

// A line has few figures. A long list of them belongs to a container, whose own name has none.
const mostCut = 64;

/** @param {Element} el @param {CSSStyleDeclaration} style @param {Setting} setting @returns {Item} */
function itemFor(el, style, setting) {
  const { position, display } = style;
  const area = position === "fixed" ? setting.fixed : position === "absolute" ? setting.absolute : setting.flow;
  const layer = position === "fixed" ? el : setting.layer;
  const box = el.getBoundingClientRect(),
    role = roleOf(el, position === "fixed" || position === "absolute" || layer !== null || setting.afloat);
  return {
    el,
    role,
    id: idOf(el),
    display,
    box,
    area,
    layer,
    inner: el === el.ownerDocument.body && bodyScrollsPage(el) ? area : areaInside(el, style, box, area),
    control: controlRoles.has(role),
    holdsControl: false,
    part: false,
    onHover: false,
    ghost: (layer || position === "absolute") && style.pointerEvents === "none" ? (layer ? "fixed" : position) : undefined,
    invisible: display === "none" || style.visibility !== "visible",
    transparent: setting.transparent || style.opacity === "0",
    padded:
      display !== "inline" ||
      el.localName === "br" ||
      parseFloat(style.marginLeft) + parseFloat(style.marginRight) + parseFloat(style.paddingLeft) > 0,
    words: "",
    text: "",
    unseen: "",
    struck: [],
    cut: [],
    red: false,
    children: [],
  };
}

/** The body's overflow belongs to the viewport unless the root has its own. @param {Element} body */
const bodyScrollsPage = (body) => getComputedStyle(body.ownerDocument.documentElement).overflow === "visible";

/** A collapsed menu often leaves a sliver of its first entry, too thin to read. @param {Item} item */
export function isDrawn({ invisible, box, area }) {
  const part = overlap(box, area.extent),
    height = part.bottom - part.top,
    sliver = 8;
  return !invisible && !isEmpty(part) && (height > sliver || 2 * height > box.bottom - box.top);
}

/** A file input or tick box may be hidden and still be worked through its label. @type {(item: Item) => boolean} */
const worksUnseen = ({ el, role }) =>
  el.localName === "input" && (el.getAttribute("type") === "file" || (checkableRoles.has(role) && labelsOf(el).length > 0));

/** Kits for touch give such a link no address, no cursor and no listener of its own. @type {(item: Item) => boolean} */
const isScriptedLink = ({ el }) => el.localName === "a" && /(^|[\s_-])(link|button|btn)(\s|$)/.test(classesOf(el));

/** @param {Element} el @param {Setting} setting @returns {Item[]} */
const hoverItems = (el, setting) =>
  hoverButtons(el).map((button) => ({
    ...itemFor(button, getComputedStyle(button), setting),
    box: drawnAround(button).getBoundingClientRect(),
    area: setting.flow,
    display: "block",
    control: true,
    onHover: true,
    invisible: false,
    unseen: button.textContent ?? "",
  }));

/** @param {Item} item @param {CSSStyleDeclaration} style @param {Setting} outer @returns {Setting} */
function settingInside(item, style, outer) {
  const anchorsFixed = style.transform !== "none";
  return {
    flow: item.inner,
    absolute: anchorsFixed || style.position !== "static" ? item.inner : outer.absolute,
    fixed: anchorsFixed ? item.inner : outer.fixed,
    layer: item.layer,
    transparent: item.transparent,
    pointer: style.cursor === "pointer",
    afloat: style.position === "absolute" && item.role === "group" && item.el.childElementCount === 1,
    depth: outer.depth + 1,
  };
}

/** @param {Item} item @param {CSSStyleDeclaration} style @param {Setting} setting @param {Walk} walk */
function readContent(item, style, setting, walk) {
  const seen =
    !item.transparent &&
    !walk.camouflaged?.has(item.el) &&
    !isEmpty(item.inner.extent) &&
    (item.display === "contents" ? !item.invisible : isDrawn(item));
  /** @type {(Item | Text)[]} */
  const pieces = [];
  for (const node of childrenOf(item.el)) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (seen || (!item.invisible && !item.transparent && !node.nodeValue?.trim())) pieces.push(/** @type {Text} */ (node));
      else if (!item.invisible) item.unseen += node.nodeValue;
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      for (const child of visit(/** @type {Element} */ (node), setting, walk)) {
        item.unseen += child.onHover ? "" : child.unseen;
        item.holdsControl ||= child.control || child.holdsControl;
        pieces.push(child);
      }
    }
  }
  item.cut = pieces.flatMap((piece) => ("nodeType" in piece ? cutFigures(piece, item) : piece.cut)).slice(0, mostCut);
  noteLooks(item, style, pieces);
  arrange(item, pieces);
}

/** @param {Element} el @param {Setting} setting @param {Walk} walk @returns {Item[]} */
export function visit(el, setting, walk) {
  if (unreadTags.has(el.localName)) return [];
  if (walk.room-- <= 0 || setting.depth > walk.maxDepth) {
    walk.cut = true;
    return [];
  }
  const style = getComputedStyle(el);
  if (style.display === "none" && el.localName !== "input") return hoverItems(el, setting);
  const item = itemFor(el, style, setting);
  if (item.invisible) {
    const shownByHover = hoverItems(el, setting);
    if (shownByHover.length || (style.display === "none" && !worksUnseen(item))) return shownByHover;
  }
  walk.items.set(el, item);
  if (isLigature(el, style)) Object.assign(item, { role: item.control ? item.role : "image", glyph: ligatureName(el), padded: true });
  else if (!leafTags.has(el.localName) && style.contentVisibility !== "hidden")
    readContent(item, style, settingInside(item, style, setting), walk);
  const error = item.words || item.invisible || item.transparent ? "" : drawnError(el);
  if (error) Object.assign(item, { words: error, text: `${item.text} ${error}` });
  if (isEmpty(item.box) && item.inner === item.area) item.box = item.children.map((child) => child.box).reduce(union, item.box);
  if (item.display === "contents") item.display = item.children.length ? "block" : "inline";
  // A listener on something that holds controls usually serves those, not itself.
  item.control ||=
    setting.depth > 0 &&
    el.localName !== "label" &&
    ((style.cursor === "pointer" && !setting.pointer) ||
      ((listens(el, CLICKS) || isScriptedLink(item)) && !item.holdsControl && item.role !== "list" && item.role !== "dialog"));
  return [item];
}
