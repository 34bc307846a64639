import { get, poll, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, dotted, duration, green, method } from "../lib/format.js";
import { ask, button, card, empty, field, filter, form, header, input, note, pill, problem, submit } from "../lib/ui.js";
import { controls, download, liveLog } from "./controls.js";
import { elementMenu } from "./menu.js";
import { mirror } from "./mirror.js";
import { editorAddress } from "./tests.js";
import { video } from "./video.js";

// A page that nobody uses stops looking, so that its session goes idle and lets the device go.
const lookForMs = 2 * 60_000;

/** @type {import("../lib/shell.js").Page} */
export const sessionPage = (visit) => liveScreen(visit);

/**
 * @typedef {object} Held a farm's phone
 * @property {string} base what the session's routes are under
 * @property {string} screen its video's address
 * @property {string} again the page that opens a new session
 * @property {HTMLElement} giveBack
 */

/**
 * @param {import("../lib/shell.js").Visit} visit
 * @param {Held} [held]
 */
export async function liveScreen({ root, id, signal, reload }, held) {
  const base = held?.base ?? "";
  const address = base + url`/api/sessions/${id}`;
  /** @type {Wire.Session} */
  let session = await get(address);
  const [recorded, outcome] = [h("div", "stack"), h("div", { role: "status" })];
  const text = input("text", { "aria-label": "Step", placeholder: 'Tap "Sign in"', required: true, class: "grow" });
  const recording = input("record", { type: "checkbox", role: "switch" });
  const touch = input("touch", { type: "checkbox", role: "switch", checked: !!held });
  // A click is a touch or a recorded tap, never both.
  touch.addEventListener("change", () => (recording.checked &&= !touch.checked));
  recording.addEventListener("change", () => (touch.checked &&= !recording.checked));
  const touching = () => touch.checked;
  const live = session.open && session.attached ? video(held?.screen ?? `${address}/video`, signal) : undefined;
  let lastUse = Date.now();
  for (const kind of ["pointermove", "pointerdown", "keydown"])
    addEventListener(kind, () => (lastUse = Date.now()), { signal, capture: true });

  const save = () =>
    ask("Save as a test", field("Name", input("name", { required: true })), "Save the test", async ({ name }) => {
      await queue;
      if (held) return download(`${name}.yaml`, new Blob([await get(address + url`/test?name=${name}`)]));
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
              button("Drop the last", () => queue.then(() => send("DELETE", `${address}/steps`)).then(drawRecording)),
            ),
          ]
        : h(
            "p",
            "quiet",
            session.attached ? "With Touch off, click" : "Click",
            " an element to tap it, check it or type into it. The wheel scrolls. Each step that passes is added here.",
          ),
    );
  }

  const look = async () => view.show(await send("POST", `${address}/frames?video=${live?.hidden === false}`));

  // Steps are done one at a time, in the order of the clicks, however fast those come.
  let queue = Promise.resolve();
  let [waiting, failures, scrolling] = [0, 0, false];

  /**
   * @param {string | Promise<string>} wording "" is no step
   * @param {boolean} [needed] whether the steps behind it depend on it
   */
  function perform(wording, needed = true) {
    const failuresThen = failures;
    const worded = Promise.resolve(wording);
    worded.catch(() => {}); // it is reported in its turn
    waiting++;
    view.screen.ariaBusy = "true";
    return (queue = queue.then(async () => {
      const failure = failures === failuresThen && (await worded.then(tryStep).catch(problem));
      waiting--;
      if (failure) fill(outcome, failure, needed && waiting > 0 && h("p", "quiet", `${count(waiting, "later click")} went unrecorded.`));
      if (failure && needed) failures++;
      if (waiting === 0) view.screen.ariaBusy = null;
    }));
  }

  /**
   * @param {string} step
   * @returns {Promise<HTMLElement | false>} why it failed
   */
  async function tryStep(step) {
    if (!step) return false;
    fill(outcome, note("running", step));
    /** @type {Wire.Step} */
    const done = await send("POST", `${address}/steps`, { text: step });
    if (green(done.verdict) && text.value === step) text.value = "";
    await Promise.all([drawRecording(), waiting === 1 && look()]);
    if (!green(done.verdict)) return note(done.verdict, done.error);
    fill(outcome, note(done.verdict, dotted(done.verdict, method(done.resolvedBy), duration(done.durationMs))));
    return false;
  }

  /** @type {Parameters<typeof mirror>[1]} */
  function choose(frame, element, click) {
    /** @returns {Promise<Wire.Offer>} */
    const offerFor = (value = "") => get(base + url`/api/frames/${frame.key}/steps?element=${element.number}&text=${value}`);
    const tapAtOnce = recording.checked && click.type === "click";
    const enter = (/** @type {string} */ value) =>
      perform(offerFor(value).then((offer) => offer.enter || Promise.reject(new Error("That text cannot be written as a step."))));
    perform(
      offerFor().then((offer) => {
        if (tapAtOnce && offer.control && offer.tap && !offer.enter) return offer.tap;
        if (!signal.aborted) elementMenu(element, offer, click, perform, enter);
        return "";
      }),
    );
  }

  /** @param {string} direction */
  function scroll(direction) {
    if (touching()) return hands?.scroll(direction);
    if (!scrolling) perform(`Scroll ${direction}`, false).then(() => (scrolling = false));
    scrolling = true;
  }

  const view = mirror(base, choose, scroll, touching, live);
  const hands = live && controls(address, session, view, { touching, look, signal });

  const close = () => send("DELETE", address).then(() => (session.steps.length > 0 ? reload() : location.assign("#/live-screen")));
  const restart = () =>
    ask(
      "Start again?",
      h("p", {}, `The app opens afresh${session.reset ? " with its data deleted" : ""}, and the recorded steps are dropped.`),
      "Yes, start again",
      () => queue.then(() => send("POST", `${address}/restart`)).then(reload),
    );
  const keptData =
    !held && session.platform !== "web" && !session.reset && "The app kept its data, so a test will find it as this recording leaves it.";
  const head = header(
    [session.deviceName || session.platform, session.open ? pill("live", "running") : pill("closed", "skipped")],
    session.fallback || keptData,
    hands && h("label", "row", touch, "Touch"),
    session.open && h("label", "row", recording, "Record taps"),
    held?.giveBack ?? (session.open && [button("Start again", restart), button("Close the session", close)]),
  );
  await drawRecording();
  if (!session.open) {
    fill(
      root,
      head,
      empty(
        "live",
        "This session has ended",
        "It was closed, was left idle, or gave its phone to a run.",
        h("a", { class: "button", href: held?.again ?? "#/live-screen" }, "Open another"),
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
        hands?.panel,
        card(
          "Try a step",
          form("stack", (values) => perform(values.text), h("div", "row", text, submit("Try"))),
          outcome,
        ),
        card("Recording", recorded),
        liveLog(address, signal),
      ),
    ),
  );
  await poll(signal, 1000, async () => {
    if (!(await get(address)).open) reload();
    else if (waiting === 0 && !hands?.busy() && Date.now() - lastUse < lookForMs) await look();
  });
}
