// Scrolling, always in one jump, so that nothing is still moving afterwards.
import { elementAt, elementOf, labelsOf, nodeOf, parentOf, refOf } from "./dom.js";
import { scrolls } from "./geometry.js";
import { drawnAround } from "./hover.js";
import { nextFrame } from "./pending.js";
import { boxOfPiece } from "./text.js";

/** @param {Element | null} el @param {boolean} vertical */
function scrollerAround(el, vertical) {
  for (; el; el = parentOf(el)) {
    const style = getComputedStyle(el),
      isPage = el === el.ownerDocument.scrollingElement;
    const overflows = vertical ? el.scrollHeight > el.clientHeight + 1 : el.scrollWidth > el.clientWidth + 1;
    if (overflows && (isPage || (el !== el.ownerDocument.body && scrolls(vertical ? style.overflowY : style.overflowX)))) return el;
    if (overflows && el === el.ownerDocument.body && getComputedStyle(el.ownerDocument.documentElement).overflow !== "visible") return el;
  }
}

/** @param {{ref: number, toward: string, distance: number}} request ref 0 is the page */
export async function scroll({ ref, toward, distance }) {
  const vertical = toward === "up" || toward === "down",
    middle = elementAt(document, innerWidth / 2, innerHeight / 2);
  // An app that fills the window scrolls a pane, not the page.
  const scroller = ref
    ? scrollerAround(elementOf(ref), vertical)
    : middle?.closest("dialog, [role=dialog]")
      ? scrollerAround(middle, vertical)
      : (scrollerAround(document.scrollingElement, vertical) ?? scrollerAround(middle, vertical));
  if (!scroller) return;
  const mostOfIt = 0.7;
  const by =
    (distance > 0 ? distance : mostOfIt * (vertical ? scroller.clientHeight : scroller.clientWidth)) *
    (toward === "up" || toward === "left" ? -1 : 1);
  scroller.scrollBy({ [vertical ? "top" : "left"]: by, behavior: "instant" });
  await nextFrame();
}

/** A line of bare text may be far from the middle of the element that holds it. @param {Text} text @param {Element} holder */
function centreText(text, holder) {
  for (let scroller = scrollerAround(holder, true); scroller; scroller = scrollerAround(parentOf(scroller), true)) {
    const top = scroller === holder.ownerDocument.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
    scroller.scrollBy({ top: boxOfPiece(text).top - top - scroller.clientHeight / 2, behavior: "instant" });
  }
}

/**
 * Centres an element, which keeps it clear of sticky bars. If only a hover
 * shows it, the answer is the ref of what to hover over.
 * @param {number} ref
 */
export async function reveal(ref) {
  const el = elementOf(ref),
    drawn = drawnAround(el),
    [label] = labelsOf(el);
  (drawn !== el && label ? label : drawn).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  if (nodeOf(ref) !== el) centreText(/** @type {Text} */ (nodeOf(ref)), el);
  await nextFrame();
  return drawn !== el && !label ? refOf(drawn) : 0;
}
