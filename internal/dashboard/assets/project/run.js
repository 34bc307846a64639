import { get, poll, send, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { red } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { button } from "../lib/ui.js";
import { abandon, apply, emptyRun } from "../run/progress.js";
import { runView } from "../run/view.js";
import { editorAddress } from "./tests.js";
import { runWithOptions } from "./where.js";

/** @param {string} id a run's */
export const filesOf = (id) => ({
  evidence: (/** @type {string} */ path) => url`/api/runs/${id}/files/${path}`,
  tree: (/** @type {string} */ path) => url`/api/runs/${id}/trees/${path}`,
});

/**
 * @param {string} id a run's
 * @param {Wire.Test} test
 * @returns {Promise<import("../run/view.js").Earlier[]>}
 */
export async function before(id, test) {
  /** @type {{run: string, test: Wire.Test}[]} */
  const found = await get(url`/api/runs/${id}/before?test=${test.id}&platform=${test.platform}`);
  return found.map(({ run, test }) => ({ name: `run ${run}`, href: url`#/runs/${run}?test=${test.id}`, test, ...filesOf(run) }));
}

/** @param {Wire.Test[]} tests */
function runAgain(tests) {
  const failed = tests.filter((test) => red(test.verdict));
  const chosen = failed.length > 0 ? failed : tests;
  // A result does not name its suite's file, and a suite's test may not stand alone. A native test has no file.
  return (
    chosen.length > 0 &&
    !chosen.some((test) => test.suite || test.native) &&
    button([icon("play"), chosen === tests || failed.length === tests.length ? "Run again" : "Run the failed again"], () =>
      runWithOptions([...new Set(chosen.map((test) => test.file))]),
    )
  );
}

/** @type {import("../lib/shell.js").Page} */
export async function runPage(visit) {
  /** @returns {Promise<{result?: Wire.Run, progress?: Wire.Progress, cancellable: boolean}>} */
  const read = (from = 0) => get(url`/api/runs/${id}?from=${from}`);
  let id = visit.id;
  let state = await read();
  id = (state.result ?? state.progress)?.id ?? id;

  const show = runView(visit, {
    name: `Run ${id}`,
    ...filesOf(id),
    past: (test) => before(id, test),
    editor: editorAddress,
    heals: "#/heals",
    pictures: "#/pictures",
    fix: (change) => send("POST", "/api/steps/fix", change),
    actions: (run) =>
      state.result
        ? [h("a", { class: "button", href: url`/api/runs/${id}/report` }, icon("download"), "Report"), runAgain(run.tests)]
        : state.cancellable && button("Cancel the run", () => send("POST", url`/api/runs/${id}/cancel`)),
  });

  const sofar = emptyRun(id, state.progress?.startedAt ?? "");
  let first = true;
  await poll(visit.signal, 400, async () => {
    if (!first) state = await read(state.progress?.next);
    first = false;
    const { result, progress } = state;
    for (const event of progress?.events ?? []) {
      apply(sofar.tests, event);
      sofar.warnings = event.text ? [event.text] : [];
    }
    if (progress && !progress.alive && progress.events.length === 0) {
      abandon(sofar, "This run's process was killed before it could store a result.");
    }
    show(result ?? sofar);
    return !result && sofar.verdict === "running";
  });
}
