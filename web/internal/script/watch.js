// What cannot be read from a document afterwards: who listens to what, and
// whether the page is on its way elsewhere.

const heard = Symbol.for("tapfarm.heard");
export const CLICKS = 1,
  KEYS = 2;
const eventKinds = new Map([
  ["click", CLICKS],
  ["dblclick", CLICKS],
  ["keydown", KEYS],
  ["keypress", KEYS],
  ["keyup", KEYS],
]);

/** @type {(target: any, kind: number) => boolean} */
export const listens = (target, kind) =>
  Boolean(
    target[heard] & kind ||
    (kind === CLICKS ? target.onclick || target.ondblclick : target.onkeydown || target.onkeypress || target.onkeyup),
  );

export const departure = { since: -Infinity, toNewTab: false };

export function watch() {
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(add, self, args) {
      const target = self ?? window,
        kind = eventKinds.get(args[0]);
      if (kind) Reflect.defineProperty(target, heard, { value: target[heard] | kind, configurable: true });
      return Reflect.apply(add, self, args);
    },
  });
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      departure.toNewTab = !args[1] || args[1] === "_blank";
      return Reflect.apply(open, self, args);
    },
  });
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.composedPath()[0]).closest?.("a[href][target=_blank]:not([download])");
    if (link && !event.defaultPrevented) departure.toNewTab = true;
  });
  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (!event.destination.sameDocument && event.downloadRequest === null) departure.since = performance.now();
  });
}
