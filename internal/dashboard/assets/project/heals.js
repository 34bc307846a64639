import { get, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, dotted, method } from "../lib/format.js";
import { badge } from "../lib/shell.js";
import { ask, button, empty, foldingTable, header, toast } from "../lib/ui.js";
import { shot } from "../run/shot.js";
import { lastPass } from "../run/step.js";
import { before, filesOf } from "./run.js";
import { editorAddress } from "./tests.js";

const outcomes = {
  accept: "Accepted. Commit the files that changed.",
  reject: "Rejected. That change now fails the test.",
  restore: "The heal waits for review again.",
};

/** @param {Wire.Heal} heal */
const placeOf = (heal) => [
  h("a", { href: editorAddress(heal.file, heal.line) }, `${heal.file}:${heal.line}`),
  heal.row && [" ", h("span", "chip", `row ${heal.row}`)],
];

export function countHeals() {
  get("/api/heals").then(
    (heals) => badge("Heals", heals.length),
    () => badge("Heals", 0),
  );
}

/**
 * The step when it last passed as written, and when it was healed.
 * @param {Wire.Heal} heal
 * @param {Promise<Wire.Run | undefined>} itsRun which may be pruned, or another machine's
 */
async function pictures(heal, itsRun) {
  const test = (await itsRun)?.tests.find(({ id, platform }) => id === heal.test && platform === heal.platform);
  const index = test?.steps.findIndex((step) => step.verdict === "healed" && (step.line === heal.line || step.text === heal.step)) ?? -1;
  if (!test || index < 0) return [];
  const step = test.steps[index];
  const link = h("a", { href: url`#/runs/${heal.run}?test=${test.id}&step=${index + 1}` }, `run ${heal.run}`);
  return [
    lastPass(test.steps, index, await before(heal.run, test)),
    step.screenshot && shot(["Healed, in ", link], filesOf(heal.run), step),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function healsPage({ root, reload }) {
  /** @type {Wire.Heal[][]} */
  const [heals, rejected] = await Promise.all([get("/api/heals"), get("/api/heals/rejected")]);
  badge("Heals", heals.length);
  const runs = new Map(
    [...new Set(heals.map(({ run }) => run))].map((id) => [
      id,
      get(url`/api/runs/${id}`).then(
        ({ result }) => result,
        () => undefined,
      ),
    ]),
  );

  /**
   * @param {keyof typeof outcomes} verb
   * @param {Wire.Heal[]} chosen
   */
  async function settle(verb, chosen) {
    /** @type {Wire.Heal[]} */
    const settled = await send("POST", `/api/heals/${verb}`, { ids: chosen.map(({ id }) => id) }).finally(reload);
    const dropped = settled.filter((heal) => heal.dropped).map(({ file }) => `${file} is gone, so its heal was dropped.`);
    toast([dropped.length < settled.length && outcomes[verb], ...new Set(dropped)].filter(Boolean).join("\n"));
  }

  /** @param {Wire.Heal} heal */
  function review(heal) {
    const sides = [
      h("div", "stack was", h("h3", {}, "Accepted until now"), h("p", "change", heal.step), h("p", {}, h("span", "chip", heal.before))),
      h(
        "div",
        "stack now",
        h("h3", {}, "If you accept"),
        h("p", "change", heal.rewritten || heal.step),
        h("p", {}, h("span", "chip", heal.after)),
      ),
    ];
    pictures(heal, runs.get(heal.run) ?? Promise.resolve(undefined)).then(
      (shots) =>
        shots.forEach((picture, i) => sides[i].append(picture || h("p", "quiet small", "No earlier run has a picture of this step."))),
      () => {},
    );
    return h(
      "article",
      { class: "card pad", tabindex: -1, "data-item": true },
      h(
        "div",
        "row",
        h(
          "div",
          "grow",
          h("h2", {}, placeOf(heal)),
          h(
            "p",
            "quiet small",
            dotted(
              heal.testFile !== heal.file && `in ${heal.testFile}`,
              heal.platform,
              `resolved by ${method(heal.resolvedBy)}`,
              heal.unchanged && `the step's words stay, because ${heal.unchanged}`,
            ),
          ),
        ),
        button("Reject", () => settle("reject", [heal])),
        button("Accept", () => settle("accept", [heal]), "primary"),
      ),
      h("div", "versus", sides),
    );
  }

  fill(
    root,
    header(
      "Heals",
      "The app changed and a run worked around it. Accept if the change was meant; reject to make it fail.",
      heals.length > 1 &&
        button("Accept all", () =>
          ask(`Accept ${count(heals.length, "heal")}?`, h("p", {}, "Their steps, locks and memory will be rewritten."), "Accept them", () =>
            settle("accept", heals),
          ),
        ),
    ),
    heals.length > 0
      ? heals.map(review)
      : empty(
          "heals",
          "Nothing to review",
          "When a control is renamed or moved and a run still finds it, the change waits here. No test is rewritten until you accept.",
        ),
    rejected.length > 0 && [
      h("h2", "section", "Rejected"),
      foldingTable(
        ["Step", "Written at", "May not use", ""],
        rejected.map((heal) => [
          heal.step,
          h("span", {}, placeOf(heal)),
          heal.after,
          h(
            "span",
            "row end",
            button("Undo", () => settle("restore", [heal]), "slight"),
          ),
        ]),
      ),
    ],
  );
}
