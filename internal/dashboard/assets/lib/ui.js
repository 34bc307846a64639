// The parts that pages are made of.
import { Refusal } from "./api.js";
import { all, h } from "./dom.js";
import { ago, capital, worstFirst } from "./format.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { Name } from "./icons.js" */

/**
 * @param {Child} title
 * @param {Child} lead
 * @param {Child[]} actions
 */
export const header = (title, lead, ...actions) =>
  h("header", "head", h("div", {}, h("h1", {}, title), lead && h("p", "quiet", lead)), h("div", "row", ...actions));

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const card = (title, ...content) => h("section", "card pad", h("h2", {}, title), ...content);

/**
 * What a page shows in place of an empty list: why, and what to do.
 * @param {Name} picture
 * @param {string} title
 * @param {Child} advice
 * @param {Child[]} actions
 */
export const empty = (picture, title, advice, ...actions) =>
  h("div", "card empty", icon(picture), h("h2", {}, title), h("p", "quiet", advice), h("div", "row", ...actions));

/** @param {string} text */
export const code = (text) => h("code", {}, text);

/**
 * Text in which `this` is code, as in the command line's hints.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? code(part) : part));

/** @param {Wire.State} state */
export const mark = (state) => h("span", { class: `mark ${state}`, role: "img", "aria-label": state, title: state }, icon(state));

/**
 * @param {string} text
 * @param {string} [tone] a state whose colour it takes
 */
export const pill = (text, tone = text) => h("span", `pill ${tone}`, text);

/** @param {string} time */
export const when = (time) => h("time", { datetime: time, title: new Date(time).toLocaleString() }, ago(time));

setInterval(() => all(document, "time").forEach((time) => (time.textContent = ago(time.getAttribute("datetime") ?? ""))), 30_000);

/** @param {Wire.Counts} counts */
export const shares = (counts) =>
  h(
    "span",
    "shares",
    worstFirst.map((state) => !!counts[state] && h("i", { class: state, "--share": counts[state] })),
  );

/**
 * @param {string} label
 * @param {string | number} value
 * @param {string} note
 */
export const figure = (label, value, note) =>
  h("div", "card pad figure", h("span", "quiet", label), h("b", {}, value), h("span", "quiet small", note));

/**
 * A table. A heading that starts with ">" is that of a column of numbers.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const align = (/** @type {number} */ i) => (headings[i].startsWith(">") ? "number" : "");
  return h(
    "div",
    "table",
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading, i) => h("th", align(i), heading.replace(">", ""))),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell, i) => h("td", align(i), cell)),
          ),
        ),
      ),
    ),
  );
}

/**
 * A table whose rows fold into lines on a narrow screen.
 * @param {string[]} headings
 * @param {import("../lib/dom.js").Child[][]} rows
 */
export function foldingTable(headings, rows) {
  const made = table(headings, rows);
  made.classList.add("folds");
  all(made, "td").forEach((cell, i) => (cell.dataset.heading = headings[i % headings.length].replace(">", "")));
  return made;
}

/**
 * The link that a click anywhere in its row follows, and that j and k stop at.
 * @param {string} href
 * @param {Child[]} content
 */
export const rowLink = (href, ...content) => h("a", { href, class: "row-link", "data-item": true }, ...content);

/**
 * @param {string} tone
 * @param {string} message
 * @param {string} [hint]
 */
export const note = (tone, message, hint) =>
  h("div", `note ${tone}`, h("p", "lines", prose(message)), hint && h("p", "quiet", prose(hint)));

/** @param {unknown} error */
export const problem = (error) =>
  note("failed", error instanceof Error ? error.message : String(error), error instanceof Refusal ? error.hint : "");

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string | HTMLElement} what */
export function toast(what) {
  const shown = typeof what === "string" ? note("passed", what) : what;
  toasts.replaceChildren(shown);
  setTimeout(() => shown.remove(), typeof what === "string" ? 4000 : 12_000);
}

/**
 * Does a control's work once at a time, and shows why it failed.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 * @param {(problem: HTMLElement) => void} [tell]
 */
export async function attempt(control, work, tell = toast) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    tell(problem(error));
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {Child} label
 * @param {() => unknown} work
 * @param {Attributes | string} [attributes]
 */
export function button(label, work, attributes = {}) {
  const made = h("button", attributes, label);
  made.type = "button";
  made.dataset.key ??= made.textContent ?? "";
  made.addEventListener("click", () => attempt(made, work));
  return made;
}

/** @param {Child[]} label */
export const submit = (...label) => h("button", { type: "submit", class: "primary" }, ...label);

/**
 * A form that shows its own failure.
 * @param {string} className
 * @param {(values: Record<string, string>) => unknown} work
 * @param {Child[]} content
 */
export function form(className, work, ...content) {
  const failure = h("div", { role: "alert", class: "failure" });
  const made = h("form", className, ...content, failure);
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    failure.replaceChildren();
    const values = Object.fromEntries([...new FormData(made)].map(([name, value]) => [name, String(value)]));
    attempt(
      made,
      () => work(values),
      (shown) => failure.append(shown),
    );
  });
  return made;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", "field", h("span", {}, label), control);

/**
 * @param {string} name
 * @param {Attributes} [attributes]
 */
export const input = (name, attributes) => h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

/**
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 */
export const select = (name, options, chosen) =>
  h(
    "select",
    { name },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * A field that hides the rows of a list which lack its text. "/" focuses it.
 * @param {string} label
 * @param {HTMLElement} list
 * @param {string} [rows]
 */
export function filter(label, list, rows = "tbody tr") {
  const box = input("filter", { type: "search", placeholder: label, "aria-label": label });
  const apply = () =>
    all(list, rows).forEach((row) => (row.hidden = !row.textContent?.toLowerCase().includes(box.value.trim().toLowerCase())));
  box.addEventListener("input", apply);
  new MutationObserver(apply).observe(list, { childList: true });
  return box;
}

/**
 * Opens a modal dialog, which is gone once closed.
 * @param {string} title
 * @param {(close: () => void) => Child} content
 */
export function dialog(title, content) {
  const made = h("dialog", { "aria-label": title });
  made.addEventListener("close", () => made.remove());
  made.append(
    h(
      "div",
      "stack",
      h("h2", {}, title),
      content(() => made.close()),
    ),
  );
  document.body.appendChild(made).showModal();
}

/**
 * Asks before doing what cannot be undone, or for the values that it needs.
 * @param {string} title
 * @param {Child} content
 * @param {string} verb
 * @param {(values: Record<string, string>) => unknown} work
 */
export function ask(title, content, verb, work) {
  dialog(title, (close) =>
    form(
      "stack",
      async (values) => {
        await work(values);
        close();
      },
      content,
      h("div", "row end", button("Cancel", close), submit(verb)),
    ),
  );
}

/**
 * A phone or browser, as the device wall shows it.
 * @param {Wire.Device & {key?: string, agentName?: string, battery?: number, picture?: Child}} device
 * @param {Child} holder who has it, if anybody
 * @param {Child[]} actions
 */
export function deviceCard(device, holder, ...actions) {
  const system = { android: "Android", ios: "iOS" }[device.platform] ?? capital(device.platform);
  const tones = /** @type {Record<string, string>} */ ({ ready: "passed", stopped: "skipped", booting: "healed", draining: "healed" });
  return h(
    "article",
    "card pad device",
    device.picture,
    h(
      "div",
      "row",
      icon(device.platform === "web" ? "browser" : "phone"),
      h("h2", "grow", device.name),
      holder && device.state === "ready" ? pill("in use", "running") : pill(device.state, tones[device.state] ?? "failed"),
    ),
    h(
      "p",
      "quiet",
      [`${system} ${device.osVersion}`, device.kind, device.agentName, device.battery && `battery ${device.battery}%`]
        .filter(Boolean)
        .join(" · "),
    ),
    h("p", "quiet small mono", device.id),
    device.key && device.platform !== "web" && h("p", "quiet small", "Key ", h("span", "mono", device.key)),
    holder && h("p", {}, holder),
    device.remedy && h("p", "small", prose(device.remedy)),
    h("div", "row", ...actions),
  );
}
