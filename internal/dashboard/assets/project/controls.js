// Using a phone by hand: touches, keys, buttons and dropped apps. None of it is recorded.
import { get, poll, request, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { ask, button, field, filter, input, note, problem, toast } from "../lib/ui.js";
import { pointAt } from "../run/elements.js";
import { logLines } from "../run/log.js";

/** @typedef {{kind: string, from?: number[], to?: number[], ms?: number, text?: string}} Input */

const slopPixels = 8;
const longPressMs = 500;
// The keyCode of a key that an input method has taken, which Safari sends after the composition has ended.
const inputMethodKey = 229;
const namedKeys = ["Enter", "Backspace", "Delete", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const link = h("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Sends inputs one at a time. Letters that wait are sent together.
 * @param {string} address the session's
 * @param {() => Promise<void>} look
 */
function inputQueue(address, look) {
  /** @type {Input[]} */
  const waiting = [];
  let busy = false;
  async function drain() {
    busy = true;
    try {
      for (let next; (next = waiting.shift());) await send("POST", `${address}/input`, next);
    } catch (error) {
      waiting.length = 0; // they were meant for what that one would have led to
      toast(problem(error));
    }
    busy = false;
    await look().catch(() => {}); // the next look reports it
  }
  return {
    busy: () => busy,
    /** @param {Input} next */
    add(next) {
      const last = waiting.at(-1);
      if (last?.kind === "type" && next.kind === "type") last.text += next.text ?? "";
      else waiting.push(next);
      if (!busy) drain();
    },
  };
}

/**
 * @param {ReturnType<typeof import("./mirror.js").mirror>} view
 * @param {() => boolean} touching whether the picture is the phone's glass, and not the inspector's
 * @param {(input: Input) => void} add
 */
function listen({ glass, viewport }, touching, add) {
  /** @type {PointerEvent | undefined} */ let down;
  /** @type {PointerEvent | undefined} */ let moved;
  const at = (/** @type {MouseEvent} */ event) => pointAt(event, glass, viewport()).map(Math.floor);
  // Only a text field gets what comes with no key of its own: an input method's words, a dead key's accent, a paste.
  const keyboard = h("textarea", { "aria-label": "Type on the phone", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const flush = () => {
    if (keyboard.value && touching()) add({ kind: "type", text: keyboard.value });
    keyboard.value = "";
  };
  keyboard.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flush());
  keyboard.addEventListener("compositionend", flush);
  glass.append(keyboard);
  glass.tabIndex = -1;
  glass.addEventListener("click", () => touching() && keyboard.focus({ preventScroll: true }));
  glass.classList.add("touchable");
  glass.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !touching()) return;
    [down, moved] = [event, undefined];
    glass.setPointerCapture(event.pointerId);
  });
  glass.addEventListener("pointermove", (event) => {
    if (down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > slopPixels) moved ??= event;
  });
  glass.addEventListener("pointercancel", () => (down = undefined));
  glass.addEventListener("pointerup", (up) => {
    if (!down) return;
    const held = (moved ?? up).timeStamp - down.timeStamp > longPressMs;
    const kind = moved ? (held ? "drag" : "swipe") : held ? "hold" : "tap";
    add({ kind, from: at(down), to: at(up), ms: Math.round(up.timeStamp - down.timeStamp) });
    down = undefined;
  });
  // Tab stays the page's, so that a keyboard can leave the picture.
  glass.addEventListener("keydown", (event) => {
    const typed = [...event.key].length === 1 && (!(event.ctrlKey || event.metaKey) || event.getModifierState("AltGraph"));
    if (event.isComposing || event.keyCode === inputMethodKey) return;
    if (!touching() || (!typed && !namedKeys.includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    add({ kind: typed ? "type" : "key", text: event.key });
  });
}

/**
 * @param {string} address the session's
 * @param {Wire.Session} session
 * @param {ReturnType<typeof import("./mirror.js").mirror>} view
 * @param {{touching: () => boolean, look: () => Promise<void>, signal: AbortSignal}} page
 */
export function controls(address, session, view, { touching, look, signal }) {
  const queue = inputQueue(address, look);
  listen(view, touching, queue.add);

  const progress = h("div", { role: "status" });
  let working = 0;
  /**
   * @param {string} doing
   * @param {() => Promise<string>} work says what came of it
   */
  async function slowly(doing, work) {
    working++;
    fill(progress, note("running", doing));
    fill(progress, await work().then((done) => note("passed", done), problem));
    working--;
  }
  /** @param {File | undefined} file */
  const install = (file) =>
    file &&
    slowly(`Installing ${file.name}`, async () => {
      const { id } = await (await request(address + url`/app?name=${file.name}`, { method: "POST", body: file })).json();
      return `Installed ${id}.`;
    });
  const chooser = input("app", { type: "file", hidden: true, accept: session.platform === "ios" ? ".ipa" : ".apk" });
  chooser.addEventListener("change", () => [install(chooser.files?.[0]), (chooser.value = "")]);
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => [event.preventDefault(), install(event.dataTransfer?.files[0])], { signal });

  /**
   * @param {string} label
   * @param {string} text
   */
  const key = (label, text) => button(label, () => queue.add({ kind: "key", text }));
  const rotate = () => {
    const [left, top, right, bottom] = view.viewport();
    queue.add({ kind: "rotate", text: right - left > bottom - top ? "portrait" : "landscape" });
  };
  const openLink = () =>
    ask(
      "Open a link",
      field("Link", input("text", { required: true, placeholder: "https://example.com or shop://cart" })),
      "Open it",
      ({ text }) => send("POST", `${address}/input`, { kind: "link", text: text.trim() }),
    );
  const screenshot = async () => download("screenshot.png", await (await request(`${address}/screenshot`)).blob());
  const reboot = () =>
    ask(
      "Restart the phone?",
      h("p", {}, "That can take a few minutes. One with a passcode must then be unlocked by hand."),
      "Yes, restart it",
      () => {
        slowly("The phone is restarting", () => send("POST", `${address}/reboot`).then(() => "The phone has restarted."));
      },
    );

  return {
    busy: () => queue.busy() || working > 0,
    /** @param {string} toward */
    scroll(toward) {
      const [left, top, right, bottom] = view.viewport();
      const [across, along] = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] }[toward] ?? [0, 0];
      const at = (/** @type {number} */ share) =>
        [left + (right - left) * (0.5 + across * share), top + (bottom - top) * (0.45 + along * share)].map(Math.floor);
      queue.add({ kind: "swipe", from: at(0.15), to: at(-0.15), ms: 250 });
    },
    panel: h(
      "section",
      "card pad",
      h("h2", {}, "Phone"),
      h(
        "div",
        "row",
        key("Back", "Back"),
        key("Home", "Home"),
        session.platform === "android" && key("Recent apps", "AppSwitch"),
        key("Volume up", "VolumeUp"),
        key("Volume down", "VolumeDown"),
        button("Rotate", rotate),
        button("Open a link", openLink),
        button("Install an app", () => chooser.click()),
        button("Screenshot", screenshot),
        button("Restart", reboot),
        chooser,
      ),
      h("p", "quiet small", "With Touch on, click, drag and type on the picture; a right click inspects. Drop an app here to install it."),
      progress,
    ),
  };
}

/**
 * The end of the log, which is followed while it is unfolded.
 * @param {string} address the session's
 * @param {AbortSignal} signal
 */
export function liveLog(address, signal) {
  const lines = h("div", "live-log");
  const panel = h("details", "card", h("summary", {}, "Log"), h("div", "pad", filter("Filter the log", lines, "li")), lines);
  const draw = whenChanged((/** @type {Wire.LogEntry[]} */ entries) => {
    const atEnd = lines.scrollTop + lines.clientHeight >= lines.scrollHeight - slopPixels;
    fill(lines, entries.length > 0 ? logLines(entries) : h("p", "pad quiet", "Nothing has been logged yet."));
    if (atEnd) lines.scrollTop = lines.scrollHeight;
  });
  const refresh = async () => {
    if (panel.open) await get(`${address}/log`).then(draw, (error) => fill(lines, problem(error)));
  };
  panel.addEventListener("toggle", refresh);
  poll(signal, 1000, refresh);
  return panel;
}
