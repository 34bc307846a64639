// The hit test at the moment of a press. A page may move or recycle its rows between
// a read and the touch, or as the pointer arrives; such a press never reaches the page.
import { elementAt, isWithin, labelsOf, parentOf } from "./dom.js";
import { holds, isEmpty } from "./geometry.js";
import { sleep } from "./pending.js";
import { CLICKS, listens } from "./watch.js";

/**
 * What the last read knew of something that can be touched.
 * @typedef {object} Touchable
 * @property {Element} el
 * @property {Element} control the control that it is part of, or el
 * @property {Element} hit what lay at its touch point
 * @property {string} words
 */
/** @typedef {'' | 'covered' | 'moved' | 'reworded'} Miss */

/** @type {Map<number, Touchable>} */
export const touchables = new Map();

const interactive = "a[href], button, input, select, textarea, [role=button], [role=link]";
const pressStarts = ["pointerdown", "touchstart", "mousedown"];
const pressEvents = [...pressStarts, "pointerup", "touchend", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];

/** @param {Element | null} el @param {(el: Element) => boolean} wanted */
function closestWhere(el, wanted) {
  while (el && !wanted(el)) el = parentOf(el);
  return el;
}

/** Its own text, and the first text beside it, which tells one row's "Delete" from the next. @param {Element} el */
export function identifyingWords(el) {
  const levels = 4,
    longest = 200,
    own = (el.textContent ?? "").slice(0, longest);
  let outer = parentOf(el);
  for (let level = 0; outer && outer.localName !== "body" && level < levels; level++, outer = parentOf(outer)) {
    const texts = el.ownerDocument.createTreeWalker(outer, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) if (text.nodeValue?.trim() && !el.contains(text)) return `${own}\n${text.nodeValue}`;
  }
  return own;
}

/** Text that changes under the pointer or by itself, such as "Following" or a countdown, stops only the first press. @type {WeakSet<Element>} */
const reworded = new WeakSet();

/** @param {Touchable} target @param {Element | null} hit @returns {Miss} */
function missOf({ el, control, hit: expected, words }, hit) {
  if (!hit) return "moved";
  // A page that has drawn itself again has a new node for the same thing.
  if (!el.isConnected)
    return closestWhere(hit, (twin) => twin.localName === el.localName && identifyingWords(twin) === words) ? "" : "moved";
  const taker = closestWhere(hit, (around) => around.matches(interactive));
  const takenByAnother = taker && !isWithin(el, taker) && !isWithin(expected, taker);
  const inside =
    isWithin(hit, control) || labelsOf(el).some((label) => isWithin(hit, label)) || (!isWithin(el, expected) && isWithin(hit, expected));
  if (hit !== expected && (!inside || takenByAnother)) return "covered";
  if (!words || reworded.has(el) || identifyingWords(el) === words) return "";
  reworded.add(el);
  return "reworded";
}

/** @param {Element} el @param {MouseEvent} at */
function hasMovedFrom(el, at) {
  const box = el.getBoundingClientRect();
  return !isEmpty(box) && !holds(box, at.clientX, at.clientY);
}

/**
 * A browser moves a finger's tap to a button or link a few pixels away, such as one in a bar beside the target.
 * @param {Touchable} target @param {MouseEvent} touch @param {MouseEvent} tap
 */
function wasSnapped({ el, hit }, touch, tap) {
  const taker = closestWhere(/** @type {Element} */ (tap.composedPath()[0]), (around) => around.matches(interactive));
  return Boolean(taker && !isWithin(el, taker) && !isWithin(hit, taker) && !isWithin(taker, el) && hasMovedFrom(taker, touch));
}

/** @type {{miss: Miss, stop: () => void} | undefined} */
let press;

/** Watches the next press, which is meant for ref. @param {number} ref */
export function expectPress(ref) {
  press?.stop();
  const target = touchables.get(ref),
    view = target?.el.ownerDocument.defaultView;
  if (!target || !view) return void (press = undefined);
  const { control } = target;
  /** @type {MouseEvent | undefined} where the press began, if that was on the control itself */
  let start;
  let begun = false,
    clicked = false,
    leftField = false;
  /** @param {Event} event */
  const hear = (event) => {
    if (!event.isTrusted) return;
    const mouse = /** @type {MouseEvent} */ (event),
      at = /** @type {TouchEvent} */ (event).touches?.[0] ?? mouse;
    if (!begun && pressStarts.includes(event.type)) {
      begun = true;
      watched.miss = missOf(target, elementAt(view.document, at.clientX, at.clientY));
      if (!hasMovedFrom(control, mouse)) start = mouse;
    } else if (event.type === "mousedown" && start && !watched.miss && wasSnapped(target, start, mouse)) {
      watched.miss = "covered";
      setTimeout(() => control.scrollIntoView({ block: "center", behavior: "instant" }));
    } else if (event.type === "click" && start && !clicked && !watched.miss) {
      clicked = true;
      // A message that a field shows on losing the focus can push the button away between the press and the release.
      const needsClick = leftField || listens(control, CLICKS) || control.matches("a[href], input, summary");
      if (needsClick && hasMovedFrom(control, start) && !event.composedPath().includes(control)) watched.miss = "moved";
    }
    if (watched.miss) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  const hearBlur = () => {
    leftField ||= Boolean(start && !hasMovedFrom(control, start));
  };
  const listening = new AbortController(),
    options = { capture: true, passive: false, signal: listening.signal };
  for (const kind of pressEvents) view.addEventListener(kind, hear, options);
  for (const kind of ["change", "blur"]) view.addEventListener(kind, hearBlur, options);
  const watched = (press = { miss: /** @type {Miss} */ (""), stop: () => listening.abort() });
}

/** Stops watching, and tells why the press was held back, if it was. */
export async function pressMiss() {
  const watched = press,
    lateClick = 100; // a finger's click comes a moment after it has lifted
  if (watched?.miss) await sleep(lateClick);
  watched?.stop();
  return watched?.miss ?? "";
}
