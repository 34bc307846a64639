// Reads a document, and the frames that it may look into, as rows for the Go side.
import { drawnText, givenName, showsWork, stateOf } from "./describe.js";
import { classesOf, focusedIn, refOf, tidy } from "./dom.js";
import { boxAt, isEmpty, moved, overlap, scrollExtent } from "./geometry.js";
import { camouflaged, withoutCut } from "./legible.js";
import { looksOf } from "./looks.js";
import { pending } from "./pending.js";
import { identifyingWords, touchables } from "./press.js";
import { coversOf, hitAt, reachesOf, spreadCoveredPanes, spreadModals, whileSolid } from "./reach.js";
import { visit } from "./tree.js";
import { iconClass, landmarkTags, namedByContent } from "./vocabulary.js";
import { copied, departure } from "./watch.js";

/** @typedef {import('./geometry.js').Box} Box */
/** @typedef {import('./tree.js').Item} Item */
/** @typedef {import('./reach.js').Reach} Reach */
/** @typedef {import('./reach.js').Scene} Scene */

/**
 * Where a frame lies: its origin in tap coordinates, then in its own coordinates the part that shows and what covers it.
 * @typedef {{x: number, y: number, shown: Box, blocked: Box[]}} Placement
 */
/** @typedef {{maxElements: number, maxDepth: number, placement?: Placement}} Request */
/** @typedef {{rows: Record<string, unknown>[], busy: boolean, cut: boolean}} Reading */

const longestControlName = 120;

/** @type {(item: Item) => boolean} */
const isIcon = ({ el, text, children }) =>
  !text.trim() &&
  el.hasAttribute("class") &&
  (el.localName === "i" || (el.localName === "span" && !children.length && iconClass.test(classesOf(el))));

/** The name that an icon component or a sprite gives its picture. @param {Item} item */
function iconName({ el, glyph }) {
  if (glyph) return glyph;
  if (el.localName === "svg") return el.getAttribute("data-icon") ?? el.querySelector(":scope > use")?.getAttribute("href")?.split("#")[1];
  return el.localName.endsWith("-icon") ? (el.getAttribute("name") ?? el.getAttribute("icon")) : undefined;
}

/** @type {(item: Item) => boolean} */
const isCard = ({ el }) => /card(-root)?(\s|$)/i.test(`${el.localName} ${classesOf(el)}`);

/** @type {(item: Item) => boolean} */
const isScroller = (item) => !item.part && item.inner.scroller === item.el;

/** @type {(item: Item) => boolean} */
const matters = (item) =>
  Boolean(
    item.control ||
    item.words ||
    item.role !== "group" ||
    item.id ||
    item.children.length > 1 ||
    isIcon(item) ||
    item.el.localName.endsWith("-icon") ||
    isCard(item) ||
    isScroller(item) ||
    landmarkTags.has(item.el.localName) ||
    item.el.matches("[aria-label], [title], [aria-busy=true]"),
  );

/** @param {Item} item @returns {{name: string, label: string, children: Item[]}} */
function namesOf(item) {
  const { el, role, control, words, children } = item;
  if (item.part) return { name: words, label: "", children };
  const given = givenName(el) || (control && item.glyph) || "";
  if (role === "field" || role === "select" || role === "slider")
    return { name: given, label: "", children: role === "field" ? [] : children };
  let shown = words;
  if (el.localName === "input" && role === "button") {
    const { value, type } = /** @type {HTMLInputElement} */ (el);
    shown = tidy(value) || (type === "submit" || type === "reset" ? type : "");
  } else if (namedByContent.has(role) && item.text.length < 10 * longestControlName) {
    const text = tidy(item.text);
    if (text.length <= longestControlName || !control) shown = text;
  }
  const spoken = given || (control && !shown ? tidy(item.unseen) || pictureName(item, !tidy(item.text)) : "");
  if (control && !shown && !spoken) shown = drawnText(el);
  return {
    name: shown || spoken,
    label: shown && spoken !== shown ? spoken : "",
    children: shown ? withoutEcho(children, shown) : children,
  };
}

/** A glyph names only a control that shows no words. @type {(item: Item, byGlyph: boolean) => string} */
const pictureName = (item, byGlyph) =>
  item.children
    .map((child) => (child.control ? "" : givenName(child.el) || (byGlyph && child.glyph) || pictureName(child, byGlyph)))
    .find(Boolean) ?? "";

/** Leaves out the text that only repeats the name of what holds it. @type {(items: Item[], name: string) => Item[]} */
const withoutEcho = (items, name) =>
  items.flatMap((item) =>
    !item.control && !item.id && (item.role === "group" || item.part) && tidy(item.text) === name
      ? withoutEcho(item.children, name)
      : [item],
  );

/** @type {(box: Box, at: Placement) => number[]} */
const boundsOf = (box, at) => [box.left + at.x, box.top + at.y, box.right + at.x, box.bottom + at.y].map(Math.round);

/** @param {Item} item @param {string} name @param {Reach} found @param {Placement} at @param {Element | null} focused */
function rowOf(item, name, { box, reach, touch }, at, focused) {
  const { el, part } = item,
    bounds = boundsOf(box, at);
  const { value, states, length } = part ? { value: "", length: undefined, states: /** @type {string[]} */ ([]) } : stateOf(item);
  if (el === focused && item.control) states.push("focused");
  if (isScroller(item)) states.push("scrollable");
  const looks = looksOf(item, name);
  return {
    ref: refOf(item.start ?? el),
    bounds,
    reach,
    value,
    length,
    states: [...states, ...looks.states].join(" "),
    struck: looks.struck,
    id: item.id,
    role: item.role !== "group" ? item.role : item.words ? "text" : isIcon(item) ? "image" : "group",
    touch: touch ? [Math.round(touch[0] + at.x), Math.round(touch[1] + at.y)] : undefined,
    ...(part
      ? {}
      : {
          class: [
            el.localName,
            ...tidy(classesOf(el)).split(" "),
            iconName(item)
              ?.replace(/^(icon-)?/, "icon-")
              .replace(/[\s:.]/g, "-"),
          ]
            .filter(Boolean)
            .join("."),
          hint: tidy(
            ["placeholder", "aria-placeholder", "data-placeholder", "title", "data-original-title"]
              .map((name) => el.getAttribute(name))
              .find(Boolean),
          ),
          link:
            el.localName === "a" && typeof (/** @type {HTMLAnchorElement} */ (el).href) === "string"
              ? /** @type {HTMLAnchorElement} */ (el).href
              : "",
          input: item.role === "field" && el.localName === "input" ? /** @type {HTMLInputElement} */ (el).type : "",
        }),
  };
}

/** @param {Item} frame @param {Scene} scene @param {Placement} at @returns {Placement} */
function placementOf(frame, scene, at) {
  const style = getComputedStyle(frame.el);
  const x = frame.box.left + frame.el.clientLeft + parseFloat(style.paddingLeft),
    y = frame.box.top + frame.el.clientTop + parseFloat(style.paddingTop);
  return {
    x: at.x + x,
    y: at.y + y,
    shown: moved(overlap(frame.box, frame.area.shown), -x, -y),
    blocked: coversOf(frame, scene).map((box) => moved(box, -x, -y)),
  };
}

/** @param {Document} doc @param {Placement} at @param {Request} request @param {Reading} reading */
function survey(doc, at, request, reading) {
  const view = /** @type {Window} */ (doc.defaultView),
    scroller = doc.scrollingElement ?? doc.documentElement;
  const viewport = boxAt(0, 0, view.innerWidth, view.innerHeight),
    shown = overlap(viewport, at.shown);
  const page = { shown, extent: scrollExtent(scroller, viewport, getComputedStyle(doc.documentElement).direction === "rtl"), scroller };
  const fixed = { shown, extent: viewport, scroller: null };
  /** @param {Set<Element>} [camouflaged] */
  const walkWithout = (camouflaged) => {
    const walk = { items: new Map(), room: request.maxElements - reading.rows.length, maxDepth: request.maxDepth, cut: false, camouflaged };
    const setting = { flow: page, absolute: page, fixed, layer: null, transparent: false, pointer: false, afloat: false, depth: 0 };
    return { walk, roots: visit(doc.body ?? doc.documentElement, setting, walk) };
  };
  let { walk, roots } = walkWithout();
  // Only the whole page tells what lies behind a text, so the rare one with invisible text is walked again.
  const invisible = camouflaged([...walk.items.values()]);
  if (invisible.size) ({ walk, roots } = walkWithout(invisible));
  reading.cut ||= walk.cut;
  /** @type {Scene} */
  const scene = { doc, viewport, blocked: at.blocked, items: walk.items };
  const reaches = whileSolid(scene, () => reachesOf(roots, matters, scene));
  spreadModals(reaches, scene);
  spreadCoveredPanes(reaches);
  for (const { cover } of [...reaches.values()]) {
    if (cover && (reaches.get(cover)?.reach ?? "hidden") === "hidden") reaches.set(cover, { reach: "", box: cover.box });
  }
  return { roots, scene, reaches };
}

/** @param {Document} doc @param {Placement} at @param {number} parent @param {Request} request @param {Reading} reading */
function readDocument(doc, at, parent, request, reading) {
  const { rows } = reading,
    { roots, scene, reaches } = survey(doc, at, request, reading),
    focused = focusedIn(doc);
  /** @param {Item} item @param {number} parent @param {Element} [around] the control that it is in */
  const write = (item, parent, around) => {
    const found = reaches.get(item),
      { el } = item,
      control = item.control ? el : around;
    if (!found || (found.reach === "hidden" && el.getAttribute("type") !== "file"))
      return item.children.forEach((child) => write(child, parent, control));
    const { name, label, children } = namesOf(item),
      index = rows.length;
    /** @type {Record<string, unknown>} */
    const row = { parent, name, label, ...rowOf(item, name, found, at, focused), cover: found.cover && refOf(found.cover.el) };
    // The whole text stays as a hidden label, by which the element can be touched but not checked.
    const legible = withoutCut(name, item.cut);
    if (legible !== name) Object.assign(row, { name: legible, label: name });
    rows.push(row);
    const hit = found.touch && hitAt.get(found.touch);
    if (hit)
      touchables.set(refOf(item.start ?? el), {
        el,
        hit,
        control: control ?? el,
        words: control || item.words ? identifyingWords(el) : "",
      });
    reading.busy ||= !item.part && !isEmpty(overlap(item.box, item.area.shown)) && showsWork(item);
    children.forEach((child) => write(child, index, control));
    if (el.localName === "select") {
      for (const option of /** @type {HTMLSelectElement} */ (el).options) {
        const states = [option.selected && "selected", option.disabled && "disabled"].filter(Boolean).join(" ");
        const name = tidy(option.label);
        if (!option.hidden)
          rows.push({
            parent: index,
            role: "option",
            name,
            value: option.value === name ? "" : option.value,
            states,
            reach: "hidden",
            bounds: row.bounds,
          });
      }
    } else if (el.localName === "iframe" || el.localName === "frame") {
      const inner = /** @type {HTMLIFrameElement} */ (el).contentDocument,
        placement = placementOf(item, scene, at);
      if (inner?.documentElement) readDocument(inner, placement, index, request, reading);
      else row.frame = placement;
    }
  };
  roots.forEach((root) => write(root, parent));
}

/** @param {Request} request */
export function observe(request) {
  const { offsetLeft, offsetTop, width, height } = /** @type {VisualViewport} */ (visualViewport);
  const at = request.placement ?? { x: -offsetLeft, y: -offsetTop, shown: boxAt(offsetLeft, offsetTop, width, height), blocked: [] };
  const now = performance.now(),
    leavingFor = 1000,
    loadingFor = 5000;
  /** @type {Reading} */
  const reading = {
    rows: [],
    busy: now - departure.since < leavingFor || (document.readyState !== "complete" && now < loadingFor),
    cut: false,
  };
  touchables.clear();
  if (document.documentElement) readDocument(document, at, -1, request, reading);
  for (const row of reading.rows) for (const key in row) if (row[key] === "") row[key] = undefined;
  const { toNewTab } = departure;
  departure.toNewTab = false;
  const { text } = copied;
  copied.text = undefined;
  return {
    ...reading,
    ...pending(),
    toNewTab,
    copied: text,
    url: location.href,
    title: document.title,
    width: Math.round(width),
    height: Math.round(height),
    parsing: document.readyState === "loading",
    scrolls: (document.scrollingElement?.scrollHeight ?? 0) > height + 1,
  };
}

/** Reads a few controls in a blank page. The script is then compiled, and the first read of the next page takes less than half the time. */
export function warmUp() {
  document.body.innerHTML = "<h1>a</h1><ul><li><label><input type=checkbox> b</label><a href=#>c</a><button>d</button></ul><input>";
  try {
    observe({ maxElements: 100, maxDepth: 10 });
  } finally {
    document.body.replaceChildren();
  }
}
