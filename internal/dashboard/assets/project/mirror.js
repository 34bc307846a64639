// A session's screen beside its element tree. Pointing at an element in either shows it in both.
import { url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { elementAt, elementRow } from "../run/elements.js";
import { outline } from "../run/picture.js";

// One turn of a wheel, or one flick on a touchpad, is many events in quick succession.
const gestureGapMs = 250;

/**
 * @param {string} base what the routes are under
 * @param {(frame: Wire.Frame, element: Wire.Node, click: MouseEvent) => void} choose
 * @param {(direction: string) => void} scroll
 * @param {() => boolean} touching whether a click is a touch, and chooses nothing
 * @param {HTMLElement} [video] lies over the picture
 */
export function mirror(base, choose, scroll, touching, video) {
  /** @type {Wire.Frame} */ let frame;
  /** @type {Wire.Node | undefined} */ let chosen;
  const image = h("img", { alt: "The device's screen", draggable: "false" });
  const [marks, place] = [h("span"), h("p", "quiet small clip")];
  const glass = h("span", "picture glass", image, video, marks);
  const tree = h("div", { class: "tree", role: "group", "aria-label": "Elements" });

  /** @param {Wire.Node} [pointed] */
  const highlight = (pointed) =>
    fill(marks, chosen && outline(chosen.bounds, frame.viewport, "target"), pointed && outline(pointed.bounds, frame.viewport, "near"));

  /**
   * @param {Wire.Node | undefined} element
   * @param {MouseEvent} click
   */
  function pick(element, click) {
    if (!element) return;
    click.preventDefault();
    chosen = element;
    [...tree.children].forEach((row, i) => (row.ariaCurrent = frame.nodes[i] === element ? "true" : null));
    tree.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    highlight();
    choose(frame, element, click);
  }

  /** @param {MouseEvent} event */
  const under = (event) =>
    elementAt(
      event,
      glass,
      frame.viewport,
      frame.nodes.filter(({ reachable }) => reachable),
    );
  glass.addEventListener("mousemove", (event) => highlight(touching() ? undefined : under(event)));
  glass.addEventListener("mouseleave", () => highlight());
  glass.addEventListener("click", (event) => touching() || pick(under(event), event));
  glass.addEventListener("contextmenu", (event) => pick(under(event), event));
  let lastTurn = -Infinity;
  glass.addEventListener(
    "wheel",
    (event) => {
      const { deltaX, deltaY, ctrlKey, timeStamp } = event;
      if (ctrlKey || (!deltaX && !deltaY)) return; // a zoom
      event.preventDefault();
      const [across, along] = [deltaX > 0 ? "right" : "left", deltaY > 0 ? "down" : "up"];
      if (timeStamp - lastTurn > gestureGapMs) scroll(Math.abs(deltaX) > Math.abs(deltaY) ? across : along);
      lastTurn = timeStamp;
    },
    { passive: false },
  );
  tree.addEventListener("mouseleave", () => highlight());

  return {
    screen: h("div", "stack mirror", glass, place),
    tree,
    glass,
    /** @returns {Wire.Rect} */
    viewport: () => frame?.viewport ?? [0, 0, 0, 0],
    /** @param {Wire.Frame} latest */
    async show(latest) {
      if (latest.key === frame?.key) return;
      // The picture and the tree change together, or a click could name what is no longer shown.
      if (latest.pictured) image.src = base + url`/api/frames/${latest.key}/screen.png`;
      if (latest.pictured) await image.decode().catch(() => {}); // a later screen took its place, and is shown next
      image.hidden = !latest.pictured;
      frame = latest;
      const [left, top, right, bottom] = frame.viewport;
      glass.style.setProperty("--ratio", String((right - left) / (bottom - top)));
      glass.parentElement?.classList.toggle("wide", right - left > bottom - top);
      place.textContent =
        frame.pictured || video?.hidden === false ? frame.place : "This screen cannot be photographed. Use the list of elements.";
      chosen = frame.nodes.find(({ text, bounds }) => text === chosen?.text && String(bounds) === String(chosen.bounds));
      highlight();
      fill(
        tree,
        frame.nodes.map((element) =>
          elementRow(element, {
            "data-item": true,
            "data-key": element.number,
            "aria-current": element === chosen,
            click: (event) => pick(element, event),
            contextmenu: (event) => pick(element, event),
            mouseenter: () => highlight(element),
            focus: () => highlight(element),
          }),
        ),
      );
    },
  };
}
