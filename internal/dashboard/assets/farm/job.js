import { get, send, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { ask, button } from "../lib/ui.js";
import { apply, emptyRun, keyOf } from "../run/progress.js";
import { runView } from "../run/view.js";
import { nameOf, stateOf } from "./jobs.js";

// Each earlier job is one whole result to fetch.
const jobsBack = 10;

/** @param {string} id a job's */
const evidenceOf = (id) => (/** @type {string} */ path) => url`/api/v1/jobs/${id}/evidence?path=${path}`;

/**
 * The finished jobs just before this one, newest first, with their results.
 * @param {Wire.Job} job
 * @returns {Promise<Wire.Job[]>}
 */
async function jobsBefore(job) {
  /** @type {{jobs: Wire.Job[]}} */
  const { jobs } = await get("/api/v1/jobs?limit=100");
  const earlier = jobs.filter(
    (each) => each.state === "done" && each.name === job.name && Date.parse(each.createdAt) < Date.parse(job.createdAt),
  );
  return Promise.all(earlier.slice(0, jobsBack).map((each) => get(url`/api/v1/jobs/${each.id}`).catch(() => each)));
}

/**
 * Keeps a run up to date from its job's events, until the job ends.
 * @param {string} id
 * @param {Wire.Run} run changed in place
 * @param {AbortSignal} signal
 * @param {{changed: () => void, ended: () => void}} on
 */
function follow(id, run, signal, on) {
  const events = new EventSource(url`/api/v1/jobs/${id}/events`);
  signal.addEventListener("abort", () => events.close());
  /** @type {Record<string, (event: Wire.JobEvent) => void>} */
  const handlers = {
    "job-waiting": ({ text }) => (run.warnings = text ? [`Waiting: ${text}`] : []),
    "task-started": () => Object.assign(run, { verdict: "running", warnings: [] }),
    "task-requeued": ({ text }) => (run.warnings = [`Back in the queue: ${text}`]),
    "task-progress": ({ progress }) => progress && apply(run.tests, progress),
    // Only now is a test's evidence on the server.
    "task-finished": ({ tests = [] }) =>
      (run.tests = [...run.tests.filter((known) => !tests.some((test) => keyOf(test) === keyOf(known))), ...tests]),
    "job-finished": () => [events.close(), on.ended()],
  };
  let due = 0;
  for (const [type, handle] of Object.entries(handlers)) {
    events.addEventListener(type, ({ data }) => {
      handle(withoutEvidence(JSON.parse(data)));
      due ||= setTimeout(() => [(due = 0), on.changed()], 100);
    });
  }
}

/**
 * Progress names files that are still on the agent.
 * @param {Wire.JobEvent} event
 */
function withoutEvidence(event) {
  const { test, step } = event.progress ?? {};
  for (const each of [step, ...(test?.steps ?? [])]) {
    delete each?.screenshot;
    delete each?.screen;
  }
  delete test?.log;
  delete test?.video;
  return event;
}

/** @type {import("../lib/shell.js").Page} */
export async function jobPage(visit) {
  const address = url`/api/v1/jobs/${visit.id}`;
  /** @type {[Wire.Job, Wire.Agent[]]} */
  const [job, agents] = await Promise.all([get(address), get("/api/v1/agents")]);
  /** @type {Promise<Wire.Job[]> | undefined} */
  let earlier;
  const download = (/** @type {string} */ label, /** @type {string} */ href, /** @type {string} */ extension) =>
    h("a", { class: "button", href, download: `tapfarm-${job.id}.${extension}` }, icon("download"), label);
  const cancel = () =>
    ask("Cancel this job?", h("p", {}, "Running tests are stopped. Results that are already in are kept."), "Yes, cancel it", () =>
      send("POST", `${address}/cancel`),
    );

  const show = runView(visit, {
    name: nameOf(job),
    evidence: evidenceOf(job.id),
    past: async ({ id, platform }) =>
      (await (earlier ??= jobsBefore(job))).flatMap((each) => {
        const test = each.result?.tests.find((other) => other.id === id && other.platform === platform);
        return test ? [{ name: `job ${each.id}`, href: url`#/jobs/${each.id}?test=${id}`, test, evidence: evidenceOf(each.id) }] : [];
      }),
    actions: () =>
      job.result ? [download("JSON", address, "json"), download("JUnit", `${address}/junit`, "xml")] : button("Cancel the job", cancel),
  });
  /** @type {Wire.Run} */
  const run = { ...emptyRun(job.id, job.createdAt), ...job.result, verdict: stateOf(job) };
  const draw = () =>
    show({ ...run, tests: run.tests.map((test) => ({ ...test, agent: agents.find(({ id }) => id === test.agent)?.name })) });
  draw();
  if (!job.result) follow(job.id, run, visit.signal, { changed: draw, ended: visit.reload });
}
