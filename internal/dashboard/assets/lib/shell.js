// The frame around every page: navigation, routing, theme and keys.
import { about } from "./api.js";
import { all, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { button, dialog, problem, table, toasts } from "./ui.js";

/**
 * @typedef {object} Visit
 * @property {HTMLElement} root where the page draws
 * @property {string} id what follows the section's name in the address
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal ends when the page is left
 * @property {() => void} reload
 *
 * @typedef {(visit: Visit) => Promise<void>} Page
 *
 * @typedef {object} Section
 * @property {string} name
 * @property {import("./icons.js").Name} icon
 * @property {string} key opens it, after g
 * @property {Page} list
 * @property {Page} [item]
 */

const keys = [
  ["j, k", "Next or previous row, or test"],
  ["Enter", "Open it"],
  ["←, →", "Previous or next step"],
  ["/", "Filter"],
  ["Ctrl+S, Ctrl+Enter", "Save, or save and run, a test"],
  ["t", "Light or dark"],
  ["?", "These keys"],
];

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

function switchTheme() {
  const systems = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme || systems) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", (root.dataset.theme = wanted === systems ? "" : wanted));
}

/** @param {string} place */
export const brand = (place) =>
  h("div", "brand", h("img", { src: "/assets/icon.svg", alt: "" }), h("div", {}, h("b", {}, "tapfarm"), h("span", "quiet small", place)));

export const staleNotice = h("div", "stale-notice", "tapfarm does not answer. This page may be out of date.");

/**
 * Whether a key is the page's to act on, and not a field's, a dialog's or the browser's.
 * @param {KeyboardEvent} event
 */
export const isShortcut = (event) =>
  !event.ctrlKey &&
  !event.metaKey &&
  !event.altKey &&
  !(event.target instanceof Element && event.target.closest("input, textarea, select, video, dialog"));

/** @param {number} by */
function moveAmongItems(by) {
  const items = all(document, "[data-item]").filter((item) => item.checkVisibility());
  const at = items.findIndex((item) => item === document.activeElement);
  const next = items[(at < 0 ? items.findIndex((item) => item.ariaCurrent) : at) + by];
  next?.focus();
  if (next?.dataset.item === "choose") next.click();
}

/**
 * @param {Section[]} sections
 * @param {() => void} showKeys
 */
function listenForKeys(sections, showKeys) {
  /** @type {Partial<Record<string, () => void>>} */
  const actions = {
    j: () => moveAmongItems(1),
    k: () => moveAmongItems(-1),
    t: switchTheme,
    "?": showKeys,
    "/": () => all(document, "input[type=search]")[0]?.focus(),
  };
  let previous = "";
  addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const section = previous === "g" && sections.find(({ key }) => key === event.key);
    const action = section ? () => location.assign(address(section)) : actions[event.key];
    previous = event.key;
    if (action) event.preventDefault();
    action?.();
  });
}

/** @param {Section} section */
const address = (section) => `#/${section.name.toLowerCase().replace(" ", "-")}`;

/**
 * Shows a number beside a section's name, unless it is 0.
 * @param {string} name
 * @param {number} number
 */
export function badge(name, number) {
  all(document, `[data-badge="${name}"]`).forEach((shown) => (shown.textContent = number ? String(number) : ""));
}

/**
 * Draws the frame, and from then on the page that the address names.
 * @param {string} place what these pages are of
 * @param {Section[]} sections
 * @param {import("./dom.js").Child} [footer]
 */
export function start(place, sections, footer) {
  const showKeys = () =>
    dialog("Keys", (close) => [
      table(
        ["Key", "Does"],
        [...keys, ...sections.map(({ key, name }) => [`g, then ${key}`, name])].map(([key, does]) => [h("kbd", {}, key), does]),
      ),
      h("div", "row end", button("Close", close)),
    ]);
  const links = sections.map((section) =>
    h("a", { href: address(section) }, icon(section.icon), section.name, h("span", { class: "badge", "data-badge": section.name })),
  );
  const main = h("main", { tabindex: -1 });
  fill(
    document.body,
    h(
      "aside",
      {},
      brand(place),
      h("nav", { "aria-label": "Pages" }, links),
      h(
        "footer",
        {},
        button([icon("theme"), "Theme"], switchTheme),
        button([icon("keys"), "Keys"], showKeys),
        footer,
        h("span", "quiet small", about.version),
      ),
    ),
    main,
    staleNotice,
    toasts,
  );

  let leave = new AbortController();
  const open = async () => {
    leave.abort();
    const { signal } = (leave = new AbortController());
    const [path, query] = location.hash.split("?");
    const [, name, id = ""] = path.split("/");
    const section = sections.find((each) => address(each) === `#/${name}`) ?? sections[0];
    links.forEach((link, i) => (link.ariaCurrent = sections[i] === section ? "page" : null));
    document.title = `${section.name} · tapfarm`;
    const page = h("div", "page");
    main.ariaBusy = "true";
    document.body.classList.remove("stale"); // that was of the page before
    try {
      await ((id && section.item) || section.list)({
        root: page,
        id: decodeURIComponent(id),
        query: new URLSearchParams(query),
        signal,
        reload: open,
      });
    } catch (error) {
      fill(page, problem(error), h("div", "row", button("Try again", open)));
    }
    if (signal.aborted) return;
    main.ariaBusy = null;
    fill(main, page);
    if (!page.contains(document.activeElement)) (all(page, "[autofocus]")[0] ?? main).focus({ preventScroll: true });
  };
  addEventListener("hashchange", () => {
    all(document, "dialog").forEach((shown) => shown.remove());
    open().then(() => scrollTo(0, 0));
  });
  listenForKeys(sections, showKeys);
  open();
}
