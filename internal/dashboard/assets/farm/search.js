// The search of all jobs. The page's address holds it, so it can be shared.
import { all, h } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { field, input, select } from "../lib/ui.js";

/**
 * @param {URLSearchParams} query changed in place
 * @param {() => void} changed
 */
export function searchForm(query, changed) {
  /** @type {(name: string, attributes?: import("../lib/dom.js").Attributes) => HTMLElement} */
  const text = (name, attributes) => input(name, { value: query.get(name) ?? "", maxlength: 200, ...attributes });
  /** @type {(name: string, values: string[]) => HTMLElement} */
  const choice = (name, values) =>
    select(
      name,
      ["", ...values].map((value) => [value, capital(value) || "Any"]),
      query.get(name) ?? "",
    );
  const form = h(
    "form",
    { class: "search", role: "search", submit: (event) => event.preventDefault() },
    field("Search", text("q", { type: "search", placeholder: "Name, ticket or test" })),
    field("Ticket", text("ticket")),
    field("Submitter", text("submitter")),
    query.has("name") && field("Name", text("name")),
    query.has("test") && field("Test", text("test")),
    field("State", choice("state", ["open", "queued", "running", "done", "cancelled"])),
    field("Verdict", choice("verdict", ["failed", "error", "flaky", "healed", "passed", "skipped"])),
    field("From", text("since", { type: "date", max: "9999-12-31" })),
    field("To", text("until", { type: "date", max: "9999-12-31" })),
  );
  let due = 0;
  form.addEventListener("input", () => {
    query.delete("cursor");
    for (const { name, value } of /** @type {HTMLInputElement[]} */ (all(form, "[name]"))) {
      if (value.trim()) query.set(name, value.trim());
      else query.delete(name);
    }
    history.replaceState(null, "", `#/jobs?${query}`);
    clearTimeout(due);
    due = setTimeout(changed, 150);
  });
  return form;
}

/**
 * The API's query for the page's. A day is the reader's own, where the API would take it in UTC.
 * @param {URLSearchParams} query
 */
export function apiQuery(query) {
  const asked = new URLSearchParams(query);
  for (const [name, time] of Object.entries({ since: "00:00:00.000", until: "23:59:59.999" })) {
    const moment = new Date(`${asked.get(name)}T${time}`);
    if (asked.has(name) && moment.getTime()) asked.set(name, moment.toISOString());
  }
  return asked;
}
