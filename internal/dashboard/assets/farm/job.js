import { get, send, url } from "../lib/api.js";
import { all, fill, h, whenChanged } from "../lib/dom.js";
import { red } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { ask, button } from "../lib/ui.js";
import { emptyRun } from "../run/progress.js";
import { runView } from "../run/view.js";
import { maySubmit, nameOf, resultKey, stateOf } from "./common.js";
import { follow, readJob } from "./follow.js";
import { grid, resultsOf } from "./results.js";

/** @param {string} id a job's */
const evidenceOf = (id) => (/** @type {string} */ path) => url`/api/v1/jobs/${id}/evidence?path=${path}`;

/**
 * The same project's test on the same device, in the jobs before.
 * @param {string} job
 * @param {Wire.Test} test
 */
async function past(job, { id, task = 0, verdict }) {
  /** @type {Wire.EarlierResult[]} */
  const earlier = verdict === "queued" ? [] : await get(url`/api/v1/jobs/${job}/tasks/${task}/earlier?test=${id}`);
  return earlier.map(({ job, task, test }) => ({
    name: `job ${job}`,
    href: url`#/jobs/${job}?test=${resultKey(task, id)}`,
    test,
    evidence: evidenceOf(job),
  }));
}

/** @param {Wire.Job} job */
function actions({ id, kind, result }) {
  const address = url`/api/v1/jobs/${id}`;
  const cancel = () =>
    ask("Cancel this job?", h("p", {}, "Running tests are stopped. Results that are already in are kept."), "Yes, cancel it", () =>
      send("POST", `${address}/cancel`),
    );
  if (!result) return maySubmit && button("Cancel the job", cancel);
  const rerun = (/** @type {object} */ wanted) =>
    send("POST", `${address}/rerun`, wanted).then(({ id }) => location.assign(url`#/jobs/${id}`));
  const download = (/** @type {string} */ label, /** @type {string} */ href, /** @type {string} */ extension) =>
    h("a", { class: "button", href, download: `tapfarm-${id}.${extension}` }, icon("download"), label);
  const mayRerun = maySubmit && kind !== "webdriver";
  return [
    mayRerun && result.tests.some(({ verdict }) => red(verdict)) && button("Rerun failures", () => rerun({ only: "failed" }), "primary"),
    mayRerun && button("Rerun all", () => rerun({})),
    download("JSON", address, "json"),
    download("JUnit", `${address}/junit`, "xml"),
  ];
}

/**
 * @param {string} name
 * @param {import("../lib/dom.js").Child} value
 */
const fact = (name, value) => (value ? h("div", {}, h("dt", {}, name), h("dd", {}, value)) : null);

/** @param {import("./follow.js").Followed} state */
function facts({ job, tasks }) {
  const reports = tasks.flatMap(({ evidence, agent, device }) =>
    evidence
      .filter(({ path }) => job.kind === "explore" && path.endsWith("/report.html"))
      .map(({ path }) =>
        fact("Exploration", h("a", { href: evidenceOf(job.id)(path), target: "_blank" }, `Open the report of ${device} on ${agent}`)),
      ),
  );
  return [
    fact("Submitted by", h("a", { href: url`#/jobs?submitter=${job.submitter}` }, job.submitter)),
    fact("Ticket", job.ticket && h("a", { href: url`#/jobs?ticket=${job.ticket}` }, job.ticket)),
    fact("Rerun of", job.rerunOf && h("a", { href: url`#/jobs/${job.rerunOf}` }, `job ${job.rerunOf}`)),
    fact("Priority", job.priority),
    fact("Place in the queue", job.place),
    fact(
      "Requeues",
      tasks.reduce((sum, task) => sum + task.requeues.length, 0),
    ),
    fact("Id", h("span", "mono", job.id)),
    ...reports,
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function jobPage(visit) {
  /** @type {[import("./follow.js").Followed, Wire.Agent[]]} */
  const [state, agents] = await Promise.all([readJob(visit.id), get("/api/v1/agents")]);
  const { id, createdAt, result } = state.job;
  const show = runView(visit, {
    name: nameOf(state.job),
    evidence: evidenceOf(id),
    past: (test) => past(id, test),
    actions: () => actions(state.job),
  });
  const [summary, matrix] = [h("dl", "facts"), h("div", "stack")];
  visit.root.firstElementChild?.after(summary, matrix);

  /** @param {string} key */
  const open = (key) => {
    all(visit.root, "[data-item=choose]")
      .find((row) => row.dataset.key === key)
      ?.click();
    visit.root.lastElementChild?.scrollIntoView({ block: "nearest" });
  };
  const drawSummary = whenChanged(() => fill(summary, facts(state)));
  /** @type {import("./results.js").Result[]} */ let tests = [];
  const drawMatrix = whenChanged(() => {
    const { scrollTop = 0, scrollLeft = 0 } = matrix.firstElementChild ?? {};
    fill(matrix, grid(tests, state.tasks, agents, open));
    matrix.firstElementChild?.scrollTo(scrollLeft, scrollTop);
  });

  function draw() {
    const { job, tasks } = state;
    tests = resultsOf(state, agents);
    drawSummary([job.place, tasks.map((task) => task.requeues.length + task.evidence.length)]);
    drawMatrix(tests.map(({ verdict, place }) => [verdict, place]));
    const warnings = job.waiting ? [`Waiting: ${job.waiting}`] : [];
    show({ ...emptyRun(id, createdAt), warnings, ...result, verdict: stateOf(job), tests });
  }
  draw();
  if (!result) follow(state, visit.signal, { changed: draw, ended: visit.reload });
}
