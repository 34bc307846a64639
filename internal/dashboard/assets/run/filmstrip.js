import { h, whenChanged, fill } from "../lib/dom.js";
import { dotted, duration, method } from "../lib/format.js";
import { mark } from "../lib/ui.js";
import { picture } from "./picture.js";

/**
 * A test's steps from left to right. Only the frames that change are drawn again, so a live run does not flicker.
 * @param {(path: string) => string} evidence
 * @param {(index: number) => void} choose
 */
export function filmstrip(evidence, choose) {
  const element = h("ol", { class: "filmstrip", "aria-label": "Steps" });
  /** @type {{button: HTMLElement, draw: (step: Wire.Step) => void}[]} */
  const frames = [];
  let current = -1;

  /** @param {number} index */
  const newFrame = (index) => {
    const button = h("button", { type: "button", click: () => choose(index) });
    element.append(h("li", {}, button));
    return {
      button,
      draw: whenChanged((/** @type {Wire.Step} */ step) => {
        button.className = `frame ${step.verdict}`;
        button.ariaLabel = `Step ${index + 1}: ${step.text}`;
        button.title = step.text;
        const timed = step.verdict !== "skipped" && step.verdict !== "running";
        fill(
          button,
          step.screenshot ? picture(evidence(step.screenshot), step, "") : h("span", "blank", mark(step.verdict)),
          h("span", "caption", h("b", {}, index + 1), " ", step.text),
          h("span", "timing", mark(step.verdict), timed ? dotted(method(step.resolvedBy), duration(step.durationMs)) : step.verdict),
        );
      }),
    };
  };
  const centre = () => {
    const frame = frames[current]?.button.parentElement;
    if (frame) element.scrollLeft = frame.offsetLeft - (element.clientWidth - frame.offsetWidth) * 0.7;
  };
  new ResizeObserver(centre).observe(element);

  return {
    element,
    /**
     * @param {Wire.Step[]} steps
     * @param {number} chosen
     */
    update(steps, chosen) {
      frames.splice(steps.length).forEach(({ button }) => button.parentElement?.remove());
      steps.forEach((step, i) => (frames[i] ??= newFrame(i)).draw(step));
      element.classList.toggle("no-pictures", !steps.some((step) => step.screenshot && step.verdict === "passed"));
      if (chosen === current) return;
      const hadFocus = element.contains(document.activeElement);
      current = chosen;
      frames.forEach(({ button }, i) => {
        button.ariaCurrent = i === chosen ? "step" : null;
        button.tabIndex = i === chosen ? 0 : -1;
      });
      const frame = frames[chosen]?.button;
      if (hadFocus) frame?.focus({ preventScroll: true });
      const [box, view] = [frame?.getBoundingClientRect(), element.getBoundingClientRect()];
      if (box && (box.left < view.left || box.right > view.right)) centre();
    },
  };
}
