// One expression: a function of the WebView's place on the display, in pixels.
// Like Android's own tree, what it reads holds only what is on screen.
/** @param {number} screenX @param {number} screenY @param {number} width */
(screenX, screenY, width) => {
  /** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
  /** @typedef {{class: string, bounds: string, children?: View[], [state: string]: any}} View */

  const port = /** @type {VisualViewport} */ (visualViewport);
  const scale = width / port.width;
  const viewport = {
    left: port.offsetLeft,
    top: port.offsetTop,
    right: port.offsetLeft + port.width,
    bottom: port.offsetTop + port.height,
  };
  const kept = /** @type {any} */ (window),
    marked = Symbol.for("tapfarm.field");

  // The first selector that matches gives an element its class.
  const classes = [
    ["[role=switch]", "Switch"],
    ["input[type=checkbox], [role=checkbox]", "CheckBox"],
    ["input[type=radio], [role=radio]", "RadioButton"],
    [
      "button, summary, input[type=button], input[type=submit], input[type=reset], input[type=image], input[type=file], [role=button], [role=menuitem]",
      "Button",
    ],
    ["[role=tab]", "Tab"],
    ["input[type=range]", "SeekBar"],
    ['input, textarea, [contenteditable=""], [contenteditable=true]', "EditText"],
    ["select", "Spinner"],
    ["img, svg, canvas", "Image"],
    ["progress, [role=progressbar]", "ProgressBar"],
    ["iframe, frame, object, embed", "WebView"],
  ];
  const opaque = ["EditText", "Spinner", "SeekBar", "Image", "WebView"],
    inert = ["View", "Image", "ProgressBar", "WebView"];

  /** @param {string | null | undefined} text */
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  /** @param {Box} a @param {Box} b @returns {Box} */
  const within = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  /** @param {Box} box */
  const drawn = (box) => box.right - box.left > 1 && box.bottom - box.top > 1;
  /** @param {number} x @param {number} y */
  const corner = (x, y) => `[${Math.round(screenX + (x - viewport.left) * scale)},${Math.round(screenY + (y - viewport.top) * scale)}]`;
  /** @param {Box} box */
  const bounds = (box) => corner(box.left, box.top) + corner(box.right, box.bottom);

  /** @param {number} x @param {number} y @param {Document | ShadowRoot} root @returns {Element | null} */
  function elementAt(x, y, root = document) {
    const el = root.elementFromPoint(x, y);
    return el && el.shadowRoot && el.shadowRoot !== root ? elementAt(x, y, el.shadowRoot) : el;
  }

  /** Whether a touch on the middle of a control would go to something else. @param {any} el @param {Box} box */
  function covered(el, box) {
    const top = el.getRootNode().elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
    return !!top && ![el, ...(el.labels || [])].some((part) => part.contains(top) || top.contains(part));
  }

  /** @param {any} el @param {Box} clip @returns {View[]} */
  function contentOf(el, clip) {
    const slotted = el.assignedNodes ? el.assignedNodes() : [];
    const children = el.matches("details:not([open])") ? el.querySelectorAll(":scope > summary") : (el.shadowRoot || el).childNodes;
    return [...(slotted.length ? slotted : children)].flatMap((node) => {
      if (node.nodeType === Node.ELEMENT_NODE) return viewsOf(node, clip);
      if (node.nodeType !== Node.TEXT_NODE || !tidy(node.data)) return [];
      const range = document.createRange();
      range.selectNode(node);
      const box = within(range.getBoundingClientRect(), clip);
      return drawn(box) ? [{ class: "TextView", text: tidy(node.data), bounds: bounds(box), enabled: true }] : [];
    });
  }

  /** @param {any} el @param {Box} clip @returns {View[]} */
  function viewsOf(el, clip) {
    const style = getComputedStyle(el);
    if (style.display === "none" || style.visibility !== "visible" || (style.opacity === "0" && el.localName !== "input")) return [];
    if (style.position === "fixed") clip = viewport;
    const [, kind] = classes.find(([selector]) => el.matches(selector)) || ["", "View"];
    // The middle of a link that wraps may be no part of it.
    const own = within((el.localName === "a" && el.getClientRects()[0]) || el.getBoundingClientRect(), clip),
      label = el.labels && el.labels[0];
    const box = !drawn(own) && label ? within(label.getBoundingClientRect(), clip) : own;
    const pointed =
      style.cursor === "pointer" && !el.control && (!el.parentElement || getComputedStyle(el.parentElement).cursor !== "pointer");
    const clickable = !inert.includes(kind) || el.matches("a[href], [role=link], [onclick]") || pointed;
    if (clickable && drawn(box) && covered(el, box)) return [];

    const clips = style.overflow !== "visible" && style.display !== "contents" && el !== document.body;
    const children = opaque.includes(kind) ? [] : contentOf(el, clips ? box : clip);
    const description = tidy(el.getAttribute("aria-label") || el.getAttribute("alt") || (label && wordsOf(label)));
    const heading = el.matches("h1, h2, h3, h4, h5, h6, [role=heading]");
    const scrollable = /auto|scroll/.test(style.overflow) && (el.scrollHeight > el.clientHeight + 1 || el.scrollWidth > el.clientWidth + 1);
    if (!drawn(box) || (kind === "View" && !clickable && !scrollable && !description && !heading && children.length < 2)) return children;

    const password = el.type === "password";
    let text = "";
    if (kind === "Spinner") text = [...el.selectedOptions].map((option) => option.label).join(", ");
    else if (el.isContentEditable) text = el.innerText;
    else if (el.matches("input:not([type=checkbox]):not([type=radio]), textarea")) text = password ? "•".repeat(el.value.length) : el.value;
    else if (children.length && children.every((child) => child.class === "TextView") && (clickable || isProse(el))) {
      text = tidy(el.innerText); // one sentence, however it is styled
      children.length = 0;
    }
    return [
      {
        class: kind,
        text,
        description,
        children,
        clickable,
        scrollable,
        password,
        heading,
        bounds: bounds(box),
        hint: el.placeholder || "",
        id: el.getAttribute("data-testid") || el.getAttribute("id") || "",
        enabled: !el.matches(":disabled, [aria-disabled=true]"),
        focused: kind === "EditText" && el.matches(":focus"),
        checked: el.matches("input:checked, [aria-checked=true]"),
        selected: el.matches("[aria-selected=true]"),
      },
    ];
  }

  /** A label's own words, less those of its control. @param {Node} node @returns {string} */
  const wordsOf = (node) =>
    node.nodeType === Node.TEXT_NODE
      ? node.textContent || ""
      : /^(SELECT|TEXTAREA)$/.test(node.nodeName)
        ? ""
        : [...node.childNodes].map(wordsOf).join("");
  /** @param {Element} el */
  const isProse = (el) => [...el.children].every((child) => getComputedStyle(child).display === "inline");

  return {
    read() {
      const page = document.scrollingElement,
        dialogs = [...document.querySelectorAll("dialog[open], [aria-modal=true]")];
      const front =
        dialogs.filter((dialog) => getComputedStyle(dialog).position === "fixed" && viewsOf(dialog, viewport).length).pop() ||
        document.body;
      return {
        bounds: bounds(viewport),
        enabled: true,
        scrollable: !!page && page.scrollHeight > port.height + 1,
        children: front ? viewsOf(front, viewport) : [],
      };
    },
    /** @param {number} x @param {number} y */
    mark(x, y) {
      const el = /** @type {any} */ (elementAt(viewport.left + (x - screenX) / scale, viewport.top + (y - screenY) / scale));
      kept[marked] = el && (el.control || el.closest("[contenteditable]") || el);
    },
    select() {
      const el = kept[marked];
      if (!el || el.getRootNode().activeElement !== el) return false;
      document.execCommand("selectAll");
      return true;
    },
    erase: () => document.execCommand("delete"),
  };
};
