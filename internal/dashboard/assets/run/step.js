// One step in full. For a failure: what went wrong, what came close, and how it looked when it worked.
import { about } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dotted, duration, green, method, methods, red } from "../lib/format.js";
import { code, pill, prose } from "../lib/ui.js";
import { comparison } from "./comparison.js";
import { rewordings } from "./fix.js";
import { isError, logLines, stepLog } from "./log.js";
import { shot } from "./shot.js";

/** @import { Earlier, Source } from "./view.js" */

/**
 * @param {string} name
 * @param {import("../lib/dom.js").Child} value
 */
const fact = (name, value) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []);

/**
 * The same step in the latest earlier run that passed it and took its picture.
 * @param {Wire.Step[]} steps
 * @param {number} index
 * @param {Earlier[]} past
 */
export function lastPass(steps, index, past) {
  const alike = (/** @type {Wire.Step} */ step) => step.text === steps[index].text;
  const nth = steps.slice(0, index).filter(alike).length;
  for (const earlier of past) {
    const step = earlier.test.steps.filter(alike)[nth];
    if (step?.screenshot && (step.verdict === "passed" || step.verdict === "flaky")) {
      return shot(["Last passed, in ", h("a", { href: earlier.href }, earlier.name)], earlier, step);
    }
  }
  return null;
}

/**
 * @param {Wire.Test} test
 * @param {number} index
 * @param {Source} source
 * @param {Earlier[]} past
 */
function pictures({ steps }, index, source, past) {
  const step = steps[index];
  const now = step.screenshot && shot(red(step.verdict) ? "When it failed" : "At this step", source, step);
  if (!red(step.verdict) && step.verdict !== "healed") return [now];
  const before = steps
    .slice(0, index)
    .reverse()
    .find((each) => green(each.verdict) && each.screenshot);
  return [now, lastPass(steps, index, past) ?? (before && shot(`Step ${steps.indexOf(before) + 1}, which passed`, source, before))];
}

/**
 * @param {Wire.Test} test
 * @param {number} index
 * @param {Source} source
 * @param {Earlier[]} past
 * @param {Wire.LogEntry[]} log
 */
export function stepDetail(test, index, source, past, log) {
  const step = test.steps[index];
  const failed = red(step.verdict);
  const errors = failed ? log.filter(isError).slice(-5) : [];
  const near = step.near ?? [];
  const compared = (step.pictures ?? []).filter(({ after }) => after);
  const shots = compared.length > 0 ? [] : pictures(test, index, source, past).filter(Boolean);
  const ran = step.verdict !== "skipped" && step.verdict !== "running";
  const advice = failed && (test.hint || about.advice[step.category ?? ""]);
  const file = step.file ?? test.file;
  // The steps of a hub's session or of a Playwright spec are not tapfarm's own.
  const written = /\.(ya?ml|feature)$/i.test(file);
  const place = step.line ? `${file}:${step.line}` : file;
  return h(
    "section",
    { class: `card step ${step.verdict}`, "aria-label": "The chosen step" },
    h(
      "div",
      "stack",
      h(
        "div",
        "row",
        pill(step.verdict),
        step.category && pill(step.category, "skipped"),
        h(
          "span",
          "quiet small",
          dotted(`Step ${index + 1} of ${Math.max(test.steps.length, test.stepCount ?? 0)}`, ran && duration(step.durationMs)),
        ),
      ),
      h("h3", {}, step.round ? `${step.text} (${step.round})` : step.text),
      // The candidates have a row of their own below.
      step.error &&
        h(
          "p",
          "why lines",
          step.error
            .replace(`Closest: ${near.join(", ")}.`, "")
            .replace(/\n +/, "\n")
            .trim(),
        ),
      (step.heals ?? []).map((heal) => h("p", "why lines", heal)),
      h(
        "dl",
        {},
        fact("Closest", near.length > 0 && near.map((name) => h("span", "chip near", name))),
        fact("Try instead", failed && rewordings(test, step, source)),
        fact("Target", step.target && h("span", "chip target", step.target.name)),
        fact(
          "Resolved by",
          !failed && step.resolvedBy && [h("b", {}, method(step.resolvedBy)), `: ${methods[step.resolvedBy]?.meaning ?? "tapfarm"}`],
        ),
        fact("App errors", errors.length > 0 && logLines(errors)),
        fact("Advice", advice && prose(advice)),
        fact("URL", step.url),
        step.origin &&
          step.origin.text !== step.text &&
          fact("Part of", `${step.origin.keyword ?? ""}${step.origin.text} (${step.origin.file}:${step.origin.line})`),
        fact("Written at", (written || step.line) && (source.editor ? h("a", { href: source.editor(file, step.line) }, place) : place)),
        fact("Screen", step.screen && h("a", { href: source.evidence(step.screen), target: "_blank" }, "Element tree, as saved")),
        fact("Review", step.verdict === "healed" && source.heals && h("a", { href: source.heals }, "Accept or reject this heal")),
        compared.map(({ baseline, status }) => fact(status === "written" ? "Baseline written" : "Baseline", baseline)),
        fact(
          "Review",
          failed && compared.length > 0 && source.pictures && h("a", { href: source.pictures }, "Accept or reject this picture"),
        ),
      ),
      ran &&
        written &&
        compared.length === 0 &&
        shots.length < (failed ? 2 : 1) &&
        test.platform !== "api" &&
        h("p", "quiet small", "Steps that pass have pictures in runs with ", code("--screenshot-mode every-step"), "."),
    ),
    h("div", "shots", shots),
    compared.map((picture) => comparison(picture, source)),
    ran && log.length > 0 && stepLog(test.steps, index, log),
  );
}
