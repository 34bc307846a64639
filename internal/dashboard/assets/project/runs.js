import { get, poll, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { duration, tally } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { button, code, empty, filter, foldingTable, header, mark, pill, rowLink, shares, when } from "../lib/ui.js";
import { lastChoice, run } from "./where.js";

const pageSize = 50;

/** @param {Wire.Summary} summary */
const finishedRow = ({ id, verdict, headline, killed, counts, durationMs, startedAt }) => [
  h("span", "row", mark(verdict), rowLink(url`#/runs/${id}`, `Run ${id}`)),
  verdict === "passed" && (counts.passed ?? 0) > 1 ? h("span", "quiet", "All passed") : [killed && pill("killed", "error"), " ", headline],
  h("span", "row", shares(counts), h("span", "quiet", tally(counts))),
  duration(durationMs),
  when(startedAt),
];

/** @param {Wire.Ongoing} ongoing */
const ongoingRow = ({ id, startedAt }) => [
  h("span", "row", mark("running"), rowLink(url`#/runs/${id}`, `Run ${id}`)),
  "Under way",
  shares({ running: 1 }),
  "",
  when(startedAt),
];

/** @type {import("../lib/shell.js").Page} */
export async function runsPage({ root, query, signal }) {
  const skip = Math.max(Number(query.get("skip")) || 0, 0);
  const list = h("div", "stack");
  fill(
    root,
    header(
      "Runs",
      "From this dashboard, the command line and assistants, as they happen.",
      filter("Filter this page", list),
      button([icon("play"), "Run all tests"], () => run([]), "primary"),
    ),
    lastChoice(),
    list,
  );

  const draw = whenChanged((/** @type {{underway: Wire.Ongoing[], runs: Wire.Summary[], more: boolean}} */ { underway, runs, more }) => {
    const rows = [...(skip ? [] : underway).map(ongoingRow), ...runs.map(finishedRow)];
    fill(
      list,
      rows.length > 0
        ? foldingTable(["Run", "Worst test", "Tests", ">Time", ">Started"], rows)
        : empty(
            "runs",
            skip ? "No older runs" : "No runs yet",
            ["Run your tests from here or with ", code("tapfarm run"), ". Each step will appear as it happens."],
            h("a", { class: "button", href: "#/tests" }, "See the tests"),
          ),
      h(
        "div",
        "row end",
        skip > 0 && h("a", { class: "button", href: `#/runs?skip=${Math.max(skip - pageSize, 0)}` }, "Newer"),
        more && h("a", { class: "button", href: `#/runs?skip=${skip + pageSize}` }, "Older"),
      ),
    );
  });
  await poll(signal, 1500, async () => draw(await get(`/api/runs?skip=${skip}`)));
}
