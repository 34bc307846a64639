import { get, poll, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { count, dotted, duration } from "../lib/format.js";
import { code, empty, figure, foldingTable, header, mark, problem, rowLink, shares, toast, when } from "../lib/ui.js";
import { nameOf, stateOf } from "./common.js";
import { apiQuery, searchForm } from "./search.js";

/** @typedef {{jobs: Wire.Job[], next?: number}} JobPage */

/** @param {Wire.Job} job */
function jobRow(job) {
  const { queued, running, done } = job.tasks;
  const progress = job.finishedAt ? stateOf(job) : `${done} of ${queued + running + done} done`;
  return [
    h("span", "row", mark(stateOf(job)), rowLink(url`#/jobs/${job.id}`, nameOf(job))),
    h("span", "quiet", dotted(job.submitter, job.ticket, job.rerunOf && "rerun")),
    [
      h("span", "row", shares(job.finishedAt ? { [stateOf(job)]: 1 } : { running: running + done, queued }), h("span", "quiet", progress)),
      job.waiting && h("p", "small", job.waiting),
    ],
    job.finishedAt ? duration(Date.parse(job.finishedAt) - Date.parse(job.createdAt)) : "",
    when(job.createdAt),
  ];
}

/** @param {Wire.Job[]} jobs */
const jobTable = (jobs) => foldingTable(["Job", "From", "Progress", ">Time", ">Submitted"], jobs.map(jobRow));

/**
 * @param {string} label
 * @param {URLSearchParams} query
 * @param {number} [cursor]
 */
function pageLink(label, query, cursor) {
  const target = new URLSearchParams(query);
  if (cursor) target.set("cursor", String(cursor));
  else target.delete("cursor");
  return h("a", { class: "button", href: `#/jobs?${target}` }, label);
}

/** @param {URLSearchParams} query */
const nothing = (query) =>
  query.size > 0
    ? empty("runs", "No job fits", "All of the farm's jobs were searched.", h("a", { class: "button", href: "#/jobs" }, "Show all jobs"))
    : empty(
        "runs",
        "No jobs yet",
        ["Send a project with ", code(`tapfarm run --farm ${location.origin}`), ", or post to ", code("/api/v1/jobs"), "."],
        h("a", { class: "button", href: "/api/v1/openapi.json" }, "See the API"),
      );

/**
 * Open jobs come first, however many have finished since they were sent.
 * @param {URLSearchParams} query
 * @param {JobPage} page
 * @param {JobPage} open
 */
function lists(query, page, open) {
  const others = page.jobs.filter((job) => !open.jobs.some(({ id }) => id === job.id));
  return [
    open.jobs.length > 0 && [h("h2", {}, "Open jobs"), jobTable(open.jobs)],
    !!open.next && h("div", "row end", pageLink("All open jobs", new URLSearchParams("state=open"))),
    others.length > 0 && [open.jobs.length > 0 && h("h2", "section", "Other jobs"), jobTable(others)],
    others.length + open.jobs.length === 0 && nothing(query),
    h("div", "row end", query.has("cursor") && pageLink("Newest", query), !!page.next && pageLink("Older", query, page.next)),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function jobsPage({ root, query, signal }) {
  const [figures, list] = [h("div", "figures brief"), h("div", "stack")];
  const drawFigures = whenChanged(
    (/** @type {[{jobs: number, queued: number, running: number}, Wire.FarmDevice[]]} */ [queue, devices]) => {
      const free = devices.filter(({ state, job, reservation, draining }) => state === "ready" && !job && !reservation && !draining);
      fill(
        figures,
        figure("Queued", queue.queued, `tests or suites, of ${count(queue.jobs, "open job")}`),
        figure("Running", queue.running, "tests or suites"),
        figure("Free devices", free.length, `of ${devices.length}`),
      );
    },
  );
  const drawList = whenChanged((/** @type {[string, JobPage, JobPage]} */ [, page, open]) => fill(list, ...lists(query, page, open)));

  async function refresh() {
    const asked = String(query);
    const [page, open, queue, devices] = await Promise.all([
      get(`/api/v1/jobs?${apiQuery(query)}`),
      asked ? { jobs: [] } : get("/api/v1/jobs?state=open&limit=20"),
      get("/api/v1/queue"),
      get("/api/v1/devices"),
    ]);
    drawFigures([queue, devices]);
    if (asked === String(query)) drawList([asked, page, open]); // the reader may have typed on
  }

  const search = searchForm(query, () => refresh().catch((error) => toast(problem(error))));
  fill(root, header("Jobs", "The queue, and what has been through it."), figures, search, list);
  await poll(signal, 2000, refresh);
}
