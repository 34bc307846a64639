// Builds a run's tests from its events, until there is a result.

/** @param {Wire.Test} test */
export const keyOf = (test) => test.key ?? [test.id, test.platform, test.device, test.agent].join(" ").trim();

/**
 * @param {Wire.Test[]} tests changed in place
 * @param {Wire.Event} event
 */
export function apply(tests, { kind, test, step }) {
  if (!test) return;
  // A test that lost its device starts again on another, so its unfinished record is the same test's.
  const sameTest = (/** @type {Wire.Test} */ known) =>
    keyOf(known) === keyOf(test) || (known.id === test.id && known.steps.at(-1)?.verdict === "error");
  let at = tests.findIndex((known) => known.verdict === "running" && sameTest(known));
  if (at < 0 || kind === "test-started") {
    at = at < 0 ? tests.length : at;
    tests[at] = { ...test, verdict: "running", steps: [] };
  }
  const steps = tests[at].steps;
  if (kind === "test-finished") tests[at] = test;
  else if (step && kind === "step-started") steps.push({ ...step, verdict: "running" });
  else if (step) steps[steps.length - (steps.at(-1)?.verdict === "running" ? 1 : 0)] = step;
}

/**
 * Marks what was under way as never finished.
 * @param {Wire.Run} run changed in place
 * @param {string} why
 */
export function abandon(run, why) {
  Object.assign(run, { verdict: "error", error: why, warnings: [] });
  for (const each of run.tests.flatMap((test) => [test, ...test.steps])) {
    if (each.verdict === "running") each.verdict = "cancelled";
  }
}

/**
 * A run that has only begun.
 * @param {string} id
 * @param {string} startedAt
 * @returns {Wire.Run}
 */
export function emptyRun(id, startedAt) {
  return {
    version: 1,
    id,
    verdict: "running",
    startedAt,
    durationMs: 0,
    tests: [],
    warnings: [],
    model: { calls: 0, inputTokens: 0, outputTokens: 0 },
  };
}
