// The steps that a refusal offers. In a project, one of them, or the reader's own, can be written into the test.
import { h } from "../lib/dom.js";
import { button, code, form, input, submit, toast } from "../lib/ui.js";

/** @import { Source } from "./view.js" */

const rewordable = ["absent", "ambiguous", "unparsed"];

/**
 * @param {Wire.Test} test
 * @param {Wire.Step} step
 * @param {Source} source
 */
export function rewordings(test, step, { fix }) {
  const offered = step.suggestions ?? [];
  if (!fix || !step.line) return offered.length > 0 && offered.map((text) => h("p", {}, code(text)));
  if (offered.length === 0 && !rewordable.includes(step.category ?? "")) return null;
  const write = async (/** @type {string} */ text) => {
    const { place } = await fix({ test: test.file, line: step.line, step: step.text, newStep: text });
    toast(`${place} was rewritten. Run the test again.`);
  };
  return h(
    "div",
    "stack",
    offered.map((text) =>
      h(
        "div",
        "row",
        code(text),
        button("Use this step", () => write(text), { "data-key": text }),
      ),
    ),
    form(
      "row",
      ({ text }) => write(text),
      input("text", { "aria-label": "Your own step", value: step.text, required: true }),
      submit("Rewrite the step"),
    ),
  );
}
