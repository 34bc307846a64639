import { get, poll, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { count, dotted, duration } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { button, code, empty, filter, foldingTable, header, note, pill, rowLink, when } from "../lib/ui.js";
import { picture } from "../run/picture.js";
import { shot } from "../run/shot.js";

const tones = { critical: "failed", warning: "healed", info: "skipped" };
const severities = /** @type {Wire.Severity[]} */ (Object.keys(tones));
const endings = {
  explored: "Had nothing left to try",
  steps: "Used all its steps",
  time: "Ran out of time",
  interrupted: "Was interrupted",
  error: "Could not go on",
};

/** @param {(severity: Wire.Severity) => number} number */
function tally(number) {
  const pills = severities.filter(number).map((severity) => pill(`${number(severity)} ${severity}`, tones[severity]));
  return h("span", "row", pills.length > 0 ? pills : pill("no findings", "passed"));
}

/** @type {import("../lib/shell.js").Page} */
export async function explorationsPage({ root, signal }) {
  const list = h("div", "stack");
  fill(root, header("Explorations", "What personas found that no test covers.", filter("Filter this page", list)), list);
  const draw = whenChanged((/** @type {Wire.Explored[]} */ all) =>
    fill(
      list,
      all.length > 0
        ? foldingTable(
            ["Exploration", "Goal", "Target", "Findings", ">Time", ">Started"],
            all.map((one) => [
              rowLink(url`#/explorations/${one.id}`, `Exploration ${one.id}`),
              one.goal,
              h("span", "quiet", dotted(one.target, one.platform)),
              tally((severity) => one[severity]),
              duration(one.durationMs),
              when(one.startedAt),
            ]),
          )
        : empty("explore", "Nothing explored yet", [
            "Send personas through your app with ",
            code('tapfarm explore --url URL --goal "sign up"'),
            ". They need no model.",
          ]),
    ),
  );
  await poll(signal, 3000, async () => draw(await get("/api/explorations")));
}

/**
 * @param {Wire.Finding} finding
 * @param {(path: string) => string} file
 */
function findingCard(finding, file) {
  const proof = !finding.confirmed
    ? "not shown again by a replay"
    : finding.testFails
      ? "replayed; fails until this is fixed"
      : "replayed; leads there, and passes";
  return h(
    "details",
    { class: "card pad finding", open: finding.severity === "critical" },
    h(
      "summary",
      { "data-item": true },
      pill(finding.severity, tones[finding.severity]),
      finding.opinion && pill("a model's opinion", "running"),
      h("b", {}, finding.description),
    ),
    h(
      "div",
      "sides",
      h(
        "div",
        "stack",
        h("p", "quiet small", dotted(finding.kind, finding.screen, `met by ${finding.personas.join(", ")}`)),
        finding.evidence && h("pre", "lines", finding.evidence),
        finding.fix && h("p", {}, h("b", {}, "Suggested fix. "), finding.fix),
        finding.test &&
          h("p", {}, h("a", { href: file(finding.test), target: "_blank" }, finding.test), h("span", "quiet small", ` (${proof})`)),
        h(
          "ol",
          "recorded",
          finding.steps.map((step) => h("li", {}, step.length > 200 ? `${step.slice(0, 200)}…` : step)),
        ),
      ),
      finding.screenshot && shot("", { evidence: file }, { screenshot: finding.screenshot, target: finding.target }),
    ),
  );
}

/**
 * @param {Wire.Place[]} places
 * @param {(path: string) => string} file
 */
function map(places, file) {
  const cards = new Map(places.map(({ name }) => [name, h("article", { class: "card pad place", tabindex: -1 })]));
  for (const { name, address, screenshot, personas, exits } of places) {
    fill(
      /** @type {HTMLElement} */ (cards.get(name)),
      screenshot && picture(file(screenshot), {}, name),
      h("h3", {}, name),
      h("p", "quiet small", dotted(address, `seen by ${count(personas.length, "persona")}`)),
      exits.map(({ step, to }) =>
        h(
          "p",
          "small",
          `${step} → `,
          button(to, () => cards.get(to)?.focus(), "link"),
        ),
      ),
    );
  }
  return h("div", "wall", [...cards.values()]);
}

/** @type {import("../lib/shell.js").Page} */
export async function explorationPage({ root, id }) {
  /** @type {Wire.Exploration} */
  const found = await get(url`/api/explorations/${id}`);
  const file = (/** @type {string} */ path) => url`/api/explorations/${found.id}/files/${path}`;
  const section = (/** @type {string} */ title) => h("h2", "section", title);
  fill(
    root,
    header(
      [`Exploration ${found.id}`, tally((severity) => found.findings.filter((finding) => finding.severity === severity).length)],
      dotted(found.goal, found.target, found.platform, `seed ${found.seed}`, duration(found.durationMs)),
      found.goalTest && h("a", { class: "button", href: file(found.goalTest), target: "_blank" }, icon("tests"), "The goal as a test"),
      h("a", { class: "button", href: file("report.html"), download: `tapfarm-exploration-${found.id}.html` }, icon("download"), "Report"),
    ),
    found.error && note("failed", found.error),
    found.warnings.map((warning) => note("healed", warning)),
    found.findings.map((finding) => findingCard(finding, file)),
    found.patterns.length > 0 && [
      section("Patterns"),
      h(
        "ul",
        "recorded",
        found.patterns.map((pattern) => h("li", {}, pattern)),
      ),
    ],
    section("Personas"),
    foldingTable(
      ["Persona", "Outcome", ">Steps", ">Screens", ">Findings"],
      found.personas.map((persona) => [
        h("b", { title: persona.description }, persona.name),
        [
          h("p", {}, dotted(persona.goalReached && "Reached the goal", endings[persona.ended], persona.error)),
          h("p", "quiet small", persona.notes.join(" ")),
        ],
        persona.steps,
        persona.screens,
        persona.findings,
      ]),
    ),
    found.screens.length > 0 && [section("Map"), map(found.screens, file)],
  );
}
