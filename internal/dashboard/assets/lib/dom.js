// The only way that pages make elements. Strings become text nodes, never markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** @param {Child[]} children */
function nodes(children) {
  return children.flat(2).flatMap((child) => (child instanceof Node ? [child] : child || child === 0 ? [new Text(String(child))] : []));
}

/**
 * Makes an element. A function listens for the event of that name; "--x" is a CSS variable.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes a string is the class
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes || undefined } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

/**
 * Replaces what an element holds. The keyboard's focus stays with the link or data-key that had it.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const keyOf = (/** @type {Element} */ element) => element.getAttribute("data-key") ?? element.getAttribute("href");
  const focused = document.activeElement;
  const key = focused && parent.contains(focused) && keyOf(focused);
  const content = new DocumentFragment();
  for (const node of nodes(children)) content.append(node);
  parent.replaceChildren(content);
  if (key)
    all(parent, "a, [data-key]")
      .find((element) => keyOf(element) === key)
      ?.focus({ preventScroll: true });
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * Wraps a drawing function so that it is skipped while its value stays the same.
 * @template T
 * @param {(value: T) => void} draw
 * @returns {(value: T) => void}
 */
export function whenChanged(draw) {
  let drawn = "";
  return (value) => {
    const now = JSON.stringify(value);
    if (now !== drawn) draw(value);
    drawn = now;
  };
}
