// One test of a run: its filmstrip, the chosen step, its log and its video.
import { fill, h, whenChanged } from "../lib/dom.js";
import { count, dotted, duration, green, red } from "../lib/format.js";
import { note, problem } from "../lib/ui.js";
import { filmstrip } from "./filmstrip.js";
import { logPanel, readLog } from "./log.js";
import { stepDetail } from "./step.js";

/** @import { Earlier, Source } from "./view.js" */

/**
 * A hub's session goes on after a command fails, as one does whenever a script waits for an element. So no step decides its verdict.
 * @param {Wire.Test} test
 */
const isSession = ({ file }) => file === "session";

/**
 * The step that a reader wants first: the failure, a heal, or where the test has got to.
 * @param {Wire.Test} test
 */
function mostTelling(test) {
  const { steps, verdict } = test;
  if (verdict === "running") return steps.length - 1;
  if (isSession(test)) {
    const verdicts = steps.map((step) => step.verdict);
    return [verdicts.lastIndexOf(red(verdict) ? "failed" : "passed"), steps.length - 1].find((index) => index >= 0) ?? -1;
  }
  const found = [
    steps.findIndex((step) => red(step.verdict)),
    steps.findIndex((step) => step.verdict === "healed" || step.verdict === "flaky"),
  ];
  return found.find((index) => index >= 0) ?? steps.map((step) => step.verdict).lastIndexOf("passed");
}

/**
 * @param {Wire.Test} test
 * @param {Earlier[]} past newest first
 */
function record(test, past) {
  const streak = past.findIndex((earlier) => green(earlier.test.verdict));
  const since =
    streak < 0
      ? `No pass in its last ${count(past.length + 1, "run")}`
      : streak
        ? `Failing since ${past[streak - 1].name}`
        : "Passed the time before";
  return (
    past.length > 0 && [
      red(test.verdict) && h("span", "quiet small", since),
      h(
        "span",
        "outcomes",
        past
          .slice(0, 12)
          .reverse()
          .map(({ href, name, test }) =>
            h("a", {
              href,
              class: test.verdict,
              title: `${name}: ${test.verdict}`,
              "aria-label": `${name}: ${test.verdict}`,
              tabindex: -1,
            }),
          ),
        h("i", test.verdict),
      ),
    ]
  );
}

/**
 * @param {Source} source
 * @param {number | undefined} chosen a step's index, or none to follow the run
 * @param {(index: number) => void} onChoice
 */
export function testView(source, chosen, onChoice) {
  /** @type {Wire.Test} */ let test;
  /** @type {Earlier[]} */ let past = [];
  /** @type {Wire.LogEntry[]} */ let log = [];
  let ended = false;
  const [head, detail, recordings] = [h("div", "stack"), h("div"), h("div", "stack")];
  const index = () => Math.min(chosen ?? mostTelling(test), test.steps.length - 1);

  /** @param {number} wanted */
  const choose = (wanted) => {
    if (!test.steps[wanted]) return;
    onChoice((chosen = wanted));
    draw();
  };
  const strip = filmstrip(source.evidence, choose);
  const drawDetail = whenChanged(() => fill(detail, index() >= 0 && stepDetail(test, index(), source, past, log)));
  const drawHead = whenChanged(() =>
    fill(
      head,
      h(
        "div",
        "row",
        h(
          "div",
          "grow",
          h("h2", "title", test.name),
          h(
            "p",
            "quiet small",
            dotted(
              test.file,
              test.case && `case ${test.case}`,
              test.deviceName || (!test.place && (test.device || test.platform)),
              test.place ?? test.agent,
              test.attempts > 1 && `attempt ${test.attempts}`,
              test.durationMs > 0 && duration(test.durationMs),
            ),
          ),
        ),
        record(test, past),
      ),
      test.error && (isSession(test) || !test.steps.some((step) => red(step.verdict))) && note(test.verdict, test.error, test.hint),
      [test.fallback, ...test.warnings].map((warning) => warning && note("healed", warning)),
    ),
  );

  function draw() {
    drawHead([test.verdict, test.attempts, test.place, test.warnings, past.length]);
    strip.update(test.steps, index());
    drawDetail([index(), test.steps[index()], test.steps.length, test.verdict, past.length, log.length]);
  }

  async function loadTheRest() {
    const { log: logPath, video } = test;
    fill(
      recordings,
      video &&
        h("details", "card", h("summary", {}, "Video"), h("video", { src: source.evidence(video), controls: true, preload: "none" })),
    );
    await Promise.all([
      source
        .past(test)
        .then((found) => (past = found))
        .then(draw),
      logPath &&
        readLog(source.evidence(logPath))
          .then((entries) => recordings.prepend(logPanel((log = entries), source.evidence(logPath))))
          .then(draw),
    ]);
  }

  return {
    element: h("div", "stack test", head, strip.element, detail, recordings),
    /** @param {number} by */
    move: (by) => choose(index() + by),
    /** @param {Wire.Test} latest */
    update(latest) {
      test = latest;
      draw();
      if (!ended && test.verdict !== "running") loadTheRest().catch((error) => recordings.append(problem(error)));
      ended = test.verdict !== "running";
    },
  };
}
