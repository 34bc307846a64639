// Prepares fields for the keyboard, and sets the controls that take no keys.
import { isEditor } from "./describe.js";
import { elementOf, focusedIn, parentOf, tidy } from "./dom.js";
import { KEYS, listens } from "./watch.js";

const pickerTypes = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);

/** @param {Element} el */
function hearsKeys(el) {
  for (let outer = /** @type {Element | null} */ (el); outer; outer = parentOf(outer)) if (listens(outer, KEYS)) return true;
  return listens(el.ownerDocument, KEYS) || listens(el.ownerDocument.defaultView, KEYS);
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** A date or time as people write it, in the form that an input of this type takes. @param {string} type @param {string} text */
function pickerValue(type, text) {
  const pad = (/** @type {number | string} */ number) => String(number).padStart(2, "0");
  const clock = /(\d{1,2}):(\d\d)(:\d\d)?\s*([ap])?/i.exec(text);
  const time = clock && `${pad(clock[4] ? (+clock[1] % 12) + (/p/i.test(clock[4]) ? 12 : 0) : clock[1])}:${clock[2]}${clock[3] ?? ""}`;
  if (type === "time") return time ?? text;
  let day = /^\d{4}-\d\d(-\d\d)?/.exec(text)?.[0];
  const numbers = /^(\d{1,2})[./-](\d{1,2})[./-](\d{4})/.exec(text);
  if (numbers) {
    const monthFirst = new Intl.DateTimeFormat(navigator.language).formatToParts(0)[0].type === "month";
    day = `${numbers[3]}-${pad(numbers[monthFirst ? 1 : 2])}-${pad(numbers[monthFirst ? 2 : 1])}`;
  } else if (!day && /[a-z]{3}.*\d{4}/i.test(text)) {
    const date = new Date(text.replace(/(\d)(st|nd|rd|th)\b/, "$1"));
    day = `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
  }
  if (!day) return text;
  return type === "date" ? day : type === "month" ? day.slice(0, 7) : type === "datetime-local" ? `${day}T${time ?? "00:00"}` : text;
}

/** @param {HTMLInputElement} input @param {string} text */
function setPicker(input, text) {
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  trial.value = pickerValue(input.type, text);
  const refused =
    input.type === "range" ? +trial.value !== parseFloat(text) : input.type === "color" ? trial.value !== text.toLowerCase() : !trial.value;
  if (text && refused) throw new RangeError(`it is a ${input.type} input, and does not take that value`);
  // Frameworks shadow "value" on the element to notice writes of their own; a user's edit goes past that.
  Reflect.set(Object.getPrototypeOf(input), "value", trial.value, input);
  announceChange(input);
}

/**
 * Focuses a field and selects its content, or sets it at once if it takes no keys.
 * @param {{ref: number, text: string, keep: boolean}} request keep leaves the content as it is
 */
export function prepareField({ ref, text, keep }) {
  const outer = elementOf(ref);
  const el = /** @type {HTMLInputElement} */ (
    outer.matches("input, textarea") || isEditor(outer) ? outer : (outer.querySelector("input, textarea") ?? outer)
  );
  el.focus();
  if (el.readOnly) throw new RangeError("it is read-only");
  if (!keep && el.localName === "input" && pickerTypes.has(el.type)) {
    setPicker(el, text);
    return { done: true };
  }
  if (focusedIn(el.ownerDocument) !== el) return { unfocused: true };
  const native = el.matches("input, textarea");
  if (!keep && native) el.select();
  else if (!keep) el.ownerDocument.getSelection()?.selectAllChildren(el);
  return {
    filled: Boolean(native ? el.value || el.validity.badInput : el.textContent),
    keys: hearsKeys(el) || (el.maxLength > 0 && el.maxLength < text.length),
  };
}

/** @param {{ref: number, option: string}} request */
export function choose({ ref, option }) {
  const el = elementOf(ref);
  if (el.matches("input[type=range]")) return (setPicker(/** @type {HTMLInputElement} */ (el), String(rangeOf(el, option).wanted)), true);
  if (el.localName !== "select") return false;
  const select = /** @type {HTMLSelectElement} */ (el),
    options = [...select.options].filter((one) => !one.hidden),
    wanted = tidy(option);
  const chosen =
    options.find((one) => tidy(one.label) === wanted) ??
    options.find((one) => tidy(one.label).toLowerCase() === wanted.toLowerCase()) ??
    options.find((one) => one.value === option);
  const quoted = 10;
  if (!chosen)
    throw new RangeError(
      `it has no such option, only ${options
        .slice(0, quoted)
        .map((one) => JSON.stringify(tidy(one.label)))
        .join(", ")}${options.length > quoted ? "…" : ""}`,
    );
  if (chosen.matches(":disabled")) throw new RangeError("that option is disabled");
  select.focus();
  if (chosen.selected) return true;
  chosen.selected = true;
  announceChange(select);
  return true;
}

/** Unlike navigator.clipboard, this needs neither a permission nor HTTPS. @param {string} text */
export function copy(text) {
  addEventListener(
    "copy",
    (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { once: true, capture: true },
  );
  if (!document.execCommand("copy")) throw new RangeError("the browser refused to copy");
}

/** A slider's ends, and the value that an option asks for: a number, or a share of the range. @param {Element} el @param {string} option */
function rangeOf(el, option) {
  const [min, max] = ["min", "max"].map((end, i) => Number(el.getAttribute(end) ?? el.getAttribute(`aria-value${end}`) ?? 100 * i));
  const number = parseFloat(option.replace(/[^\d.-]/g, ""));
  if (Number.isNaN(number)) throw new RangeError("a slider takes a number or a percentage");
  return { min, max, wanted: option.trim().endsWith("%") && max !== 100 ? min + ((max - min) * number) / 100 : number };
}

/**
 * Where to take hold of a slider that the page draws itself, and where to let go, as distances from its middle.
 * @param {{ref: number, option: string}} request
 */
export function sliderPath({ ref, option }) {
  const el = elementOf(ref),
    own = el.getBoundingClientRect(),
    { min, max, wanted } = rangeOf(el, option);
  if (wanted < min || wanted > max) throw new RangeError(`it goes from ${min} to ${max}`);
  /** @type {Element} */
  let track = el;
  for (let outer = parentOf(el); outer && track.getBoundingClientRect().width < 3 * own.height; outer = parentOf(outer)) track = outer;
  // A knob may sit in the filled part of the track, which ends where it is.
  const outer = parentOf(track);
  if (track !== el && outer && Math.abs(track.getBoundingClientRect().right - (own.left + own.right) / 2) < own.width / 2) track = outer;
  const { left, width } = track.getBoundingClientRect(),
    middle = (own.left + own.right) / 2;
  /** @param {number} value */
  const at = (value) => Math.round(left + (width * (value - min)) / (max - min) - middle);
  return [track === el ? at(Number(el.getAttribute("aria-valuenow") ?? min)) : 0, at(wanted)];
}
