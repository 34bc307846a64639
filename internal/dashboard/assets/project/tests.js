import { get, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { ask, button, empty, field, filter, foldingTable, header, input, note, rowLink } from "../lib/ui.js";
import { outcomes } from "../run/trends.js";
import { lastChoice, run, runWithOptions } from "./where.js";

/**
 * @param {string} file
 * @param {number | string} [line]
 */
export const editorAddress = (file, line) => url`#/tests/${file}` + (line ? `?line=${line}` : "");

/**
 * The file and line that a message starts with.
 * @param {string} message
 */
export function placeIn(message) {
  const [, file, line] = /^(.+?\.(?:ya?ml|feature)):(\d*)/i.exec(message) ?? [];
  return { file, line: Number(line) };
}

/** @param {Wire.Problem} problem */
function brokenFile({ message, hint }) {
  const { file, line } = placeIn(message);
  const shown = note("failed", message, hint);
  if (file) shown.append(h("a", { href: editorAddress(file, line) }, `Edit ${file}`));
  return shown;
}

/** @type {import("../lib/shell.js").Page} */
export async function testsPage({ root }) {
  /** @type {[{tests: {id: string, name: string, file: string, line?: number, tags: string[], steps: number}[], suites: {name: string, file: string, tests: number}[], shared: Record<string, Record<string, true>>, problems: Wire.Problem[], newFile: string}, Wire.Trends]} */
  const [{ tests, suites, shared, problems, newFile }, trends] = await Promise.all([get("/api/tests"), get("/api/trends")]);
  const trendOf = new Map(trends.tests.map((trend) => [trend.id, trend]));
  const runButton = (/** @type {string} */ file) =>
    h(
      "span",
      "row end",
      button([icon("play"), "Run"], () => run([file]), "slight"),
    );
  const create = () =>
    ask("New test", field("File", input("file", { value: newFile, required: true })), "Create", ({ file }) => {
      location.hash = `${editorAddress(file.trim())}?new`;
    });

  const lists = h(
    "div",
    "stack",
    foldingTable(
      ["Test", "File", ">Steps", "Latest verdicts", ""],
      tests.map(({ id, name, file, line, tags, steps }) => {
        const trend = trendOf.get(id);
        const place = line ? `${file}:${line}` : file;
        return [
          [rowLink(editorAddress(file, line), name), " ", tags.map((tag) => h("span", "chip", tag))],
          h("span", "quiet", place),
          steps,
          trend ? outcomes(trend, "run", 12) : h("span", "quiet", "Not run lately"),
          runButton(place),
        ];
      }),
    ),
    suites.length > 0 && [
      h("h2", "section", "Suites"),
      foldingTable(
        ["Suite", "File", ">Tests", ""],
        suites.map(({ name, file, tests }) => [rowLink(editorAddress(file), name), h("span", "quiet", file), tests, runButton(file)]),
      ),
    ],
    Object.keys(shared).length > 0 && [
      h("h2", "section", "Shared steps"),
      foldingTable(
        ["File", ">Used by"],
        Object.entries(shared).map(([file, users]) => [rowLink(editorAddress(file), file), count(Object.keys(users).length, "test")]),
      ),
    ],
  );

  fill(
    root,
    header(
      "Tests",
      "Edit, check and run the project's tests.",
      tests.length > 0 && [
        filter("Filter tests", lists),
        button("Run with…", () => runWithOptions([])),
        button([icon("plus"), "New test"], create, "primary"),
      ],
    ),
    lastChoice(),
    problems.map(brokenFile),
    tests.length > 0
      ? lists
      : empty(
          "tests",
          "No tests yet",
          "Write the steps in plain language, or tap through your app and let tapfarm write them.",
          button([icon("plus"), "New test"], create, "primary"),
          h("a", { class: "button", href: "#/live-screen" }, "Record one"),
        ),
  );
}
