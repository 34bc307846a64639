// Hit tests: whether a touch would arrive at an item, where, and if not, what is in the way.
import { isDisabled } from "./describe.js";
import { elementAt, isWithin, labelsOf, parentOf } from "./dom.js";
import { holds, isEmpty, overlap, sizeOf } from "./geometry.js";
import { isDrawn } from "./tree.js";
import { backdropClass, checkableRoles, leafTags } from "./vocabulary.js";

/** @typedef {import('./geometry.js').Box} Box */
/** @typedef {import('./tree.js').Item} Item */
/** @typedef {{reach: '' | 'off screen' | 'covered' | 'hidden', box: Box, touch?: number[], cover?: Item}} Reach */

/**
 * @typedef {object} Scene
 * @property {Document} doc
 * @property {Box} viewport
 * @property {Box[]} blocked what the pages around this frame lay over it
 * @property {Map<Element, Item>} items
 */

/** What lay at each touch point. @type {WeakMap<number[], Element>} */
export const hitAt = new WeakMap();

const probes = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.5],
  [0.96, 0.5],
  [0.1, 0.1],
  [0.9, 0.9],
];

/** @param {Item} item */
function shownParts({ el, part, display, box, area }) {
  const boxes = display === "inline" && !part ? [...el.getClientRects(), box] : [box];
  return boxes.map((one) => overlap(one, area.shown)).filter((one) => !isEmpty(one));
}

/** @param {Element | null} el @param {Scene} scene @param {(item: Item) => boolean} wanted */
function itemAround(el, scene, wanted) {
  for (; el; el = parentOf(el)) {
    const item = scene.items.get(el);
    if (item && wanted(item)) return item;
  }
}

/** @type {(el: Element, item: Item) => boolean} */
const standsIn = (el, item) => sizeOf(el.getBoundingClientRect()) <= 4 * sizeOf(item.box);

/**
 * How well a touch that lands on hit serves item: 2 fully, 1 if a control inside would take it, else 0.
 * @param {Element} hit @param {Item} item @param {Scene} scene
 */
function serves(hit, item, scene) {
  if (hit === item.el) return 2;
  const taker = itemAround(hit, scene, (around) => around.control || around.el === item.el);
  if (taker?.el === item.el) return 2;
  if (isWithin(hit, item.el)) return 1;
  // A transparent tick box is drawn, and worked, by what lies beside it in the markup.
  if (item.transparent && checkableRoles.has(item.role) && hit.parentElement === item.el.parentElement && standsIn(hit, item)) return 2;
  // A web component takes the touches of the control that it is made of.
  if (item.control && hit.shadowRoot === item.el.getRootNode() && standsIn(hit, item)) return 2;
  // A disabled control often lets touches through to what holds it. Nothing lies over it.
  if (
    item.control &&
    isWithin(item.el, hit) &&
    isDisabled(item.el) &&
    !item.el.closest("[inert]") &&
    !isBlanket(scene.items.get(hit), scene)
  )
    return 1;
  if (item.control) return labelsOf(item.el).some((label) => isWithin(hit, label)) ? 2 : 0;
  // Words still show when they let touches through, or lie under a link or input stretched over them.
  const stretched = taker?.el === hit && taker.layer === item.layer && (taker.transparent || taker.role === "link");
  const passedThrough = getComputedStyle(item.el).pointerEvents === "none" && !isBlanket(scene.items.get(hit), scene);
  return stretched || passedThrough || (isWithin(item.el, hit) && !item.el.closest("[inert]")) ? 1 : 0;
}

/** @param {Element} el @param {Scene} scene */
function paints(el, scene) {
  const item = scene.items.get(el),
    { backgroundColor, backgroundImage } = getComputedStyle(el);
  return (
    isBlanket(item, scene) ||
    (!item?.transparent &&
      (!item ||
        item.role === "image" ||
        leafTags.has(el.localName) ||
        backgroundImage !== "none" ||
        backgroundColor !== "rgba(0, 0, 0, 0)"))
  );
}

/**
 * What is only there to be read is not covered by boxes that paint nothing.
 * @param {Item} item @param {number} x @param {number} y @param {Scene} scene
 */
function showsThrough(item, x, y, scene) {
  if (itemAround(item.el, scene, (around) => around.control)) return false;
  const stack = /** @type {Document} */ (item.el.getRootNode()).elementsFromPoint(x, y),
    depth = stack.indexOf(item.el);
  return depth > 0 && !stack.slice(0, depth).some((over) => !isWithin(over, item.el) && paints(over, scene));
}

/** @param {Item} item @param {Scene} scene @returns {Reach} */
function hitTest(item, scene) {
  const { box } = item,
    parts = shownParts(item);
  if (!parts.length) return { reach: "off screen", box };
  let touch, cover;
  for (const part of parts) {
    for (const [across, down] of probes) {
      const x = Math.floor(part.left + (part.right - part.left) * across),
        y = Math.floor(part.top + (part.bottom - part.top) * down);
      const hit = scene.blocked.some((over) => holds(over, x, y)) ? null : elementAt(scene.doc, x, y);
      const served = hit
        ? serves(hit, item, scene) || Number(!isBlanket(scene.items.get(hit), scene) && showsThrough(item, x, y, scene))
        : 0;
      const point = [x, y];
      if (hit && served) hitAt.set(point, hit);
      if (served === 2 || (served && !item.control && item.role !== "row" && !item.words)) return { reach: "", box, touch: point };
      if (served) touch ??= point;
      else cover ??= itemAround(hit, scene, () => true);
      if (!touch && isBlanket(cover, scene)) break;
    }
  }
  if (touch) return { reach: "", box, touch };
  if (cover && scrollsClear(item, cover, scene)) return { reach: "off screen", box };
  return { reach: "covered", box, cover };
}

/** @type {(el: Element) => boolean} */
const isBackdrop = (el) => backdropClass.test(`${el.localName} ${el.classList[0]}`);

/** @param {Element} el */
function opacityOf(el) {
  const { backgroundColor, opacity } = getComputedStyle(el);
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * Number(opacity);
}

/** An opaque message or a backdrop that lets touches through still hides what is under it. A field's floating label and a tooltip are no such thing. @param {Item} item */
function hidesWithoutTaking({ el, ghost, control, transparent, text, role }) {
  if (!ghost || transparent) return false;
  const dims = 0.15,
    nearlyOpaque = 0.8;
  if (isBackdrop(el)) return opacityOf(el) >= dims;
  return (
    !control &&
    (text.trim() !== "" || role === "progress") &&
    opacityOf(el) >= nearlyOpaque &&
    !el.closest("label, [role=tooltip], [class*=tooltip i]") &&
    (ghost === "fixed" || !el.parentElement?.querySelector(":scope > :is(input, select, textarea)"))
  );
}

/**
 * Runs hit tests with such messages made solid. An animation does that with no change to the document that its scripts could see.
 * @template T @param {Scene} scene @param {() => T} test
 */
export function whileSolid(scene, test) {
  const solids = [...scene.items.values()]
    .filter(hidesWithoutTaking)
    .map(({ el }) => el.animate({ pointerEvents: ["auto", "auto"] }, { duration: 1, fill: "both" }));
  try {
    return test();
  } finally {
    for (const solid of solids) solid.cancel();
  }
}

/** A modal or backdrop: it takes every touch meant for what lies below. @param {Item | undefined} item @param {Scene} scene */
export const isBlanket = (item, scene) =>
  Boolean(
    item &&
    (item.layer || isBackdrop(item.el) || (item.control && !item.el.hasChildNodes() && item.role === "group")) &&
    (item.el.matches(":modal") || sizeOf(overlap(item.box, scene.viewport)) >= 0.9 * sizeOf(scene.viewport)),
  );

/** Whether cover is a sticky bar that item can be scrolled out from under. @param {Item} item @param {Item} cover @param {Scene} scene */
function scrollsClear(item, cover, scene) {
  const { scroller, shown } = item.area;
  const bar = itemAround(cover.el, scene, ({ el }) => {
    const { position } = getComputedStyle(el);
    return position === "fixed" || position === "sticky" || (position === "absolute" && scroller !== null && !isWithin(el, scroller));
  });
  if (!bar || !scroller || isWithin(item.el, bar.el) || bar.el.matches(":modal")) return false;
  const over = overlap(bar.box, shown),
    middle = (item.box.top + item.box.bottom) / 2,
    centre = (shown.top + shown.bottom) / 2;
  if (over.bottom < centre) return scroller.scrollTop > Math.max(0, over.bottom - middle);
  return over.top > centre && scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > Math.max(1, middle - over.top);
}

/** A field with a floating label may be transparent until it has the focus. @type {(item: Item) => boolean} */
const worksByLabel = ({ el, transparent }) =>
  el.matches(transparent ? "input, textarea" : "input[type=checkbox], input[type=radio], input[type=file]");

/** @param {Item} item @param {Scene} scene @returns {Reach} */
function reachOf(item, scene) {
  if (item.onHover) return { reach: "off screen", box: item.box };
  /** @type {Reach} */
  const hidden = { reach: "hidden", box: item.box };
  let own = isDrawn(item) && (item.control || !item.transparent) ? hitTest(item, scene) : hidden;
  if (own.reach === "") return own;
  // What cannot be seen counts only as long as it can be touched.
  if (item.transparent && ((own.reach === "covered" && !isBlanket(own.cover, scene)) || getComputedStyle(item.el).pointerEvents === "none"))
    own = hidden;
  if (item.part || !worksByLabel(item)) return own;
  for (const label of labelsOf(item.el)) {
    const labelItem = scene.items.get(label),
      through = labelItem && reachOf(labelItem, scene);
    if (through && (through.reach === "" || (own.reach === "hidden" && through.reach !== "hidden"))) return through;
  }
  return own;
}

/**
 * Judges the wanted items. Hit tests are most of the cost of a read, so what is
 * inside a link or button, and a mere container, take the answer from a neighbour.
 * @param {Item[]} roots @param {(item: Item) => boolean} wanted @param {Scene} scene
 */
export function reachesOf(roots, wanted, scene) {
  /** @type {Map<Item, Reach>} */
  const reaches = new Map();
  /** @param {Item} item @param {number[] | undefined} around the touch point of the control that it is part of @returns {number[] | undefined} a point in it that works no control */
  const judge = (item, around) => {
    const { box, control, role } = item,
      plain = !control && !item.transparent && isDrawn(item) && !isEmpty(overlap(box, item.area.shown));
    const container = plain && !item.words && (role === "group" || role === "list");
    if (wanted(item)) reaches.set(item, (plain && around) || container ? { reach: "", box, touch: around } : reachOf(item, scene));
    const own = reaches.get(item),
      passed = !control ? around : role === "link" || role === "button" ? own?.touch : undefined;
    const inner = item.children.map((child) => judge(child, passed)).find((point) => point && holds(box, point[0], point[1]));
    if (own && container && !around) Object.assign(own, inner ? { touch: inner } : reachOf(item, scene));
    return control ? undefined : own ? own.touch : inner;
  };
  roots.forEach((root) => judge(root, undefined));
  return reaches;
}

/**
 * Spreads a modal over the whole of each layer that it covers, on screen or
 * not, and names the dialog as the cover in place of its backdrop.
 * @param {Map<Item, Reach>} reaches @param {Scene} scene
 */
export function spreadModals(reaches, scene) {
  /** @type {Map<Element | null, Item>} */
  const blankets = new Map();
  const dialog = [...reaches.keys()].filter((item) => item.role === "dialog" && reaches.get(item)?.reach === "").pop();
  for (const [item, { cover }] of reaches) {
    if (cover && (cover.layer !== item.layer || (!cover.layer && dialog)) && isBlanket(cover, scene)) blankets.set(item.layer, cover);
  }
  for (const [item, found] of reaches) {
    const blanket = blankets.get(item.layer);
    if (blanket && found.reach !== "hidden" && found.reach !== "" && !(dialog && !blanket.layer && isWithin(item.el, dialog.el))) {
      Object.assign(found, { reach: "covered", cover: dialog ?? blanket });
    } else if (found.cover) {
      const { el } = found.cover;
      found.cover =
        itemAround(el, scene, (around) => around.role === "dialog" && !isWithin(item.el, around.el)) ??
        itemAround(el, scene, (around) => around.control && !isWithin(item.el, around.el)) ??
        found.cover;
    }
  }
}

/**
 * What is scrolled out of sight in a pane that is itself covered, as a router's previous page is, cannot be scrolled to.
 * @param {Map<Item, Reach>} reaches
 */
export function spreadCoveredPanes(reaches) {
  /** @type {Map<Element | null, Item | undefined>} */
  const covered = new Map();
  for (const [item, found] of reaches) {
    if (found.reach === "off screen" && covered.has(item.area.scroller))
      Object.assign(found, { reach: "covered", cover: covered.get(item.area.scroller) });
    if (found.reach === "covered" && item.inner.scroller === item.el) covered.set(item.el, found.cover);
  }
}

/** The boxes of what lies over a frame, found by sampling it. @param {Item} frame @param {Scene} scene */
export function coversOf(frame, scene) {
  const shown = overlap(frame.box, frame.area.shown),
    covers = new Set(scene.blocked),
    steps = 6;
  for (let i = 0; i < steps * steps && !isEmpty(shown); i++) {
    const x = shown.left + 1 + ((shown.right - shown.left - 2) * (i % steps)) / (steps - 1);
    const y = shown.top + 1 + ((shown.bottom - shown.top - 2) * Math.floor(i / steps)) / (steps - 1);
    const cover = itemAround(elementAt(scene.doc, x, y), scene, () => true);
    if (cover && !isWithin(frame.el, cover.el)) covers.add(isBlanket(cover, scene) ? shown : cover.box);
  }
  return [...covers];
}
