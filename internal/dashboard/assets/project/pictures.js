import { get, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { badge } from "../lib/shell.js";
import { ask, button, empty, header, toast } from "../lib/ui.js";
import { comparison } from "../run/comparison.js";
import { filesOf } from "./run.js";
import { editorAddress } from "./tests.js";

const outcomes = {
  accept: "Accepted. Commit the baselines that changed.",
  reject: "Rejected. The check fails until the app looks like its baseline.",
};

export function countPictures() {
  get("/api/pictures").then(
    (pending) => badge("Pictures", pending.length),
    () => badge("Pictures", 0),
  );
}

/** @type {import("../lib/shell.js").Page} */
export async function picturesPage({ root, reload }) {
  /** @type {Wire.PendingPicture[]} */
  const pending = await get("/api/pictures");
  badge("Pictures", pending.length);

  /**
   * @param {keyof typeof outcomes} verb
   * @param {Wire.PendingPicture[]} chosen
   */
  async function settle(verb, chosen) {
    await send("POST", `/api/pictures/${verb}`, { ids: chosen.map(({ id }) => id) }).finally(reload);
    toast(outcomes[verb]);
  }

  /** @param {Wire.PendingPicture} each */
  function review(each) {
    const { picture, file, line, run, test } = each;
    const changes = (picture.changed ?? []).flatMap((name) => [" ", h("span", "chip", name)]);
    return h(
      "article",
      { class: "card pad stack", tabindex: -1, "data-item": true },
      h(
        "div",
        "row",
        h(
          "div",
          "grow",
          h("h2", {}, picture.name),
          h(
            "p",
            "quiet small",
            h("a", { href: editorAddress(file, line) }, `${file}:${line}`),
            " · ",
            h("a", { href: url`#/runs/${run}?test=${test}` }, `run ${run}`),
            ` · ${picture.baseline}`,
          ),
        ),
        button("Reject", () => settle("reject", [each])),
        button("Accept", () => settle("accept", [each]), "primary"),
      ),
      h("p", {}, picture.status === "missing" ? "This screen has no baseline yet." : ["Changed:", ...changes]),
      comparison(picture, filesOf(run)),
    );
  }

  fill(
    root,
    header(
      "Pictures",
      "A picture check found the app looking different. Accept if the change was meant, and it becomes the baseline.",
      pending.length > 1 &&
        button("Accept all", () =>
          ask(`Accept ${count(pending.length, "picture")}?`, h("p", {}, "Their baselines will be replaced."), "Accept them", () =>
            settle("accept", pending),
          ),
        ),
    ),
    pending.length > 0
      ? pending.map(review)
      : empty("picture", "Nothing to review", 'When a step such as Verify the screen looks like "checkout" fails, its picture waits here.'),
  );
}
