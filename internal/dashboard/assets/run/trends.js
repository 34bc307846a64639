import { url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, count, duration, methods, tally, worstFirst } from "../lib/format.js";
import { card, empty, figure, header, pill, table } from "../lib/ui.js";

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number | undefined} amount
 */
const sum = (items, amount) => items.reduce((total, item) => total + (amount(item) ?? 0), 0);

/**
 * @param {number} part
 * @param {number} whole
 */
const percent = (part, whole) => (whole ? `${Math.floor((1000 * part) / whole) / 10}%` : "–");

/**
 * A test's latest verdicts, oldest first.
 * @param {Wire.TestTrend} test
 * @param {string} noun "run" or "job"
 * @param {number} most
 */
export const outcomes = ({ id, outcomes }, noun, most) =>
  h(
    "span",
    "outcomes",
    outcomes.slice(-most).map(({ run, verdict }) => {
      const title = `${capital(noun)} ${run}: ${verdict}`;
      return h("a", { href: url`#/${noun}s/${run}?test=${id}`, class: verdict, title, "aria-label": title, tabindex: -1 });
    }),
  );

/**
 * A column for each run.
 * @param {Wire.Summary[]} runs
 * @param {string} noun
 * @param {(run: Wire.Summary) => [tone: string, amount: number][]} parts from the top down
 * @param {(run: Wire.Summary) => string} describe
 * @param {(most: number) => string} scale
 */
function chart(runs, noun, parts, describe, scale) {
  const most = Math.max(1, ...runs.map((run) => sum(parts(run), ([, amount]) => amount)));
  return h(
    "div",
    {},
    h("p", "quiet small", scale(most)),
    h(
      "div",
      "chart",
      runs.map((run) => {
        const title = `${capital(noun)} ${run.id}: ${describe(run)}`;
        return h(
          "a",
          { href: url`#/${noun}s/${run.id}`, title, "aria-label": title, tabindex: -1 },
          parts(run).map(([tone, amount]) => amount > 0 && h("i", { class: tone, "--height": `${(100 * amount) / most}%` })),
        );
      }),
    ),
    h("div", "row quiet small", h("span", "grow", "Oldest"), "Latest"),
  );
}

/**
 * @param {Wire.Trends} trends
 * @param {string} noun "run" or "job"
 * @param {(file: string) => string} [editor]
 */
export function trendsView({ runs, tests, slowSteps, rungs: resolved }, noun, editor) {
  if (runs.length === 0) {
    return [
      header("Trends", ""),
      empty(
        "trends",
        "No trends yet",
        `After a few ${noun}s, this page shows the pass rate, flaky tests, slow steps and what models were asked.`,
      ),
    ];
  }
  const passes = sum(runs, ({ counts }) => (counts.passed ?? 0) + (counts.healed ?? 0) + (counts.flaky ?? 0));
  const judged = passes + sum(runs, ({ counts }) => counts.failed);
  const steps = sum(Object.values(resolved), (n) => n);
  const times = runs.map((run) => run.durationMs).sort((a, b) => a - b);
  const calls = sum(runs, ({ model }) => model.calls);
  const unsteady = tests.filter((test) => test.flips > 0 || test.outcomes.at(-1)?.verdict === "failed");
  const place = (/** @type {string} */ file) =>
    editor ? h("a", { href: editor(file), class: "quiet small" }, file) : h("span", "quiet small", file);

  return [
    header("Trends", `The last ${count(runs.length, noun)}.`),
    h(
      "div",
      "figures",
      figure(
        "Pass rate",
        percent(passes, judged),
        `${passes} of ${count(judged, "test")}; ${sum(runs, ({ counts }) => counts.error)} lost to the environment`,
      ),
      figure("Flaky tests", tests.filter((test) => test.flaky).length, "Passed on a retry, or keep flipping"),
      figure(`Typical ${noun}`, duration(times[times.length >> 1]), `The slowest took ${duration(times[times.length - 1])}`),
      figure(
        "Model calls",
        calls.toLocaleString(),
        calls
          ? count(
              sum(runs, ({ model }) => model.inputTokens + model.outputTokens),
              "token",
            )
          : "No step needed one",
      ),
    ),
    h(
      "div",
      "halves",
      card(
        "Tests",
        chart(
          runs,
          noun,
          ({ counts }) => worstFirst.map((state) => [state, counts[state] ?? 0]),
          (run) => tally(run.counts),
          (most) => `Up to ${count(most, "test")} a ${noun}`,
        ),
      ),
      card(
        "Time",
        chart(
          runs,
          noun,
          (run) => [["running", run.durationMs]],
          (run) => duration(run.durationMs),
          (most) => `Up to ${duration(most)}`,
        ),
      ),
      card(
        "Unsteady tests",
        unsteady.length > 0
          ? table(
              ["Test", "Verdicts", ""],
              unsteady
                .slice(0, 15)
                .map((test) => [
                  [h("div", {}, test.name), place(test.file), h("span", "quiet small", ` · ${test.platform}`)],
                  outcomes(test, noun, 16),
                  test.flaky && pill("flaky"),
                ]),
            )
          : h("p", "quiet", "None has failed or needed a retry."),
      ),
      card(
        "Slowest steps",
        table(
          ["Step", ">Median"],
          slowSteps.slice(0, 6).map((step) => [[h("div", {}, step.text), place(step.file)], duration(step.medianMs)]),
        ),
      ),
      card(
        "How steps were resolved",
        table(
          ["Method", "", ">Steps"],
          Object.entries(methods).map(([key, { name, meaning }]) => [
            [h("b", {}, name), h("div", "quiet small", meaning)],
            h("meter", { value: (resolved[key] ?? 0) / (steps || 1), "aria-hidden": true }),
            percent(resolved[key] ?? 0, steps),
          ]),
        ),
      ),
      calls > 0 &&
        card(
          "Model use",
          chart(
            runs,
            noun,
            ({ model }) => [["running", model.calls]],
            ({ model }) => count(model.calls, "call"),
            (most) => `Up to ${count(most, "call")}`,
          ),
        ),
    ),
  ];
}
