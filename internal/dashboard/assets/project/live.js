import { get, poll, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { dotted, duration, green, method } from "../lib/format.js";
import { ask, attempt, button, card, empty, field, filter, form, header, input, note, pill, submit } from "../lib/ui.js";
import { mirror } from "./mirror.js";
import { editorAddress } from "./tests.js";

// A page that nobody uses stops looking, so that its session goes idle and lets the device go.
const lookForMs = 2 * 60_000;

/** @type {import("../lib/shell.js").Page} */
export async function sessionPage({ root, id, signal, reload }) {
  const address = url`/api/sessions/${id}`;
  /** @type {Wire.Session} */
  let session = await get(address);
  const [recorded, outcome, suggestions] = [h("div", "stack"), h("div", { role: "status" }), h("div", "row")];
  const text = input("text", { "aria-label": "Step", placeholder: 'Tap "Sign in"', required: true, class: "grow" });
  const recording = input("record", { type: "checkbox", role: "switch" });
  let lastUse = Date.now();
  for (const kind of ["pointermove", "keydown"]) addEventListener(kind, () => (lastUse = Date.now()), { signal });

  const save = () =>
    ask("Save as a test", field("Name", input("name", { required: true })), "Save the test", async ({ name }) => {
      /** @type {Wire.Validation & {saved: boolean, file: string}} */
      const { saved, file, problems } = await send("POST", `${address}/save`, { name });
      if (!saved) throw new Error(problems.map(({ message }) => message).join("\n"));
      location.hash = editorAddress(file);
    });

  async function drawRecording() {
    session = await get(address);
    fill(
      recorded,
      session.steps.length > 0
        ? [
            h(
              "ol",
              "recorded",
              session.steps.map((step) => h("li", {}, step)),
            ),
            h(
              "div",
              "row",
              button("Save as a test", save, "primary"),
              button("Drop the last", () => send("DELETE", `${address}/steps`).then(drawRecording)),
            ),
          ]
        : h("p", "quiet", "Each step that passes is added here."),
    );
  }

  const look = async () => view.show(await send("POST", `${address}/frames`));

  /** @param {string} step */
  async function perform(step) {
    fill(outcome, note("running", step));
    /** @type {Wire.Step} */
    const done = await send("POST", `${address}/steps`, { text: step }).finally(() => fill(outcome));
    if (green(done.verdict)) text.value = "";
    fill(suggestions);
    await Promise.all([drawRecording(), look()]);
    fill(
      outcome,
      green(done.verdict)
        ? note(done.verdict, dotted(done.verdict, method(done.resolvedBy), duration(done.durationMs)))
        : note(done.verdict, done.error),
    );
  }

  /** @param {string} step */
  function propose(step) {
    const blank = step.indexOf('""') + 1;
    text.value = step;
    if (!blank) return;
    text.focus();
    text.setSelectionRange(blank, blank);
  }

  const view = mirror((frame, element) =>
    attempt(view.screen, async () => {
      /** @returns {Promise<{action: string, takesText: boolean, check: string}>} */
      const stepsFor = (value = "") => get(url`/api/frames/${frame.key}/steps?element=${element.number}&text=${value}`);
      const { action, takesText, check } = await stepsFor();
      fill(
        outcome,
        !action && !check && note("healed", `No wording names ${element.text} and nothing else.`, "Give it a label or an id in the app."),
      );
      fill(
        suggestions,
        [action, check].map((step) => step && button(step, () => propose(step), "chip")),
      );
      if (!recording.checked || !action) propose(action || check);
      else if (takesText)
        ask(element.text, field("Text", input("value")), "Enter it", async ({ value }) => perform((await stepsFor(value)).action));
      else await perform(action);
    }),
  );

  const close = () => send("DELETE", address).then(() => (session.steps.length > 0 ? reload() : location.assign("#/live-screen")));
  const restart = () =>
    ask("Start again?", h("p", {}, "The app opens afresh, and the recorded steps are dropped."), "Yes, start again", () =>
      send("POST", `${address}/restart`).then(reload),
    );
  const head = header(
    [session.deviceName || session.platform, session.open ? pill("live", "running") : pill("closed", "skipped")],
    session.fallback,
    session.open && [h("label", "row", recording, "Record taps"), button("Start again", restart), button("Close the session", close)],
  );
  await drawRecording();
  if (!session.open) {
    fill(
      root,
      head,
      empty(
        "live",
        "This session has ended",
        "Its device is free again.",
        h("a", { class: "button", href: "#/live-screen" }, "Open another"),
      ),
      card("Recording", recorded),
    );
    return;
  }
  fill(
    root,
    head,
    h(
      "div",
      "live",
      view.screen,
      h("section", "card pad elements", h("h2", {}, "Elements"), filter("Filter elements", view.tree, "button"), view.tree),
      h(
        "div",
        "stack",
        card(
          "Try a step",
          form("stack", (values) => perform(values.text), h("div", "row", text, submit("Try"))),
          suggestions,
          outcome,
        ),
        card("Recording", recorded),
      ),
    ),
  );
  await poll(signal, 1000, async () => {
    if (!(await get(address)).open) reload();
    else if (Date.now() - lastUse < lookForMs) await look();
  });
}
