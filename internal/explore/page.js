// What the screen's tree does not say about a page. Each entry answers with JSON.

/** @typedef {{stirred: boolean, clicked: Element | null, state: string, stop: AbortController}} Vigil */

const vigil = Symbol.for('tapfarm.vigil');
const page = /** @type {Record<symbol, Vigil | undefined>} */ (/** @type {unknown} */ (globalThis));

function hiddenState() {
  try {
    return JSON.stringify([scrollX, scrollY, document.cookie, { ...localStorage }, { ...sessionStorage }]);
  } catch {
    return ''; // a sandboxed document has no storage
  }
}

/** @param {Element} el */
function paints(el) {
  const style = getComputedStyle(el), faint = 0.05;
  for (let outer = /** @type {Element | null} */ (el); outer; outer = outer.parentElement) {
    if (Number(getComputedStyle(outer).opacity) < faint) return false;
  }
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(style.backgroundColor);
  return !alpha || Number(alpha[1] ?? alpha[2]) >= faint || style.backgroundImage !== 'none' || style.backdropFilter !== 'none' ||
    el.matches('img, svg, svg *, canvas, video, iframe') || [...el.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
}

/** @type {Record<string, (request: any) => unknown>} */
const entries = {
  // Starts to watch for any effect of the next click.
  watch() {
    page[vigil]?.stop.abort();
    /** @type {Vigil} */
    const now = page[vigil] = { stirred: false, clicked: null, state: '', stop: new AbortController() };
    const options = { capture: true, signal: now.stop.signal }, stir = () => { now.stirred = true; };
    const observer = new MutationObserver(stir);
    now.stop.signal.onabort = () => observer.disconnect();
    addEventListener('pointerdown', event => {
      now.clicked = /** @type {Element} */ (event.target);
      now.state = hiddenState();
      now.stirred ||= event.composedPath()[0] !== event.target; // a shadow tree's changes are out of sight
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    }, options);
    addEventListener('click', event => {
      if (/** @type {Element} */ (event.target).closest('input[type=file], a[download], select, [popovertarget]')) stir();
    }, options);
    for (const type of ['invalid', 'copy', 'change', 'reset', 'play', 'pause', 'beforeprint', 'fullscreenchange']) addEventListener(type, stir, options);
    return true;
  },

  // Whether that click certainly arrived, and did nothing.
  idle() {
    const seen = page[vigil], focused = document.activeElement;
    if (!seen?.clicked || seen.stirred || seen.state !== hiddenState()) return false;
    return (!focused || focused.contains(seen.clicked)) && !seen.clicked.closest('canvas') && !seen.clicked.closest('section, div, body')?.querySelector('canvas');
  },

  // Whether anything is drawn by what takes a touch at this point.
  /** @param {[number, number]} point */
  drawnAt([x, y]) {
    const top = document.elementFromPoint(x, y);
    return !top || paints(top);
  },

  // The texts that run out of a box that hides the rest, with no ellipsis to say so.
  clipped() {
    const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = document.createRange();
    while (walker.nextNode() && texts.length < 20) {
      const text = walker.currentNode.nodeValue?.trim(), el = walker.currentNode.parentElement;
      if (!text || !el || el.clientWidth < 8 || el.clientHeight < 8 || el.scrollWidth <= el.clientWidth + 2 && el.scrollHeight <= el.clientHeight + 4) continue;
      const style = getComputedStyle(el), box = el.getBoundingClientRect();
      if (!/hidden|clip/.test(style.overflow) || style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none' || parseFloat(style.textIndent) < 0) continue;
      range.selectNode(walker.currentNode);
      const words = range.getBoundingClientRect();
      if (words.right > box.right + 2 || words.bottom > box.bottom + 4) texts.push(text.replace(/\s+/g, ' '));
    }
    return texts;
  },
};
