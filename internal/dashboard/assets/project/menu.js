// What can be recorded on an element, shown where it was clicked.
import { all, h } from "../lib/dom.js";
import { button, form, input, submit } from "../lib/ui.js";

/**
 * @param {Wire.Node} element
 * @param {Wire.Offer} offer
 * @param {MouseEvent} click
 * @param {(step: string) => void} record
 * @param {(text: string) => void} enter
 */
export function elementMenu(element, offer, click, record, enter) {
  const closed = new AbortController();
  function close() {
    closed.abort();
    menu.remove();
  }
  /**
   * @param {string} label
   * @param {string} step
   */
  const choice = (label, step) =>
    step &&
    h(
      "div",
      "choice",
      button(label, () => [close(), record(step)]),
      h("span", "quiet small", step),
    );
  const menu = h(
    "div",
    { class: "card pad menu", role: "dialog", "aria-label": "Record a step" },
    h("b", "clip", element.text),
    offer.enter &&
      form(
        "choice",
        ({ value }) => [close(), enter(value)],
        input("value", { "aria-label": "Text", placeholder: "Text", class: "grow" }),
        submit(offer.enter.split(" ")[0]),
      ),
    choice("Check", offer.check),
    choice("Tap", offer.tap),
    !offer.tap && !offer.check && h("p", "quiet", "No wording names this and nothing else. Give it a label or an id in the app."),
  );
  // A popover would close at the end of the right click that opened it.
  addEventListener("pointerdown", (event) => event.composedPath().includes(menu) || close(), { signal: closed.signal });
  addEventListener("keydown", (event) => event.key === "Escape" && close(), { signal: closed.signal });
  all(document, ".menu").forEach((earlier) => earlier.remove());
  all(document, "main .page")[0].append(menu);

  // A key press has no place of its own.
  const row = /** @type {Element} */ (click.target).getBoundingClientRect();
  const [x, y] = click.clientX || click.clientY ? [click.clientX, click.clientY] : [row.left, row.bottom];
  const margin = 8;
  menu.style.left = `${Math.max(margin, Math.min(x + margin, innerWidth - menu.offsetWidth - margin))}px`;
  menu.style.top = `${Math.max(margin, Math.min(y + margin, innerHeight - menu.offsetHeight - margin))}px`;
  all(menu, "input, button")[0]?.focus();
}
