// A run or a farm's job: its tests, worst first, and the chosen one in full.
import { fill, h, whenChanged } from "../lib/dom.js";
import { count, countVerdicts, dotted, duration, red, tally, worstFirst } from "../lib/format.js";
import { isShortcut } from "../lib/shell.js";
import { filter, header, mark, note, pill, when } from "../lib/ui.js";
import { keyOf } from "./progress.js";
import { testView } from "./test.js";

/**
 * @typedef {object} Earlier a test in an earlier run
 * @property {string} name the run's
 * @property {string} href
 * @property {Wire.Test} test
 * @property {(path: string) => string} evidence
 * @property {(path: string) => string} [tree]
 *
 * @typedef {object} Source where a run's files and its past are
 * @property {string} name
 * @property {(path: string) => string} evidence
 * @property {(path: string) => string} [tree]
 * @property {(test: Wire.Test) => Promise<Earlier[]>} past newest first
 * @property {(run: Wire.Run) => import("../lib/dom.js").Child} actions
 * @property {(file: string, line?: number) => string} [editor]
 * @property {string} [heals]
 * @property {string} [pictures]
 * @property {(change: object) => Promise<{place: string}>} [fix] rewrites a step in its file
 */

/**
 * Returns the function that shows the run, and each later state of it.
 * @param {import("../lib/shell.js").Visit} visit
 * @param {Source} source
 */
export function runView({ root, query, signal }, source) {
  const [head, notes, list, detail] = [h("div"), h("div", "stack"), h("div", "tests"), h("div", "detail")];
  const side = h("div", "stack side", filter("Filter tests", list, "button"), list);
  fill(root, head, notes, h("div", "run", side, detail));
  /** @type {Wire.Run} */ let run;
  /** @type {{key: string, view: ReturnType<typeof testView>} | undefined} */ let open;
  // Until the reader chooses, the page shows the worst news.
  let [wantedTest, wantedStep] = [query.get("test"), Number(query.get("step")) || undefined];

  /**
   * @param {string} key
   * @param {number} [step] counted from 1
   */
  const choose = (key, step) => {
    [wantedTest, wantedStep] = [key, step];
    history.replaceState(
      null,
      "",
      `${location.hash.split("?")[0]}?${new URLSearchParams({ test: key, ...(step && { step: String(step) }) })}`,
    );
  };

  const drawHead = whenChanged(() => {
    const { model, verdict } = run;
    document.title = `${source.name}: ${verdict} · tapfarm`;
    fill(
      head,
      header(
        [source.name, pill(verdict)],
        [
          dotted(
            run.tests.length > 0 && tally(countVerdicts(run.tests)),
            run.durationMs > 0 && duration(run.durationMs),
            !!model?.calls && `${count(model.calls, "model call")}, ${count(model.inputTokens + model.outputTokens, "token")}`,
            " ",
          ),
          when(run.startedAt),
        ],
        source.actions(run),
      ),
    );
    fill(
      notes,
      run.error && note("error", run.error, run.hint),
      run.warnings.map((warning) => note(verdict === "running" || verdict === "queued" ? "running" : "healed", warning)),
    );
  });

  const drawList = whenChanged((/** @type {{key: string, name: string, verdict: Wire.State, note: string, place?: string}[]} */ rows) =>
    fill(
      list,
      rows.map(({ key, name, verdict, note, place }) =>
        h(
          "button",
          { type: "button", "data-item": "choose", "data-key": key, "aria-current": key === open?.key, click: () => [choose(key), draw()] },
          mark(verdict),
          h("span", {}, h("b", {}, name), place && h("span", { class: "small", title: place }, place), h("span", "quiet small", note)),
        ),
      ),
    ),
  );

  function draw() {
    const tests = [...run.tests].sort((a, b) => worstFirst.indexOf(a.verdict) - worstFirst.indexOf(b.verdict));
    const test = tests.find((each) => keyOf(each) === wantedTest) ?? tests.find((each) => each.id === wantedTest) ?? tests[0];
    if (test && keyOf(test) !== open?.key) {
      const key = keyOf(test);
      open = { key, view: testView(source, wantedStep && wantedStep - 1, (index) => choose(key, index + 1)) };
      fill(detail, open.view.element);
    }
    if (test) open?.view.update(test);
    side.hidden = tests.length < 2;
    drawHead([run.verdict, run.warnings, countVerdicts(run.tests)]);
    drawList(
      tests.map((each) => ({
        key: keyOf(each),
        name: each.name,
        verdict: each.verdict,
        open: each === test,
        place: each.place,
        note: red(each.verdict)
          ? each.error.split("\n")[0]
          : dotted(each.durationMs > 0 && duration(each.durationMs), each.deviceName || each.platform),
      })),
    );
  }

  addEventListener(
    "keydown",
    (event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || !isShortcut(event)) return;
      event.preventDefault();
      open?.view.move(by);
    },
    { signal },
  );

  return (/** @type {Wire.Run} */ latest) => {
    run = latest;
    if (!signal.aborted) draw();
  };
}
