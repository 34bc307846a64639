import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";

// A page with more rows than this is slow to draw. The file has them all.
const mostLines = 2000;

/** @param {Wire.LogEntry} entry */
export const isError = (entry) => entry.level === "error" || (entry.status ?? 0) >= 400;

/**
 * @param {string} address
 * @returns {Promise<Wire.LogEntry[]>}
 */
export async function readLog(address) {
  const text = await (await request(address)).text();
  return text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/** @param {Wire.LogEntry[]} entries */
export const logLines = (entries) =>
  h(
    "ol",
    "log",
    entries
      .slice(-mostLines)
      .map((entry) =>
        h(
          "li",
          isError(entry) ? "failed" : entry.level === "warning" ? "healed" : "",
          h("span", "quiet", new Date(entry.time).toLocaleTimeString([], { hour12: false })),
          h("span", "quiet", entry.source),
          h("span", "lines", entry.text),
        ),
      ),
  );

/**
 * What the app did from a step's action until the next one. A step that only looks has those of the action before it.
 * @param {Wire.Step[]} steps
 * @param {number} index
 * @param {Wire.LogEntry[]} entries
 */
export function stepLog(steps, index, entries) {
  const acted = steps.map((step, i) => i <= index && !!step.actedAt).lastIndexOf(true);
  const next = steps.find((step, i) => i > index && step.actedAt)?.actedAt;
  const [from, to] = [acted < 0 ? -Infinity : Date.parse(steps[acted].actedAt ?? ""), next ? Date.parse(next) : Infinity];
  const own = entries.filter(({ time }) => from <= Date.parse(time) && Date.parse(time) < to);
  const since = acted === index ? "of this step" : acted < 0 ? "since the test began" : `since step ${acted + 1}`;
  return h(
    "section",
    { class: "step-log", "aria-label": "The step's log" },
    h("p", "quiet", own.length > 0 ? `Requests and log lines ${since}` : `No requests or log lines ${since}.`),
    own.length > 0 && logLines(own),
  );
}

/**
 * @param {Wire.LogEntry[]} entries
 * @param {string} address
 */
export function logPanel(entries, address) {
  const errors = entries.filter(isError).length;
  const panel = h(
    "details",
    "card",
    h("summary", {}, "App log", h("span", "quiet", ` ${count(entries.length, "line")}, ${count(errors, "error")}`)),
  );
  panel.addEventListener(
    "toggle",
    () =>
      panel.append(
        logLines(entries),
        h(
          "p",
          "pad small",
          entries.length > mostLines && `These are the last ${mostLines}. `,
          h("a", { href: address, target: "_blank" }, "Open the file"),
        ),
      ),
    { once: true },
  );
  return panel;
}
