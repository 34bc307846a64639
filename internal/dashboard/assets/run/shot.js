// A captioned screenshot, which a click enlarges beside its element tree.
import { get } from "../lib/api.js";
import { all, fill, h } from "../lib/dom.js";
import { button, dialog, filter, problem } from "../lib/ui.js";
import { elementAt, elementRow } from "./elements.js";
import { outline, picture } from "./picture.js";

/**
 * @typedef {object} Files where a run keeps what its steps name
 * @property {(path: string) => string} evidence
 * @property {(path: string) => string} [tree] a saved screen's elements
 *
 * @typedef {Partial<Pick<Wire.Step, "text" | "screenshot" | "screen" | "url" | "target" | "closest">>} Pictured
 */

/**
 * Pointing at an element in the picture or the tree shows it in both.
 * @param {HTMLElement} shown
 * @param {Wire.Frame} frame
 */
function inspector(shown, frame) {
  const marks = shown.appendChild(h("span"));
  const reveal = (/** @type {Wire.Node} */ element) => {
    point(element);
    marks.firstElementChild?.scrollIntoView({ block: "nearest" });
  };
  const rows = frame.nodes.map((element) => elementRow(element, { mouseenter: () => reveal(element), focus: () => reveal(element) }));
  const tree = h("div", { class: "tree", role: "group", "aria-label": "Elements" }, rows);
  /** @param {Wire.Node} [element] */
  function point(element) {
    fill(marks, element && outline(element.bounds, frame.viewport, "pointed"));
    rows.forEach((row, i) => (row.ariaCurrent = frame.nodes[i] === element ? "true" : null));
    shown.title = element?.text ?? "";
  }
  shown.addEventListener("mousemove", (event) => {
    point(elementAt(event, shown, frame.viewport, frame.nodes));
    const row = rows.find((each) => each.ariaCurrent);
    if (row) tree.scrollTop = row.offsetTop - tree.clientHeight / 2;
  });
  return [filter("Filter elements", tree, "button"), tree];
}

/**
 * @param {Files} files
 * @param {Pictured} step
 */
function enlarge(files, step) {
  const address = files.evidence(step.screenshot ?? "");
  const [shown, elements, place] = [
    picture(address, step, "Enlarged screenshot"),
    h("div", "stack elements"),
    h("p", "quiet small grow", step.url),
  ];
  dialog(step.text ?? "Screenshot", (close) => [
    h("div", "row", place, h("a", { href: address, target: "_blank" }, "Open the file"), button("Close", close)),
    h("div", "enlarged", h("div", { class: "pane", tabindex: 0 }, shown), elements),
  ]);
  all(shown, ".outline")[0]?.scrollIntoView({ block: "center" });
  if (!files.tree || !step.screen) return;
  get(files.tree(step.screen)).then(
    (/** @type {Wire.Frame} */ frame) => [fill(place, step.url || frame.place), fill(elements, inspector(shown, frame))],
    (error) => fill(elements, problem(error)),
  );
}

/**
 * @param {import("../lib/dom.js").Child} caption
 * @param {Files} files
 * @param {Pictured} step
 */
export const shot = (caption, files, step) =>
  h(
    "figure",
    "shot",
    h("figcaption", "quiet small", caption),
    h(
      "button",
      { type: "button", title: "Enlarge", "aria-label": "Enlarge the screenshot", click: () => enlarge(files, step) },
      picture(files.evidence(step.screenshot ?? ""), step, "Screenshot"),
    ),
  );
