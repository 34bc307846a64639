// Reads a page as the tree of views that a native app with the same screen would have.
(() => {
  /** @typedef {{x: number, y: number, w: number, h: number}} Box */
  /**
   * @typedef {object} View
   * @property {number} id
   * @property {string} kind
   * @property {Box} frame
   * @property {Box} [shown] the part of frame that no container cuts off
   * @property {View[]} children
   * @property {string} [text]
   * @property {string} [label]
   * @property {string} [description]
   * @property {string} [value]
   * @property {string} [hint]
   * @property {string} [testId]
   * @property {number} [maxLength]
   * @property {number} [position]
   * @property {number} [layer] its z-index
   * @property {boolean} [checked]
   * @property {boolean} [disabled]
   * @property {boolean} [focused]
   * @property {boolean} [selected]
   * @property {boolean} [clickable]
   * @property {boolean} [scrollable]
   * @property {boolean} [wheel] a select that iOS shows as a picker wheel
   * @property {boolean} [newPassword]
   * @property {boolean} [clips]
   * @property {boolean} [popUp]
   */
  /** @typedef {{dx: number, dy: number, floating: View[], dialogs: View[], scrolled: boolean}} Walk */

  /** @type {Record<string, string>} */
  const byRole = {
    button: "button",
    link: "link",
    checkbox: "checkbox",
    menuitemcheckbox: "checkbox",
    radio: "radio",
    switch: "switch",
    menuitemradio: "radio",
    tab: "tab",
    menuitem: "button",
    option: "button",
    combobox: "select",
    slider: "slider",
    progressbar: "progress",
    img: "image",
    heading: "heading",
    list: "list",
    listbox: "list",
    listitem: "cell",
    row: "cell",
  };
  /** @type {Record<string, string>} */
  const byTag = {
    button: "button",
    summary: "button",
    select: "select",
    textarea: "field",
    img: "image",
    svg: "image",
    canvas: "image",
    video: "image",
    progress: "progress",
    iframe: "web",
    ul: "list",
    ol: "list",
    table: "list",
    li: "cell",
    tr: "cell",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
  };
  /** @type {Record<string, string>} */
  const byInputType = {
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    password: "password",
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    color: "button",
  };
  const toggles = ["checkbox", "radio", "switch"];
  // Page frameworks give menus a z-index like this, and parts of a control a small one.
  const popUpLayer = 100;
  const containers = ["group", "list", "cell", "heading"];

  /** @type {WeakMap<Node, number>} */
  const ids = new WeakMap();
  /** @type {Map<number, WeakRef<Node>>} */
  const nodes = new Map();
  // Ids differ between documents, so that an element of the page before is stale.
  let lastId = (Date.now() % 1e8) * 1e5;
  /** @param {Node} node */
  function idOf(node) {
    if (!ids.has(node)) {
      ids.set(node, ++lastId);
      nodes.set(lastId, new WeakRef(node));
    }
    return ids.get(node) ?? 0;
  }

  // A native view is clickable when it has a click listener, so those are noted.
  const listening = new WeakSet();
  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(listen, target, args) {
      if (target && args[0] === "click") listening.add(target);
      return Reflect.apply(listen, target, args);
    },
  });

  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  /** @param {Node} node @returns {node is HTMLElement} */
  const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
  /** @param {Element | Range} thing @param {Walk} at @returns {Box} */
  function boxOf(thing, at) {
    const r = thing.getBoundingClientRect();
    return { x: r.x + at.dx, y: r.y + at.dy, w: r.width, h: r.height };
  }
  /** @param {Box} a @param {Box} b @returns {Box} */
  function overlap(a, b) {
    const x = Math.max(a.x, b.x),
      y = Math.max(a.y, b.y);
    return { x, y, w: Math.max(0, Math.min(a.x + a.w, b.x + b.w) - x), h: Math.max(0, Math.min(a.y + a.h, b.y + b.h) - y) };
  }
  /** @param {Box} a @param {Box} b @returns {Box} */
  function union(a, b) {
    if (!a.w || !a.h) return b;
    const x = Math.min(a.x, b.x),
      y = Math.min(a.y, b.y);
    return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
  }

  /** @param {HTMLElement} el */
  function kindOf(el) {
    const role = byRole[el.getAttribute("role") ?? ""];
    if (el.localName === "input") {
      const kind = byInputType[/** @type {HTMLInputElement} */ (el).type] ?? "field";
      return kind === "checkbox" && (role === "switch" || el.hasAttribute("switch")) ? "switch" : kind;
    }
    if (el.isContentEditable) return "field";
    return role ?? (el.matches("a[href]") ? "link" : (byTag[el.localName] ?? "group"));
  }

  /** @param {HTMLElement} el @returns {Node[]} */
  function childrenOf(el) {
    const slotted = el.localName === "slot" ? /** @type {HTMLSlotElement} */ (el).assignedNodes() : [];
    if (el.matches("details:not([open])")) return [...el.querySelectorAll(":scope > summary")];
    return slotted.length ? slotted : [...(el.shadowRoot ?? el).childNodes];
  }

  /** The words in a node, without those of the controls in it. @param {Node} node @returns {string} */
  function wordsIn(node) {
    if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.textContent ?? "") : "";
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible" || node.matches("select, textarea, svg, [aria-hidden=true]")) return "";
    const words = childrenOf(node).map(wordsIn).join("");
    return display === "inline" && node.localName !== "br" ? words : ` ${words} `;
  }

  /** @param {HTMLElement} el */
  function descriptionOf(el) {
    const root = /** @type {Document} */ (el.getRootNode());
    const named = (el.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => root.getElementById(id)?.textContent);
    return tidy(named.join(" ")) || tidy(el.getAttribute("aria-label") ?? el.getAttribute("alt"));
  }

  /** @param {HTMLElement} el */
  function takesClicks(el) {
    if (el.localName === "label" && /** @type {HTMLLabelElement} */ (el).control) return false;
    // A listener on a large container is there for its children.
    if ((el.onclick || listening.has(el)) && el.offsetHeight < innerHeight / 3) return true;
    return getComputedStyle(el).cursor === "pointer" && (!el.parentElement || getComputedStyle(el.parentElement).cursor !== "pointer");
  }

  /** Whether a node only styles a stretch of its parent's text. @param {Node} node @returns {boolean} */
  function isProse(node) {
    if (!isElement(node)) return true;
    const { display } = getComputedStyle(node);
    return (
      display === "none" ||
      (display === "inline" &&
        kindOf(node) === "group" &&
        !takesClicks(node) &&
        !node.matches("label, slot, [data-testid], [aria-label]") &&
        childrenOf(node).every(isProse))
    );
  }

  /** @param {HTMLElement} el @param {Walk} at @returns {View[]} */
  function contentOf(el, at) {
    /** @type {View[]} */
    const views = [];
    /** @type {Node[]} */
    let run = [];
    const endRun = () => {
      const text = tidy(run.map(wordsIn).join(""));
      if (text) {
        const range = el.ownerDocument.createRange();
        range.setStartBefore(run[0]);
        range.setEndAfter(run[run.length - 1]);
        const frame = boxOf(range, at);
        if (frame.w) views.push({ id: idOf(run[0]), kind: "text", text, frame, testId: run.find(isElement)?.id, children: [] });
      }
      run = [];
    };
    for (const child of childrenOf(el)) {
      if (isProse(child)) {
        run.push(child);
      } else if (isElement(child)) {
        endRun();
        views.push(...viewsOf(child, at));
      }
    }
    endRun();
    return views;
  }

  /** @param {View} view @param {HTMLElement} el */
  function describeControl(view, el) {
    const input = /** @type {HTMLInputElement} */ (el);
    view.label = tidy([...(input.labels ?? [])].map(wordsIn).join(" "));
    view.description ||= view.label ? "" : tidy(el.getAttribute("title"));
    view.newPassword = input.autocomplete === "new-password";
    view.clickable ||= view.kind !== "image" && view.kind !== "progress";
    if (toggles.includes(view.kind)) {
      view.checked = input.checked ?? el.getAttribute("aria-checked") === "true";
      view.text = tidy(wordsIn(el));
    } else if (el.localName === "select") {
      view.wheel = el.hasAttribute("data-wheel");
      view.value = [.../** @type {HTMLSelectElement} */ (el).selectedOptions].map((option) => option.label).join(", ");
    } else if (view.kind === "button") {
      view.text = input.value || input.type;
    } else if (view.kind === "image") {
      view.description ||= tidy(el.querySelector("title")?.textContent);
    } else {
      view.value = el.getAttribute("aria-valuenow") ?? (el.matches(":indeterminate") ? "" : String(input.value ?? el.innerText));
      view.hint = input.placeholder;
      const min = Number(input.min || el.ariaValueMin || 0),
        max = Number(input.max || el.ariaValueMax || 100);
      if (view.kind === "slider") view.position = (Number(view.value) - min) / (max - min);
      view.maxLength = Math.max(0, input.maxLength || 0);
    }
  }

  /** Folds a container's only text or icon into it, as a native button or label holds its own. @param {View} view @param {boolean} isBar it floats with a background, and so keeps its size */
  function fold(view, isBar) {
    const pressable = !containers.includes(view.kind);
    const plain = view.children.every((child) => !child.clickable && (child.kind === "text" || (pressable && child.kind === "image")));
    const texts = view.children.filter((child) => child.kind === "text");
    if (!plain || texts.length > 1 || view.scrollable || ["list", "cell"].includes(view.kind)) return;
    if (!pressable && !texts.length) return;
    view.text = texts[0]?.text;
    if (!view.text) view.description ||= view.children.find((child) => child.description)?.description;
    if (view.kind === "group") view.kind = "text";
    if (!view.clickable) {
      if (!isBar) view.frame = view.frame.w > 1 ? texts[0].frame : { ...view.frame, w: 0 }; // else it is for screen readers alone
      view.testId ||= texts[0].testId;
    }
    view.children = [];
  }

  /** @param {HTMLElement} el @param {Box} frame */
  function isModal(el, frame) {
    if (!el.matches("dialog, [role=dialog], [role=alertdialog]") || !frame.h) return false;
    const backdrop = el.parentElement;
    return (
      el.matches(":modal, [aria-modal=true], [role=alertdialog]") ||
      (!!backdrop && getComputedStyle(backdrop).position === "fixed" && backdrop.offsetHeight >= innerHeight)
    );
  }

  /** @param {HTMLElement} el @param {Walk} at @returns {View[]} */
  function viewsOf(el, at) {
    const style = getComputedStyle(el),
      kind = kindOf(el),
      input = /** @type {HTMLInputElement} */ (el);
    let frame = boxOf(el, at);
    const unseen = frame.w < 3 || frame.h < 3 || frame.x < -500 || style.visibility !== "visible";
    const drawnByLabel = toggles.includes(kind) && unseen && input.labels?.[0];
    if (drawnByLabel) frame = boxOf(drawnByLabel, at);
    else if (style.display === "none" || style.visibility !== "visible" || el.inert) return [];
    else if (style.opacity === "0" && !el.matches("input, select")) return [];
    if (el.getAttribute("aria-hidden") === "true" && !tidy(el.textContent)) return [];

    /** @type {View} */
    const view = {
      id: idOf(el),
      kind,
      frame,
      children: [],
      description: descriptionOf(el),
      testId: el.getAttribute("data-testid") ?? el.getAttribute("id") ?? "",
      clickable: takesClicks(el),
      disabled: el.matches(":disabled, [aria-disabled=true]"),
      focused: el.matches(":focus") && (kind === "field" || kind === "password"),
      selected: el.matches("[aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false])"),
    };
    const scrolls =
      (/auto|scroll/.test(style.overflowY) && el.scrollHeight > el.clientHeight + 1) ||
      (/auto|scroll/.test(style.overflowX) && el.scrollWidth > el.clientWidth + 1);
    if (kind === "web") {
      const body = !el.hasAttribute("data-debuggable") && /** @type {HTMLIFrameElement} */ (el).contentDocument?.body;
      view.children = body ? contentOf(body, { ...at, dx: frame.x + el.clientLeft, dy: frame.y + el.clientTop, scrolled: true }) : [];
      view.clips = true;
    } else if (containers.includes(kind) || (["button", "link", "tab"].includes(kind) && el.localName !== "input")) {
      view.scrollable = scrolls;
      view.clips = style.overflow !== "visible" && style.display !== "contents";
      view.children = contentOf(el, scrolls ? { ...at, scrolled: true } : at);
      if (!containers.includes(kind)) {
        view.clickable = true;
        view.description ||= view.children.length ? "" : tidy(el.title) || tidy(wordsIn(el)); // words for screen readers alone
      }
      if (!view.clips) view.frame = view.children.reduce((box, child) => union(box, child.frame), frame);
      if (isModal(el, frame)) {
        at.dialogs.push({ ...view, kind: "dialog", clickable: false, clips: true });
        return [];
      }
      fold(view, /fixed|absolute/.test(style.position) && style.backgroundColor !== "rgba(0, 0, 0, 0)");
    } else {
      describeControl(view, el);
    }
    if (!view.frame.w || !view.frame.h || (kind === "select" && unseen)) return []; // a page may draw its own over a real one
    if (!view.children.length && el.getAttribute("aria-busy") === "true" && view.kind === "group") view.kind = "progress";

    const stuck = style.position === "sticky" && !at.scrolled && (Math.abs(frame.y) < 1 || Math.abs(frame.y + frame.h - innerHeight) < 1);
    view.layer = Number(style.zIndex) || 0;
    const popUp = (view.popUp = style.position === "absolute" && view.layer >= popUpLayer);
    if (style.position === "fixed" || stuck || popUp) {
      view.clickable ||= !popUp && frame.h >= innerHeight && style.pointerEvents !== "none" && view.children.length < 2 && !scrolls;
      if (view.kind !== "group" || view.children.length || view.clickable) at.floating.push(view);
      return [];
    }
    const wrapper = view.kind === "group" && !view.clickable && !view.scrollable && !view.description;
    return wrapper && (!view.children.length || (view.children.length === 1 && !view.testId && !view.clips)) ? view.children : [view];
  }

  /** @param {View[]} views @param {Box} clip @param {boolean} keepHidden @returns {View[]} */
  function cut(views, clip, keepHidden) {
    return views.filter((view) => {
      view.shown = overlap(view.frame, clip);
      if (!keepHidden && (view.shown.w < 1 || view.shown.h < 1)) return false;
      view.children = cut(view.children, view.clips ? view.shown : clip, keepHidden);
      return true;
    });
  }

  /** @param {boolean} keepHidden whether views outside the screen are listed */
  function read(keepHidden) {
    /** @type {Walk} */
    const at = { dx: 0, dy: 0, floating: [], dialogs: [], scrolled: false };
    const screen = { x: 0, y: 0, w: innerWidth, h: innerHeight };
    const children = document.body ? contentOf(document.body, at) : [];
    at.floating.sort((a, b) => (a.layer ?? 0) - (b.layer ?? 0));
    // A native list ends where the bars above and below it begin.
    let top = 0,
      bottom = screen.h;
    for (const { frame } of at.floating.filter((bar) => !bar.popUp && bar.frame.w >= screen.w - 1 && bar.frame.h < screen.h / 3)) {
      if (frame.y < 1) top = Math.max(top, frame.y + frame.h);
      else if (frame.y + frame.h > screen.h - 1) bottom = Math.min(bottom, frame.y);
    }
    const page = document.scrollingElement;
    const scrollable = !!page && (page.scrollHeight > screen.h + 1 || page.scrollWidth > screen.w + 1);
    const content = { id: 1, kind: "group", frame: { ...screen, y: top, h: bottom - top }, scrollable, clips: true, children };
    return JSON.stringify({
      title: document.title,
      views: cut([content, ...at.floating], screen, keepHidden),
      dialog: cut(at.dialogs, screen, keepHidden)
        .filter((dialog) => dialog.shown?.h && dialog.shown.w)
        .pop(),
    });
  }

  const shared = /** @type {any} */ (window);
  shared.simphoneReader = { read, idOf, kindOf, find: (/** @type {number} */ id) => nodes.get(id)?.deref() };
})();
