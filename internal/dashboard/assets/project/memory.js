import { get, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { ask, button, dialog, empty, filter, foldingTable, header, note, toast } from "../lib/ui.js";

/** @type {import("../lib/shell.js").Page} */
export async function memoryPage({ root, reload }) {
  /** @type {{memos: Wire.Memo[], warnings: string[], screens: Wire.Entity[], minTrust: number}} */
  const { memos, warnings, screens, minTrust } = await get("/api/memory");

  /** @param {Wire.Memo} memo */
  async function show(memo) {
    const text = await get(url`/api/memory/${memo.id}`);
    dialog(memo.title, (close) => [h("p", "quiet small", memo.path), h("pre", {}, text), h("div", "row end", button("Close", close))]);
  }

  /** @param {Wire.Memo} memo */
  const forget = (memo) =>
    ask("Forget this?", h("p", {}, `${memo.path} will be deleted. Later runs may learn it again.`), "Yes, forget", () =>
      send("DELETE", url`/api/memory/${memo.id}`).then(reload),
    );

  const prune = () =>
    ask(
      "Prune memory?",
      h("p", {}, `Records with a trust below ${minTrust} will be deleted, and the least trusted of a scope that is nearly full.`),
      "Yes, prune",
      async () => {
        toast(`Removed ${count((await send("POST", "/api/memory/prune")).length, "record")}.`);
        reload();
      },
    );

  const flows = screens.flatMap(({ scope, screen, flows }) =>
    flows.map(({ via, to }) => [screen, h("span", "chip", via), to, h("span", "quiet", scope)]),
  );
  const lists = h(
    "div",
    "stack",
    foldingTable(
      ["Record", "Kind", "Scope", "Trust", ""],
      memos.map((memo) => [
        button(memo.title, () => show(memo), { class: "link", "data-item": true }),
        memo.kind,
        h("span", "quiet", memo.scope),
        h("span", "row", h("meter", { value: memo.trust, low: minTrust, optimum: 1, "aria-hidden": true }), memo.trust.toFixed(2)),
        h(
          "span",
          "row end",
          button("Forget", () => forget(memo), "slight"),
        ),
      ]),
    ),
    flows.length > 0 && [h("h2", "section", "Screens and flows"), foldingTable(["From", "Through", "To", "Scope"], flows)],
  );

  fill(
    root,
    header(
      "Memory",
      "What passing runs have proved about your app. Each record is a file that you can review and commit.",
      memos.length > 0 && [filter("Filter memory", lists), button("Prune", prune)],
    ),
    warnings.map((warning) => note("healed", warning)),
    memos.length > 0
      ? lists
      : empty(
          "memory",
          "Nothing is remembered yet",
          "A test's first pass records the controls that it used, and the screens that they led to.",
        ),
  );
}
