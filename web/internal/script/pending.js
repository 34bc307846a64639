// What a page is about to do by itself, so that a wait for it can be as short as is safe.

// Taken now, because they are about to be watched, and a page may replace them.
const { setTimeout: startTimer, requestAnimationFrame: requestFrame } = window;

/** A timer that starts this soon after an input belongs to it: frameworks run their effects a moment after the event. */
const reactionSpan = 100;
const inputEvents = ["input", "change", "click", "keydown", "keyup", "scroll"];

/** @type {Map<number, {due: number, every: number, reaction: boolean}>} */
const timers = new Map();
const activity = { inputAt: -Infinity, frames: 0, unforeseeable: false };

/** @param {any} owner @param {string} name @param {(result: any, args: any[]) => void} note runs after each call */
function afterCalls(owner, name, note) {
  if (typeof owner?.[name] !== "function") return;
  /** @type {(result: any, args: any[]) => any} */
  const noted = (result, args) => (note(result, args), result);
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => noted(Reflect.apply(original, self, args), args),
    construct: (original, args, kind) => noted(Reflect.construct(original, args, kind), args),
  });
}

export function watchPending() {
  for (const kind of inputEvents)
    addEventListener(
      kind,
      () => {
        activity.inputAt = performance.now();
      },
      { capture: true, passive: true },
    );
  afterCalls(window, "setTimeout", (id, [, delay]) => {
    const now = performance.now(),
      reaction = now - activity.inputAt < reactionSpan || inputEvents.includes(window.event?.type ?? "");
    timers.set(id, { due: now + (Number(delay) || 0), every: 0, reaction });
    // A twin runs right after the page's timer, whose own callback is left as it is.
    startTimer(() => timers.delete(id), delay);
  });
  afterCalls(window, "setInterval", (id, [, delay]) =>
    timers.set(id, { due: performance.now(), every: Number(delay) || 1, reaction: false }),
  );
  for (const name of ["clearTimeout", "clearInterval"]) afterCalls(window, name, (_, [id]) => timers.delete(id));
  afterCalls(window, "requestAnimationFrame", () => {
    activity.frames++;
    requestFrame(() => activity.frames--);
  });
  // After any of these, something can happen at a time that the page does not announce.
  const global = /** @type {any} */ (window);
  for (const [owner, names] of [
    [
      global,
      "WebSocket WebTransport EventSource Worker SharedWorker BroadcastChannel RTCPeerConnection FileReader requestIdleCallback open",
    ],
    [global.IDBFactory?.prototype, "open"],
    [global.CacheStorage?.prototype, "open match"],
    [global.Scheduler?.prototype, "postTask"],
    [global.AbortSignal, "timeout"],
    [global.Geolocation?.prototype, "getCurrentPosition watchPosition"],
    [global.SubtleCrypto?.prototype, "deriveBits deriveKey generateKey"],
    [global.CredentialsContainer?.prototype, "get create"],
    [global.MediaDevices?.prototype, "getUserMedia"],
    [global.HTMLMediaElement.prototype, "play"],
    [global.WebAssembly, "instantiate instantiateStreaming"],
  ])
    for (const name of names.split(" "))
      afterCalls(owner, name, () => {
        activity.unforeseeable = true;
      });
}

/** In milliseconds: how long the page will start nothing, and when a timer that an input started is due (0 if none is). */
export function pending() {
  const now = performance.now(),
    aMinute = 60_000;
  let idleFor = aMinute,
    reactsIn = Infinity;
  for (const { due, every, reaction } of timers.values()) {
    const wait = every ? 0 : Math.max(0, due - now);
    // An interval that is overdue looks like one that has just run, so only its first round can be foreseen.
    idleFor = Math.min(idleFor, every ? Math.max(0, due + every - now) : wait);
    if (reaction) reactsIn = Math.min(reactsIn, Math.max(1, wait));
  }
  if (
    activity.unforeseeable ||
    activity.frames ||
    hasServiceWorker() ||
    window.length ||
    document.querySelector("meta[http-equiv=refresh i], video[autoplay], audio[autoplay]") ||
    document.getAnimations().some((animation) => animation.playState === "running")
  )
    idleFor = 0;
  return { idleFor: Math.floor(idleFor), reactsIn: reactsIn < aMinute ? Math.ceil(reactsIn) : 0 };
}

/** Lets the page draw, and so hear of a scroll. A tab in the background draws nothing, and is not waited for. */
export const nextFrame = () =>
  new Promise((done) => {
    const slowestFrame = 1000;
    requestFrame(done);
    startTimer(done, document.hidden ? 0 : slowestFrame);
  });

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((done) => startTimer(done, milliseconds));

/** A sandboxed document has no origin, and throws when it is asked. */
const hasServiceWorker = () => origin !== "null" && Boolean(navigator.serviceWorker?.controller);
