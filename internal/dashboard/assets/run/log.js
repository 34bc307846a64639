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
