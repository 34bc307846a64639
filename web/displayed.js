// Runs only while a page is recorded. It tells of each text and field value as it comes
// on the page, so that a secret which shows between two reads still keeps the video back.
(() => {
  const changes = {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["type", "value", "placeholder", "alt", "class", "style"],
  };
  /** @type {Set<HTMLInputElement | HTMLTextAreaElement>} */
  const fields = new Set();
  let toldValues = "";

  /** @param {string} text */
  const tell = (text) => {
    if (text.trim()) Reflect.get(globalThis, "tapfarmDisplays")?.(text);
  };

  function tellValues() {
    const values = [];
    for (const field of fields) {
      const dotted =
        field.type === "password" || /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"));
      if (!dotted && field.type !== "hidden") values.push(field.value);
      if (!field.isConnected) fields.delete(field);
    }
    // Joined, as a code may be spread over boxes.
    if (toldValues !== (toldValues = values.join(""))) tell(toldValues);
  }

  /** @param {Node} node @param {Set<Node>} seen @param {string[]} texts */
  function gather(node, seen, texts) {
    if (seen.has(node) || /^(script|style|head)$/i.test(node.nodeName) || /^(script|style|title)$/i.test(node.parentNode?.nodeName ?? ""))
      return;
    seen.add(node);
    if (node instanceof Text) texts.push(node.data);
    if (node instanceof HTMLImageElement) texts.push(node.alt);
    if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
      fields.add(node);
      texts.push(node.placeholder);
    }
    if (node instanceof Element && node.shadowRoot) {
      observer.observe(node.shadowRoot, changes);
      gather(node.shadowRoot, seen, texts);
    }
    for (let child = node.firstChild; child; child = child.nextSibling) gather(child, seen, texts);
  }

  const observer = new MutationObserver((records) => {
    const seen = new Set(),
      texts = /** @type {string[]} */ ([]);
    for (const { target, type, attributeName, addedNodes } of records) {
      if (type === "characterData" || attributeName === "placeholder" || attributeName === "alt") gather(target, seen, texts);
      for (const node of addedNodes) gather(node, seen, texts);
    }
    tell(texts.join(""));
    tellValues();
  });
  observer.observe(document, changes);
  addEventListener("input", tellValues, true);

  const { attachShadow } = Element.prototype;
  /** @this {Element} @param {ShadowRootInit} options */
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observer.observe(root, changes);
    return root;
  };
  // A value that a script sets is no mutation.
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    const value = Object.getOwnPropertyDescriptor(prototype, "value");
    Object.defineProperty(prototype, "value", {
      ...value,
      set(text) {
        value?.set?.call(this, text);
        queueMicrotask(tellValues);
      },
    });
  }
  // Text that a canvas draws is in no tree.
  for (const name of /** @type {const} */ (["fillText", "strokeText"])) {
    const draw = CanvasRenderingContext2D.prototype[name],
      drawn = new Set();
    /** @this {CanvasRenderingContext2D} @param {[string, number, number, number?]} args */
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      if (drawn.size > 1000) drawn.clear();
      if (!drawn.has(args[0])) tell(String(args[0]));
      drawn.add(args[0]);
      draw.apply(this, args);
    };
  }
})();
