import { get, poll, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { count, dotted, duration } from "../lib/format.js";
import { code, empty, figure, filter, header, mark, rowLink, shares, table, when } from "../lib/ui.js";

/**
 * A job's verdict, or how far it has come.
 * @param {Wire.Job} job
 * @returns {Wire.State}
 */
export const stateOf = ({ state, verdict }) => (state === "done" ? (verdict ?? "skipped") : state);

/** @param {Wire.Job} job */
export const nameOf = ({ id, name }) => name || `Job ${id}`;

/** @param {Wire.Job} job */
function jobRow(job) {
  const { queued, running, done } = job.tasks;
  const progress = job.finishedAt ? stateOf(job) : `${done} of ${queued + running + done} done`;
  return [
    h("span", "row", mark(stateOf(job)), rowLink(url`#/jobs/${job.id}`, nameOf(job))),
    h("span", "quiet", dotted(job.submitter, job.ticket)),
    [
      h("span", "row", shares(job.finishedAt ? { [stateOf(job)]: 1 } : { running: running + done, queued }), h("span", "quiet", progress)),
      job.waiting && h("p", "small", job.waiting),
    ],
    job.finishedAt ? duration(Date.parse(job.finishedAt) - Date.parse(job.createdAt)) : "",
    when(job.createdAt),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function jobsPage({ root, query, signal }) {
  const cursor = Number(query.get("cursor")) || 0;
  const [figures, list] = [h("div", "figures"), h("div", "stack")];
  fill(root, header("Jobs", "The queue, and what has been through it.", filter("Filter this page", list)), figures, list);

  const drawFigures = whenChanged(
    (/** @type {[{jobs: number, queued: number, running: number}, Wire.FarmDevice[]]} */ [queue, devices]) => {
      const free = devices.filter(({ state, job, reservation }) => state === "ready" && !job && !reservation);
      fill(
        figures,
        figure("Queued", queue.queued, `tests or suites, of ${count(queue.jobs, "open job")}`),
        figure("Running", queue.running, "tests or suites"),
        figure("Free devices", free.length, `of ${devices.length}`),
      );
    },
  );
  const drawList = whenChanged((/** @type {{jobs: Wire.Job[], next?: number}} */ { jobs, next }) =>
    fill(
      list,
      jobs.length > 0
        ? table(["Job", "From", "Progress", ">Time", ">Submitted"], jobs.map(jobRow))
        : empty(
            "runs",
            cursor ? "No older jobs" : "No jobs yet",
            ["Send a project with ", code(`tapfarm run --farm ${location.origin}`), ", or post to ", code("/api/v1/jobs"), "."],
            h("a", { class: "button", href: "/api/v1/openapi.json" }, "See the API"),
          ),
      h(
        "div",
        "row end",
        cursor > 0 && h("a", { class: "button", href: "#/jobs" }, "Newest"),
        !!next && h("a", { class: "button", href: `#/jobs?cursor=${next}` }, "Older"),
      ),
    ),
  );
  await poll(signal, 2000, async () => {
    const [page, queue, devices] = await Promise.all([
      get(`/api/v1/jobs?cursor=${cursor}&limit=50`),
      get("/api/v1/queue"),
      get("/api/v1/devices"),
    ]);
    drawFigures([queue, devices]);
    drawList(page);
  });
}
