// What to open and on what: the dashboard's stand-in for the flags of `tapfarm run`.
import { Refusal, about, get, send, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ask, button, field, input, problem, select } from "../lib/ui.js";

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
 * @property {boolean} [reset]
 * @property {boolean} [remembered] chosen for an earlier run, so that a test's own site or app comes first
 */

/** A run and a live screen each keep their own last choice. @typedef {"run" | "screen"} Purpose */

/** @param {Purpose} purpose */
const storageKey = (purpose) => `last ${purpose} ${about.project}`;

/**
 * @param {Purpose} [purpose]
 * @returns {Where} the last choice
 */
export const remembered = (purpose = "run") => ({ ...JSON.parse(localStorage.getItem(storageKey(purpose)) ?? "{}"), remembered: true });

/**
 * @param {Record<string, string>} values those of the fields below
 * @param {Purpose} [purpose]
 * @returns {Where}
 */
export function remember({ target, url, app, platform, device, phone, record, strict, reset }, purpose = "run") {
  const place = { target, url: url.trim(), app: app.trim(), platform, device: device.trim() };
  const chosen = { ...place, phone: !!phone, record: !!record, strict: !!strict, reset: !!reset };
  localStorage.setItem(storageKey(purpose), JSON.stringify(chosen));
  return chosen;
}

/** Says what runs keep from the last "Run with…", if anything, and offers to forget it. */
export function lastChoice() {
  const { target, url, app, platform, device, phone, record, strict } = remembered();
  const kept = [target, url, app, platform, device, phone && "phone-sized", record && "video", strict && "no healing"].filter(Boolean);
  const forget = () => [localStorage.removeItem(storageKey("run")), shown.remove()];
  /** @type {HTMLElement} */
  const shown = h(
    "p",
    "note running",
    `Runs use: ${kept.join(", ")}. `,
    (target || url || app) && "A test that names its own site or app keeps it. ",
    button("Use the project's settings", forget, "link"),
  );
  return kept.length > 0 && shown;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean | undefined} checked
 */
const option = (name, label, checked) => h("label", "option", input(name, { type: "checkbox", checked: !!checked }), label);

/**
 * @param {Where} chosen
 * @param {Purpose} purpose
 */
export async function whereFields(chosen, purpose) {
  /** @type {{names: string[], appState: string}} */
  const { names: targets, appState } = await get("/api/targets");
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
    option("phone", "Make the browser phone-sized", chosen.phone),
    purpose === "screen" &&
      option("reset", "Delete the app's data on the phone first, as the recorded test will", chosen.reset ?? appState !== "preserve"),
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
  const last = remembered();
  const content = [
    !!refusal && problem(refusal),
    ...(await whereFields(last, "run")),
    option("record", "Record a video", last.record),
    option("strict", "Fail instead of healing", last.strict),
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
