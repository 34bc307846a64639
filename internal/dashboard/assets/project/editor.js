import { Refusal, get, send, url } from "../lib/api.js";
import { all, fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { ask, button, card, code, header, note, toast } from "../lib/ui.js";
import { diff } from "./diff.js";
import { editorAddress, placeIn } from "./tests.js";
import { lastChoice, remembered, run } from "./where.js";

const starter = 'name: New test\nsteps:\n  - Verify "Welcome" is visible\n';
const featureStarter = 'Feature: New feature\n\n  Scenario: New scenario\n    Then I see "Welcome"\n';
const examples = [
  'Tap "Sign in"',
  'Type "ada" into Email',
  "Type {{secret:PASSWORD}} into Password",
  "Turn on Dark mode",
  'Tap "Add" next to "Mug"',
  'Scroll to "Terms"',
  'Verify "Thank you" is visible',
  'Verify "Pay" is disabled',
  "Go back",
];

/** Edits that were not saved, by file. They outlast a visit to another page. @type {Map<string, {content: string, revision: string}>} */
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

/** @type {import("../lib/shell.js").Page} */
export async function editorPage({ root, id: file, query, signal, reload }) {
  /** @type {{content: string, revision: string}} */
  let saved = await get(url`/api/test?file=${file}`).catch((error) => {
    if (error instanceof Refusal && error.status === 404 && query.has("new"))
      return { content: /\.feature$/i.test(file) ? featureStarter : starter, revision: "" };
    throw error;
  });
  // A text area has only \n. The file keeps the line ends that it had.
  const ending = saved.content.includes("\r\n") ? "\r\n" : "\n";
  let { content: initial, revision } = drafts.get(file) ?? saved;
  const text = h("textarea", { "aria-label": "The test's text", spellcheck: "false", wrap: "off", autofocus: true }, initial);
  const content = () => text.value.replaceAll("\n", ending);
  const [gutter, findings, state] = [
    h("div", { class: "gutter", "aria-hidden": true }),
    h("div", { class: "stack", role: "status" }),
    h("span"),
  ];
  /** @type {number[]} */ let faulty = [];

  function drawFrame() {
    const lines = text.value.split("\n");
    text.rows = Math.max(lines.length + 1, 18);
    fill(
      gutter,
      lines.map((_, i) => h("div", faulty.includes(i + 1) ? "failed" : "", i + 1)),
    );
    state.textContent = drafts.has(file) || !revision ? "Not saved" : "Saved";
  }

  /** @param {number} line */
  function selectLine(line) {
    const lines = text.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
    text.focus();
    text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }

  /** @param {Wire.Validation} validation */
  function drawFindings({ valid, tests, steps, problems, needModel, warnings }) {
    const located =
      (/** @type {string} */ tone) =>
      (/** @type {Wire.Problem} */ { message, hint }) => {
        const [place, shown] = [placeIn(message), note(tone, message, hint)];
        if (place.file === file && place.line) shown.append(button(`Go to line ${place.line}`, () => selectLine(place.line), "link"));
        return shown;
      };
    if (valid) runButton.hidden = tests === 0; // shared steps run only inside a test
    faulty = problems
      .map(({ message }) => placeIn(message))
      .filter((place) => place.file === file)
      .map(({ line }) => line);
    fill(
      findings,
      valid && note("passed", `Valid: ${count(steps, "step")}${needModel.length > 0 ? "" : ", and none needs a model"}.`),
      problems.map(located("failed")),
      needModel.map(located("healed")),
      warnings.map((warning) => note("healed", warning)),
    );
    drawFrame();
  }

  async function check() {
    const asked = content();
    const validation = await send("POST", "/api/test/check", { file, content: asked, where: remembered() });
    if (asked === content()) drawFindings(validation);
  }

  /** @returns {Promise<boolean>} whether the file now holds the text */
  async function save(replaces = revision) {
    const sent = content();
    /** @type {Wire.Validation & {saved: boolean, revision: string}} */
    const written = await send("PUT", "/api/test", { file, content: sent, replaces, where: remembered() }).catch((error) => {
      if (!(error instanceof Refusal) || error.status !== 409) throw error;
      return showConflict();
    });
    if (!written) return false;
    if (written.saved) {
      saved = { content: sent, revision: (revision = written.revision) };
      history.replaceState(null, "", editorAddress(file));
      noteEdit();
    }
    drawFindings(written);
    toast(written.saved ? `Saved ${file}.` : note("failed", "Not saved: mend the problems first."));
    return written.saved;
  }

  async function showConflict() {
    /** @type {{content: string, revision: string}} */
    const theirs = await get(url`/api/test?file=${file}`);
    const takeTheirs = () => [drafts.delete(file), all(document, "dialog").forEach((shown) => shown.remove()), reload()];
    ask(
      revision ? "The file has changed" : "The file exists already",
      [
        h("p", {}, `Something else wrote ${file}. Overwriting it removes the lines marked − and adds those marked +.`),
        diff(theirs.content, content()),
        h("p", {}, button("Drop my edit and load the file", takeTheirs, "link")),
      ],
      "Overwrite it",
      () => save(theirs.revision), // a further change asks again
    );
  }

  function noteEdit() {
    if (content() === saved.content) drafts.delete(file);
    else drafts.set(file, { content: content(), revision });
    drawFrame();
  }

  let pause = 0;
  text.addEventListener("input", () => {
    noteEdit();
    clearTimeout(pause);
    pause = setTimeout(check, 300);
  });
  const saveButton = button("Save", () => save());
  const runButton = button(
    [icon("play"), "Save and run"],
    async () => ((revision && !drafts.has(file)) || (await save())) && run([file]),
    "primary",
  );
  addEventListener(
    "keydown",
    (event) => {
      const control = (event.ctrlKey || event.metaKey) && { s: saveButton, Enter: runButton }[event.key];
      if (!control || control.hidden) return;
      event.preventDefault();
      control.click();
    },
    { signal },
  );

  fill(
    root,
    header(
      file,
      state,
      button("Discard changes", () => [drafts.delete(file), reload()], "slight"),
      saveButton,
      runButton,
    ),
    lastChoice(),
    h(
      "div",
      "editing",
      h("div", "card editor", gutter, text),
      h(
        "div",
        "stack",
        findings,
        card(
          "Steps that need no model",
          h(
            "ul",
            "examples",
            examples.map((step) => h("li", {}, code(step))),
          ),
        ),
      ),
    ),
  );
  await check();
  text.setSelectionRange(0, 0);
  if (query.has("line")) selectLine(Number(query.get("line")));
}
