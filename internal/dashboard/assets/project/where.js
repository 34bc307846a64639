// What to open and on what: the dashboard's stand-in for the flags of `tapfarm run`.
import { Refusal, about, get, send, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, field, input, problem, select } from "../lib/ui.js";

/**
 * @typedef {object} Where
 * @property {string} [target]
 * @property {string} [url]
 * @property {string} [app]
 * @property {string} [platform]
 * @property {string} [device]
 * @property {boolean} [phone]
 * @property {boolean} [record]
 * @property {boolean} [strict]
 */

const storageKey = `where ${about.project}`;

/** @returns {Where} the last choice */
export const remembered = () => JSON.parse(localStorage.getItem(storageKey) ?? "{}");

/** @param {Record<string, string>} values those of the fields below */
export function remember({ target, url, app, platform, device, phone, record, strict }) {
  localStorage.setItem(
    storageKey,
    JSON.stringify({
      target,
      url: url.trim(),
      app: app.trim(),
      platform,
      device: device.trim(),
      phone: !!phone,
      record: !!record,
      strict: !!strict,
    }),
  );
  return remembered();
}

/** The last choice in a few words, or "" if it is all the project's own. */
export function summary() {
  const { target, url, app, platform, device, phone, record, strict } = remembered();
  return [target, url, app, platform, device, phone && "phone-sized", record && "video", strict && "no healing"].filter(Boolean).join(", ");
}

/**
 * @param {"phone" | "record" | "strict"} name
 * @param {string} label
 */
const option = (name, label) => h("label", "row", input(name, { type: "checkbox", checked: !!remembered()[name] }), label);

/** @param {Where} [chosen] */
export async function whereFields(chosen = remembered()) {
  /** @type {string[]} */
  const targets = await get("/api/targets");
  return [
    h(
      "div",
      "fields",
      targets.length > 0 &&
        field(
          "Target",
          select(
            "target",
            [["", "As the project says"], ...targets.map((name) => /** @type {[string, string]} */ ([name, name]))],
            chosen.target,
          ),
        ),
      field("Site", input("url", { value: chosen.url, placeholder: "http://localhost:3000" })),
      field("App", input("app", { value: chosen.app, placeholder: "A package, bundle id or build" })),
      field(
        "Platform",
        select(
          "platform",
          [
            ["", "Any that fits"],
            ["android", "Android"],
            ["ios", "iOS"],
            ["web", "Web"],
          ],
          chosen.platform,
        ),
      ),
      field("Device", input("device", { value: chosen.device, placeholder: "Any that is free" })),
    ),
    option("phone", "Make the browser phone-sized"),
  ];
}

/**
 * @param {string[]} paths none for all
 * @param {Where} where
 */
async function start(paths, where) {
  const { id } = await send("POST", "/api/runs", { paths, where });
  location.hash = url`/runs/${id}`;
}

/**
 * Asks where, then runs.
 * @param {string[]} paths
 * @param {unknown} [refusal] why the last choice would not do
 */
export async function runWithOptions(paths, refusal) {
  const content = [
    !!refusal && problem(refusal),
    ...(await whereFields()),
    option("record", "Record a video"),
    option("strict", "Fail instead of healing"),
  ];
  ask(paths.length === 1 ? `Run ${paths[0]}` : "Run tests", content, "Start the run", (values) => start(paths, remember(values)));
}

/**
 * Runs as the last time, and asks only if that is refused.
 * @param {string[]} paths
 */
export async function run(paths) {
  try {
    await start(paths, remembered());
  } catch (error) {
    if (!(error instanceof Refusal) || error.status !== 400) throw error;
    await runWithOptions(paths, error);
  }
}
