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

/** What the page has put on the clipboard since the last reading. @type {{text?: string}} */
export const copied = {};

export function watchCopies() {
  for (const kind of /** @type {const} */ (["copy", "cut"])) {
    addEventListener(kind, (event) => {
      copied.text = event.clipboardData?.getData("text/plain") || String(getSelection());
    });
  }
  const clipboard = window.Clipboard?.prototype;
  if (!clipboard) return; // a page that is not secure has none
  clipboard.writeText = new Proxy(clipboard.writeText, {
    apply: (write, self, args) =>
      Reflect.apply(write, self, args).then(() => {
        copied.text = String(args[0]);
      }),
  });
  clipboard.write = new Proxy(clipboard.write, {
    apply: (write, self, args) =>
      Reflect.apply(write, self, args).then(async () => {
        copied.text = await args[0][0]?.getType("text/plain").then(
          (/** @type {Blob} */ blob) => blob.text(),
          () => "",
        );
      }),
  });
}
