// What the screen's tree does not say about a page. Each entry answers with JSON.

/** @typedef {{stirred: boolean, asked?: boolean, answered?: boolean, clicked: Element | null, state: string, stop: AbortController}} Vigil */

const vigil = Symbol.for("tapfarm.vigil");
const page = /** @type {Record<symbol, Vigil | undefined>} */ (/** @type {unknown} */ (globalThis));

function hiddenState() {
  try {
    return JSON.stringify([scrollX, scrollY, document.cookie, { ...localStorage }, { ...sessionStorage }]);
  } catch {
    return ""; // a sandboxed document has no storage
  }
}

/** @param {Element} el */
function paints(el) {
  const style = getComputedStyle(el),
    faint = 0.05;
  for (let outer = /** @type {Element | null} */ (el); outer; outer = outer.parentElement) {
    if (Number(getComputedStyle(outer).opacity) < faint) return false;
  }
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(style.backgroundColor);
  return (
    !alpha ||
    Number(alpha[1] ?? alpha[2]) >= faint ||
    style.backgroundImage !== "none" ||
    style.backdropFilter !== "none" ||
    el.matches("img, svg, svg *, canvas, video, iframe") ||
    [...el.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim())
  );
}

/**
 * Whether an element is, or lies in, one that is laid over the page.
 * @param {Element | null} el
 * @returns {boolean}
 */
const floats = (el) => el !== null && (["absolute", "fixed"].includes(getComputedStyle(el).position) || floats(el.parentElement));

/** Patches what a click can work without changing the page, once for each document. */
function listen() {
  const stir = () => {
    if (page[vigil]) page[vigil].stirred = true;
  };
  /** @type {(owner: any, name: string, then: (result: any, args: any[], self: any) => void) => void} */
  const after = (owner, name, then) => {
    const own = owner?.[name];
    if (own)
      owner[name] = function (/** @type {any[]} */ ...args) {
        const result = own.apply(this, args);
        then(result, args, this);
        return result;
      };
  };
  for (const [owner, name] of [
    [window, "print"],
    [window, "open"],
    [navigator, "share"],
    [navigator.clipboard, "writeText"],
    [navigator.clipboard, "write"],
    [document, "execCommand"],
    [HTMLElement.prototype, "click"],
    [URL, "createObjectURL"],
    [WebSocket.prototype, "send"],
  ])
    after(owner, String(name), stir);

  // The console outlives the document, which a reply may well replace.
  const key = /idempoten|nonce|dedup|(?:request|client|submission)[-_]?(?:id|key|token)/i;
  /** @type {(url: string, status: number, body: string, sent: string) => void} */
  const tell = (url, status, body, sent) => {
    if (page[vigil]?.clicked) page[vigil].answered = true;
    console.debug("tapfarm:reply " + JSON.stringify({ url, status, body: body.slice(0, 2000), keyed: key.test(sent) }));
  };
  const asks = () => {
    if (page[vigil]) page[vigil].asked = true;
  };
  after(window, "fetch", (/** @type {Promise<Response>} */ answer, [input, init]) => {
    asks();
    answer
      .then(async (response) => {
        if (
          ((init?.method ?? input?.method ?? "GET").toUpperCase() === "GET" && response.status < 500) ||
          /stream/.test(response.headers.get("content-type") ?? "")
        )
          return;
        const names = [...new Headers(init?.headers ?? input?.headers).keys(), ...(init?.body?.keys?.() ?? [])];
        tell(response.url, response.status, await response.clone().text(), `${names} ${init?.body}`);
      })
      .catch(() => {}); // the page has its own say about a failure
  });
  const headers = new WeakMap();
  after(XMLHttpRequest.prototype, "setRequestHeader", (_, [name], request) => headers.set(request, `${headers.get(request)} ${name}`));
  after(XMLHttpRequest.prototype, "send", (_, [body], /** @type {XMLHttpRequest} */ request) => {
    asks();
    request.addEventListener("load", () => {
      const text = typeof request.response === "string" ? request.response : JSON.stringify(request.response);
      if (body || request.status >= 500) tell(request.responseURL, request.status, text, `${headers.get(request)} ${body}`);
    });
  });
}

/** @type {Record<string, (request: any) => unknown>} */
const entries = {
  // Starts to watch for any effect of the next click.
  watch() {
    if (!page[vigil]) listen();
    page[vigil]?.stop.abort();
    /** @type {Vigil} */
    const now = (page[vigil] = { stirred: false, clicked: null, state: "", stop: new AbortController() });
    const options = { capture: true, signal: now.stop.signal },
      stir = () => {
        now.stirred = true;
      };
    const observer = new MutationObserver(stir);
    now.stop.signal.onabort = () => observer.disconnect();
    addEventListener(
      "pointerdown",
      (event) => {
        now.clicked = /** @type {Element} */ (event.target);
        now.state = hiddenState();
        now.stirred ||= event.composedPath()[0] !== event.target; // a shadow tree's changes are out of sight
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      },
      options,
    );
    // The later taps of a hurried user go to the same control while it waits, or to none: what took its place may be one to leave alone.
    let first = { control: /** @type {Element | null} */ (null), words: "" };
    addEventListener(
      "click",
      (event) => {
        const control = /** @type {Element} */ (event.target).closest("button, a, input, [role]"),
          words = control?.textContent ?? "";
        if (event.detail === 1) first = { control, words };
        else if (event.detail > 1 && (now.answered || control !== first.control || (words !== first.words && !now.asked))) {
          event.preventDefault();
          event.stopImmediatePropagation();
        }
        if (/** @type {Element} */ (event.target).closest("input[type=file], a[download], select, [popovertarget]")) stir();
      },
      options,
    );
    addEventListener(
      "submit",
      () => {
        now.asked = true;
      },
      options,
    );
    for (const type of ["invalid", "copy", "change", "reset", "play", "pause", "beforeprint", "fullscreenchange"])
      addEventListener(type, stir, options);
    return true;
  },

  // Whether that click certainly arrived, and did nothing.
  idle() {
    const seen = page[vigil],
      focused = document.activeElement;
    if (!seen?.clicked || seen.stirred || seen.state !== hiddenState()) return false;
    return (
      (!focused || focused.contains(seen.clicked)) &&
      !seen.clicked.closest("canvas") &&
      !seen.clicked.closest("section, div, body")?.querySelector("canvas")
    );
  },

  // Whether anything is drawn by what takes a touch at this point.
  /** @param {[number, number]} point */
  drawnAt([x, y]) {
    let top = document.elementFromPoint(x, y);
    for (let inner; (inner = top?.shadowRoot?.elementFromPoint(x, y)) && inner !== top; top = inner) {
      if (top && paints(top)) return true;
    }
    // A menu's row is often clear, on a panel that is not. The panel ends at the element that is laid over the page.
    for (let el = top; el && el !== document.body; el = el.parentElement) {
      if (paints(el)) return true;
      if (["absolute", "fixed", "sticky"].includes(getComputedStyle(el).position) || !el.parentElement || !floats(el.parentElement)) break;
    }
    return !top;
  },

  // Whether the control in this box lets touches through because it is disabled by its style.
  /** @param {number[]} box */
  switchedOff([left, top]) {
    return [...document.querySelectorAll("a, button, input, select, textarea, [role]")].some((el) => {
      const box = el.getBoundingClientRect(),
        style = getComputedStyle(el);
      if (Math.abs(box.left - left) > 2 || Math.abs(box.top - top) > 2 || style.pointerEvents !== "none") return false;
      return (
        Number(style.opacity) < 1 ||
        el.closest("[class*=disabled], [class*=active], [class*=current], [class*=loading], [aria-current], [aria-busy=true], [inert]")
      );
    });
  },

  // What the browser holds each field's value to.
  fieldRules() {
    return [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input, textarea"))].slice(0, 500).flatMap((el) => {
      const { left, top, width } = el.getBoundingClientRect(),
        { pattern, min, max, step, minLength, maxLength } = el;
      return width ? [{ corner: [Math.round(left), Math.round(top)], pattern, min, max, step, minLength, maxLength }] : [];
    });
  },

  // The texts that run out of a box that hides the rest, with no ellipsis to say so.
  clipped() {
    const texts = [],
      walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT),
      range = document.createRange();
    while (walker.nextNode() && texts.length < 20) {
      const text = walker.currentNode.nodeValue?.trim(),
        el = walker.currentNode.parentElement;
      if (
        !text ||
        !el ||
        el.clientWidth < 8 ||
        el.clientHeight < 8 ||
        (el.scrollWidth <= el.clientWidth + 2 && el.scrollHeight <= el.clientHeight + 4)
      )
        continue;
      const style = getComputedStyle(el),
        box = el.getBoundingClientRect();
      if (
        !/hidden|clip/.test(style.overflow) ||
        style.textOverflow === "ellipsis" ||
        style.webkitLineClamp !== "none" ||
        parseFloat(style.textIndent) < 0
      )
        continue;
      range.selectNode(walker.currentNode);
      const words = range.getBoundingClientRect();
      if (words.right > box.right + 2 || words.bottom > box.bottom + 4) texts.push(text.replace(/\s+/g, " "));
    }
    return texts;
  },
};
