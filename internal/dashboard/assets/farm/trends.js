import { get, poll, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, dotted } from "../lib/format.js";
import { empty, foldingTable, header, rowLink } from "../lib/ui.js";
import { resultKey } from "./common.js";

/** @param {Wire.FlakyTest} test */
function testRow({ id, name, file, jobName, device, flips, outcomes }) {
  const link = (/** @type {Wire.JobOutcome} */ { job, task }) => url`#/jobs/${job}?test=${resultKey(task, id)}`;
  const latest = outcomes.filter(({ verdict }) => verdict !== "passed").at(-1) ?? outcomes[0];
  const marks = outcomes.slice(-20).map((outcome) => {
    const title = `Job ${outcome.job}: ${outcome.verdict}`;
    return h("a", { href: link(outcome), class: outcome.verdict, title, "aria-label": title, tabindex: -1 });
  });
  return [[rowLink(link(latest), name), h("p", "quiet small", dotted(file, jobName))], device, h("span", "outcomes", marks), flips];
}

/** @param {Wire.FailingDevice} device */
const deviceRow = ({ agent, device, name, tests, failed, errors, alone, lost, lastJob }) => [
  [rowLink(url`#/jobs/${lastJob}`, `${device} on ${agent}`), h("p", "quiet small", name)],
  tests,
  failed,
  errors,
  alone,
  lost,
];

/**
 * @param {HTMLElement} root
 * @param {Wire.FarmTrends} trends
 */
function draw(root, { jobs, tests, devices }) {
  if (jobs === 0) {
    fill(
      root,
      header("Trends", ""),
      empty("trends", "No trends yet", "After a few jobs, this page shows flaky tests and failing devices."),
    );
    return;
  }
  fill(
    root,
    header("Trends", `The last ${count(jobs, "finished job")}.`),
    h("h2", "section", "Flaky tests"),
    tests.length > 0
      ? foldingTable(["Test", "On", "Verdicts, oldest first", ">Flips"], tests.map(testRow))
      : h("p", "quiet", "No test has needed a retry, or keeps changing its verdict."),
    h("h2", "section", "Failing devices"),
    devices.length > 0
      ? foldingTable(["Device", ">Tests", ">Failed", ">Errors", ">Passed elsewhere", ">Given back"], devices.map(deviceRow))
      : h("p", "quiet", "No test has failed on any device."),
  );
}

/** @type {import("../lib/shell.js").Page} */
export async function trendsPage({ root, signal }) {
  // Trends cost the farm much, so they are read again only after it has been away.
  let current = false;
  await poll(signal, 2000, async () => {
    const wasCurrent = current;
    current = false;
    if (wasCurrent) await get("/api/v1/me");
    else draw(root, await get("/api/v1/trends"));
    current = true;
  });
}
