// What one element is, what it is called and what state it is in.
import { classesOf, labelsOf, tidy } from "./dom.js";
import {
  ariaRoles,
  checkableRoles,
  dialogClass,
  disabledClass,
  inputRoles,
  selectedClass,
  spinnerClass,
  switchClass,
  tagRoles,
  testIdAttributes,
  toastClass,
} from "./vocabulary.js";

/** @typedef {import('./tree.js').Item} Item */

/** @param {Element} el @param {boolean} floats it lies over the page's flow */
export function roleOf(el, floats) {
  const tag = el.localName,
    stated = el.getAttribute("role")?.trim().split(" ")[0] ?? "";
  if (tag === "input") {
    const role = inputRoles.get(/** @type {HTMLInputElement} */ (el).type) ?? "field";
    if (role === "field" && stated === "combobox" && el.hasAttribute("readonly")) return "select";
    const styledAsSwitch =
      stated === "switch" || el.hasAttribute("switch") || switchClass.test(classesOf(el) + classesOf(el.parentElement ?? el));
    return role === "checkbox" && styledAsSwitch ? "switch" : role;
  }
  if (tag === "textarea" || isEditor(el)) return "field";
  // This is how a drop-down shows its choice.
  if (stated === "textbox" && (el.ariaReadOnly === "true" || el.parentElement?.role === "combobox")) return "group";
  const role = ariaRoles.get(stated) ?? tagRoles.get(tag);
  if (role) return role;
  if (tag === "a" && el.hasAttribute("href")) return "link";
  const classes = classesOf(el);
  if (toastClass.test(classes) || (floats && (stated === "status" || stated === "alert"))) return "toast";
  if (floats && dialogClass.test(`${tag} ${classes}`)) return "dialog";
  if (hiddenBoxIn(el)) return switchClass.test(tag + classes) ? "switch" : "checkbox";
  if (spinnerClass.test(classes) && spins(el)) return "progress";
  return "group";
}

/** A web component or a drawn switch may keep its state in a tick box that it never shows. @param {Element} el */
function hiddenBoxIn(el) {
  const wraps = el.localName.includes("-") || (el.localName !== "label" && switchClass.test(classesOf(el)));
  const box = wraps ? /** @type {HTMLInputElement | null} */ (el.querySelector(":scope > input[type=checkbox]")) : null;
  return box && (getComputedStyle(box).display === "none" || (box.offsetWidth <= 1 && !labelsOf(box).length)) ? box : null;
}

/** @type {(el: Element) => boolean} */
export const isEditor = (el) => el.hasAttribute("contenteditable") && /** @type {HTMLElement} */ (el).isContentEditable;

/** @type {(el: Element) => boolean} */
const spins = (el) =>
  el
    .getAnimations({ subtree: true })
    .some((animation) => animation.playState === "running" && animation.effect?.getTiming().iterations === Infinity);

/** @type {(item: Item) => boolean} */
export const showsWork = ({ el, role }) =>
  el.getAttribute("aria-busy") === "true" ||
  (role === "progress" &&
    !el.hasAttribute("value") &&
    !el.hasAttribute("aria-valuenow") &&
    (el.localName === "progress" || (el.localName !== "meter" && spins(el))));

/** The words of a label, without those of a control inside it. @param {Node} node @returns {string} */
function wordsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  const el = /** @type {Element} */ (node);
  if (el.matches("select, textarea, script, style, [aria-hidden=true]")) return "";
  const words = el.getAttribute("alt") ?? [...el.childNodes].filter(isLaidOut).map(wordsOf).join("");
  return getComputedStyle(el).display === "inline" ? words : ` ${words} `;
}

/** @type {(node: Node) => boolean} */
const isLaidOut = (node) => node.nodeType !== Node.ELEMENT_NODE || getComputedStyle(/** @type {Element} */ (node)).display !== "none";

/** The name that the page gives el, as opposed to the text inside it. @param {Element} el */
export function givenName(el) {
  const root = /** @type {Document} */ (el.getRootNode());
  const namers =
    el
      .getAttribute("aria-labelledby")
      ?.split(/\s+/)
      .flatMap((id) => root.getElementById(id) ?? [])
      .filter((namer) => el.role !== "combobox" || !el.contains(namer)) ?? [];
  return (
    tidy(namers.map(wordsOf).join(" ")) ||
    tidy(el.getAttribute("aria-label")) ||
    tidy(labelsOf(el).map(wordsOf).join(" ")) ||
    tidy(el.getAttribute("alt")) ||
    (el.localName === "svg" ? tidy(el.querySelector(":scope > title")?.textContent) : "")
  );
}

/** The text that a style sheet draws in el, such as the cross of a close button. @param {Element} el */
export const drawnText = (el) =>
  tidy(["::before", "::after"].map((part) => /^"([^"]*)"/.exec(getComputedStyle(el, part).content)?.[1] ?? "").join(""));

/** A form's error that a style sheet draws from an attribute. Asking every element for what it draws would double a read's cost. @param {Element} el */
export function drawnError(el) {
  if (
    !el.hasAttributes() ||
    !el.getAttributeNames().some((name) => name.includes("error") && !name.startsWith("aria-") && name !== "onerror")
  )
    return "";
  const { content, display, opacity, visibility } = getComputedStyle(el, "::after");
  return display === "none" || opacity === "0" || visibility !== "visible" ? "" : tidy(/^"(.*)"$/.exec(content)?.[1]);
}

/** @param {Element} el */
export function idOf(el) {
  for (const name of testIdAttributes) {
    const id = el.getAttribute(name);
    if (id) return id;
  }
  return el.getAttribute("id") || (el.matches("input, select, textarea") && el.getAttribute("name")) || "";
}

// A "show password" button changes a field's type, not what it holds.
/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {HTMLInputElement} el */
const isMasked = (el) => el.type === "password" || !["", "none"].includes(getComputedStyle(el).getPropertyValue("-webkit-text-security"));

/** @param {HTMLInputElement} el */
function isSecure(el) {
  if (isMasked(el)) passwordFields.add(el);
  return passwordFields.has(el);
}

/** @param {Item} item */
function contentOf({ el, role, text }) {
  if (el.localName === "select")
    return [.../** @type {HTMLSelectElement} */ (el).selectedOptions].map((option) => tidy(option.label)).join(", ");
  const input = /** @type {HTMLInputElement} */ (el);
  if (input.files) return [...input.files].map((file) => file.name).join(", ");
  const stated = el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow");
  if (role === "progress") return stated ?? el.getAttribute("value") ?? "";
  if (el.matches("input, textarea")) return role === "field" || role === "slider" || role === "select" ? input.value : "";
  if (role === "field") return stated ?? input.innerText.trim();
  return stated ?? (role === "select" ? tidy(text) : "");
}

/** @type {(el: Element) => boolean} */
export const isDisabled = (el) =>
  el.matches(":disabled, [disabled]:not([disabled=false])") ||
  Boolean(el.closest("[aria-disabled=true]")) ||
  disabledClass.test(classesOf(el));

/** @param {Item} item @returns {{value: string, states: string[], length?: number}} */
export function stateOf(item) {
  const { el, role, control } = item,
    input = /** @type {HTMLInputElement} */ (el);
  const states = [];
  let value = control || role === "progress" ? contentOf(item) : "";
  let length;
  if (role === "field" && isSecure(input)) {
    length = value.length;
    states.push("secure");
    if (!isMasked(input)) states.push("revealed");
    if (value) states.push("filled");
    value = "";
  }
  const ticked = role === "group" ? null : (el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed"));
  if (checkableRoles.has(role) || ticked !== null) {
    states.push("checkable");
    if ((el.localName === "input" && role !== "radio" && input.indeterminate) || ticked === "mixed") states.push("mixed");
    else if (el.localName === "input" ? input.checked : ticked === "true" || hiddenBoxIn(el)?.checked) states.push("checked");
  }
  if (!control && el.localName.includes("-") && el.matches("[disabled]:not([disabled=false])")) states.push("disabled");
  if (control) {
    states.push("clickable");
    if (isDisabled(el)) states.push("disabled");
  }
  const expanded = el.localName === "summary" ? String(el.parentElement?.hasAttribute("open")) : el.getAttribute("aria-expanded");
  if (expanded !== null) states.push(expanded === "true" ? "expanded" : "collapsed");
  if (isSelected(item)) states.push("selected");
  return { value, states, length };
}

/** @param {Item} item */
function isSelected({ el, role, control }) {
  const stated = el.getAttribute("aria-selected") ?? el.getAttribute("aria-current");
  if (stated !== null) return stated !== "false";
  if (role === "field" || (!control && role !== "row")) return false;
  const component = el.localName.includes("-") ? el : /** @type {ShadowRoot} */ (el.getRootNode()).host;
  if (component?.matches("[selected]:not([selected=false]), [active]:not([active=false])")) return true;
  return selectedClass.test(classesOf(el)) || (el.parentElement?.localName === "li" && selectedClass.test(classesOf(el.parentElement)));
}
