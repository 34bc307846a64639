// The document as it is drawn: through shadow roots and slots. Elements of
// other frames have other prototypes, so nothing here uses instanceof.

/** @type {WeakMap<Node, ShadowRoot>} */
const closedRoots = new WeakMap();

/** A closed shadow root can be had only at the moment that it is attached. */
export function watchShadowRoots() {
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, args) {
      const root = Reflect.apply(attach, host, args);
      if (root.mode === "closed") closedRoots.set(host, root);
      return root;
    },
  });
}

/** @type {(el: Element | null) => ShadowRoot | undefined} */
const shadowOf = (el) => (el ? (el.shadowRoot ?? closedRoots.get(el)) : undefined);

/** @param {Element} el */
function slotOf(el) {
  const closed = el.parentNode && closedRoots.get(el.parentNode);
  return closed ? [...closed.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(el)) : el.assignedSlot;
}

/** @type {(el: Element) => Element | null} */
export const parentOf = (el) => slotOf(el) ?? el.parentElement ?? /** @type {ShadowRoot | null} */ (el.parentNode)?.host ?? null;

// Components that imitate slots replace childNodes on their elements, to hide what they are made of.
const childNodesOf = /** @type {() => NodeList} */ (Object.getOwnPropertyDescriptor(Node.prototype, "childNodes")?.get);

/** @param {Element} el @returns {Iterable<Node>} */
export function childrenOf(el) {
  if (el.localName === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (el).assignedNodes();
    if (assigned.length) return assigned;
  }
  if (el.localName === "details" && !el.hasAttribute("open")) return el.querySelectorAll(":scope > summary");
  return childNodesOf.call(shadowOf(el) ?? el);
}

/** @param {Element | null} inner @param {Element} outer */
export function isWithin(inner, outer) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** @param {Document} doc @param {number} x @param {number} y */
export function elementAt(doc, x, y) {
  let hit = doc.elementFromPoint(x, y);
  for (let root; (root = shadowOf(hit));) {
    const inner = root.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** @param {Document} doc */
export function focusedIn(doc) {
  let el = doc.activeElement;
  for (let inner; (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/** @type {(el: Element) => HTMLLabelElement[]} */
export const labelsOf = (el) => Array.from(/** @type {HTMLInputElement} */ (el).labels ?? []);

/** @type {(el: Element) => string} */
export const classesOf = (el) => el.getAttribute("class") ?? "";

/** @type {(text: string | null | undefined) => string} */
export const tidy = (text) =>
  text
    ? text
        .replace(/[\u00ad\u200b\ue000-\uf8ff]/g, "")
        .replace(/\s+/g, " ")
        .trim()
    : "";

// A ref starts with a number for its document, so that none survives a navigation.
const firstRef = Math.floor(Math.random() * 2 ** 20) * 2 ** 30;
let lastRef = firstRef;
/** @type {WeakMap<Node, number>} */
const refs = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const referred = new Map();
const forgetRef = new FinalizationRegistry((/** @type {number} */ ref) => referred.delete(ref));

/** @param {Node} el an element, or the text that a line starts with */
export function refOf(el) {
  let ref = refs.get(el);
  if (!ref) {
    refs.set(el, (ref = ++lastRef));
    referred.set(ref, new WeakRef(el));
    forgetRef.register(el, ref);
  }
  return ref;
}

export class Gone extends Error {}

/** @param {number} ref */
export function nodeOf(ref) {
  const node = referred.get(ref)?.deref();
  if (!node?.isConnected) throw new Gone();
  return node;
}

/** @param {number} ref */
export function elementOf(ref) {
  const node = nodeOf(ref);
  return /** @type {HTMLElement} */ (node.nodeType === Node.TEXT_NODE ? parentOf(/** @type {Element} */ (node)) : node);
}
