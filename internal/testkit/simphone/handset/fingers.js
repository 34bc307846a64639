// What fingers and a keyboard do to a page, where DevTools input has no equal.
(() => {
  /** @typedef {{X: number, Y: number}} Point */
  const shared = /** @type {any} */ (window);
  /** @type {{idOf(node: Node): number, kindOf(el: Element): string, find(id: number): any}} */
  const reader = shared.simphoneReader;

  /** The innermost element at a point, through shadow roots and frames. @param {number} x @param {number} y */
  function elementAt(x, y) {
    let el = document.elementFromPoint(x, y);
    while (el) {
      const frame = /** @type {HTMLIFrameElement} */ (el).contentDocument;
      if (frame) {
        x -= el.getBoundingClientRect().x;
        y -= el.getBoundingClientRect().y;
      }
      const inner = (frame ?? el.shadowRoot)?.elementFromPoint(x, y);
      if (!inner || inner === el) break;
      el = inner;
    }
    return el;
  }

  /** @param {Element} el @returns {Element | null} */
  const parentOf = (el) =>
    el.assignedSlot ??
    el.parentElement ??
    /** @type {ShadowRoot} */ (el.getRootNode()).host ??
    el.ownerDocument.defaultView?.frameElement ??
    null;

  function focusedField() {
    let el = /** @type {any} */ (document.activeElement);
    while ((el?.shadowRoot ?? el?.contentDocument)?.activeElement) el = (el.shadowRoot ?? el.contentDocument).activeElement;
    return el && !el.readOnly && ["field", "password"].includes(reader.kindOf(el)) ? el : null;
  }

  /** Scrolls the nearest container of el that can move that way. @param {Element | null} el @param {number} dx @param {number} dy */
  function scrollFrom(el, dx, dy) {
    for (; el; el = parentOf(el)) {
      const style = getComputedStyle(el),
        root = el === el.ownerDocument.documentElement;
      const box = root ? (el.ownerDocument.scrollingElement ?? el) : el;
      if (root || /auto|scroll/.test(dx ? style.overflowX : style.overflowY)) {
        const before = box.scrollLeft + box.scrollTop;
        box.scrollBy({ left: dx, top: dy, behavior: "instant" });
        if (box.scrollLeft + box.scrollTop !== before) return true;
      }
      if (el.matches(":modal, [aria-modal=true]")) break;
    }
    return false;
  }

  /** Sets a value as the browser would, past a framework's own setter. @param {any} el @param {string} value */
  function assign(el, value) {
    Reflect.set(Object.getPrototypeOf(el), "value", value, el);
    for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true }));
  }

  const debuggable = () => [...document.querySelectorAll("iframe[data-debuggable]")];

  shared.simphoneFingers = {
    /** The options of the select at a point, if there is one. @param {number} x @param {number} y */
    optionsAt(x, y) {
      const select = elementAt(x, y)?.closest("select");
      if (!select || select.matches(":disabled")) return null;
      select.focus({ preventScroll: true });
      const options = [...select.options]
        .filter((option) => !option.hidden)
        .map((option) => ({ id: reader.idOf(option), text: option.label, checked: option.selected, disabled: option.disabled }));
      return { options, top: select.getBoundingClientRect().bottom };
    },
    /** @param {number} id */
    choose(id) {
      const option = reader.find(id),
        select = option?.closest("select");
      if (!select || (option.selected && !select.multiple)) return;
      option.selected = !option.selected;
      for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
    },
    editing: () => !!focusedField(),
    /** Pans the focused field above the keyboard. @param {number} keyboardTop */
    reveal(keyboardTop) {
      const field = focusedField(),
        hidden = field ? field.getBoundingClientRect().bottom + 8 - keyboardTop : 0;
      if (hidden > 0) scrollFrom(parentOf(field), 0, hidden);
      return !!field;
    },
    blur() {
      focusedField()?.blur();
    },
    /** Selects a field's text for typing over, or sets what cannot be typed. @param {number} id @param {string} text */
    overwrite(id, text) {
      const el = reader.find(id);
      if (!el || el.readOnly || el.disabled) return "refused";
      if (el.localName === "select") {
        const option = [...el.options].find(({ label }) => label === text);
        if (option) assign(el, option.value);
        return option ? "set" : "refused";
      }
      if (["range", "date", "time", "month", "week", "datetime-local"].includes(el.type)) {
        const min = Number(el.min || 0),
          max = Number(el.max || 100);
        assign(el, text.endsWith("%") ? String(min + ((max - min) * parseFloat(text)) / 100) : text);
        return "set";
      }
      el.focus({ preventScroll: true });
      if (el.select) el.select();
      else el.ownerDocument.getSelection().selectAllChildren(el);
      return "selected";
    },
    /** @param {number} x @param {number} y @param {number} dx @param {number} dy */
    scroll(x, y, dx, dy) {
      const el = elementAt(x, y);
      return !!el && !(dx && reader.kindOf(el) === "slider") && scrollFrom(el, dx, dy);
    },
    /** Reports fingers to what lies where the first began. @param {string} type @param {Point} began @param {Point[]} fingers */
    touch(type, began, fingers) {
      const target = elementAt(began.X, began.Y);
      if (!target) return;
      const changedTouches = fingers.map(
        ({ X, Y }, identifier) => new Touch({ identifier, target, clientX: X, clientY: Y, screenX: X, screenY: Y }),
      );
      const touches = type === "touchend" ? [] : changedTouches;
      target.dispatchEvent(new TouchEvent(type, { bubbles: true, composed: true, cancelable: true, touches, changedTouches }));
    },
    /** Keeps the coming release from being a click, as after a drag or a long press. */
    swallowClick() {
      const until = new AbortController();
      addEventListener(
        "click",
        (event) => {
          event.preventDefault();
          event.stopImmediatePropagation();
        },
        { capture: true, signal: until.signal },
      );
      addEventListener("mouseup", () => setTimeout(() => until.abort()), { capture: true, once: true });
      addEventListener("mousedown", () => until.abort(), { capture: true, once: true });
    },
    /** @param {number} clientX @param {number} clientY */
    contextMenu(clientX, clientY) {
      elementAt(clientX, clientY)?.dispatchEvent(
        new MouseEvent("contextmenu", { bubbles: true, composed: true, cancelable: true, clientX, clientY }),
      );
    },
    scrolled: () => [scrollX, scrollY],
    debuggable: () =>
      debuggable()
        .map((frame) => frame.getBoundingClientRect())
        .map((r) => ({ X: r.x, Y: r.y, W: r.width, H: r.height })),
    /** @param {number} n @param {string} expression */
    evaluateIn: (n, expression) => /** @type {any} */ (debuggable()[n]).contentWindow.eval(expression),
  };

  // An app has one window.
  addEventListener(
    "click",
    (event) => /** @type {Element} */ (event.target).closest?.("a[target=_blank]")?.removeAttribute("target"),
    true,
  );

  // What a native app can ask of the system, for the pages of tests.
  /** @param {string} call */
  const system =
    (call) =>
    (text = "") =>
      shared.simphoneSystem(JSON.stringify({ call, text }));
  shared.simphone = { toast: system("toast"), requestPermission: system("permission"), crash: system("crash"), freeze: system("freeze") };
})();
