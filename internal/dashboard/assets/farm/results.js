// A job's tests, whether finished, running or queued, and their grid.
import { h } from "../lib/dom.js";
import { count, dotted } from "../lib/format.js";
import { button, mark, table } from "../lib/ui.js";
import { resultKey } from "./common.js";

/** @typedef {Wire.Test & {key: string, task: number}} Result */

/**
 * @param {Wire.Task} task
 * @param {Wire.Test[]} live
 * @returns {Wire.Test[]}
 */
function unfinished({ file, planned, selector, state }, live) {
  const told = state === "running" ? [...live] : [];
  const expected = planned.length + told.length > 0 ? planned : [{ id: file, name: file, file }];
  const blank = { platform: selector.platform ?? "", device: "", attempts: 0, durationMs: 0, error: "", steps: [] };
  const model = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const tests = expected.map(({ steps: stepCount, ...test }, i) => {
    const at = told.findIndex(({ id }) => id === test.id);
    /** @type {Wire.State} */
    const verdict = i === 0 && state === "running" ? "running" : "queued";
    const warnings = verdict === "queued" ? [dotted("Not started yet", !!stepCount && count(stepCount, "step"))] : [];
    return { ...blank, model, warnings, verdict, ...test, ...(at >= 0 && told.splice(at, 1)[0]), stepCount };
  });
  return [...tests, ...told];
}

/**
 * What a task asks for, in words.
 * @param {Wire.Selector} selector
 * @param {Wire.Agent[]} agents
 */
function wanted({ platform, os, model, kind, id, agent }, agents) {
  const name = agents.find((each) => each.id === agent)?.name ?? agent;
  return dotted(id, model, [platform, os].filter(Boolean).join(" "), kind, name) || "any phone";
}

/**
 * @param {import("./follow.js").Followed} state
 * @param {Wire.Agent[]} agents
 * @returns {Result[]}
 */
export function resultsOf({ tasks, live }, agents) {
  return tasks.flatMap((task) => {
    const ran = task.state !== "queued" && task.device;
    const place = ran ? `${task.device} on ${task.agent}` : wanted(task.selector, agents);
    const requeues = task.requeues.map((why) => `Back in the queue from ${why}`);
    /** @type {Map<string, number>} */ const repeats = new Map(); // a suite may have a test twice
    return (task.state === "done" ? task.tests : unfinished(task, live.get(task.number) ?? [])).map((test) => {
      const nth = repeats.get(test.id) ?? 0;
      repeats.set(test.id, nth + 1);
      const key = resultKey(task.number, test.id) + (nth ? `:${nth}` : "");
      return { ...test, key, task: task.number, place, warnings: [...requeues, ...(test.warnings ?? [])] };
    });
  });
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groups(items, keyOf) {
  /** @type {Map<string, T[]>} */ const found = new Map();
  for (const item of items) found.get(keyOf(item))?.push(item) ?? found.set(keyOf(item), [item]);
  return [...found.values()];
}

/**
 * A row for each test and a column for each selector, if any test runs on several.
 * @param {Result[]} results
 * @param {Wire.Task[]} tasks
 * @param {Wire.Agent[]} agents
 * @param {(key: string) => void} open
 */
export function grid(results, tasks, agents, open) {
  const columnOf = (/** @type {Result} */ { task }) => JSON.stringify(tasks[task].selector);
  const [rows, columns] = [groups(results, ({ suite, id }) => `${suite} ${id}`), groups(results, columnOf)];
  if (!rows.some((row) => row.some((each) => columnOf(each) !== columnOf(row[0])))) return null;
  const heading = (/** @type {Result[]} */ column) =>
    column.every(({ place }) => place === column[0].place) ? (column[0].place ?? "") : wanted(tasks[column[0].task].selector, agents);
  const cell = (/** @type {Result} */ { key, name, place, verdict }) =>
    button([mark(verdict), verdict], () => open(key), { "data-key": `cell ${key}`, "aria-label": `${name}, ${place}: ${verdict}` });
  const made = table(
    ["Test", ...columns.map((column) => ` ${heading(column)}`)],
    rows.map((row) => [
      h("b", {}, row[0].name),
      ...columns.map(([first]) => row.filter((each) => columnOf(each) === columnOf(first)).map(cell)),
    ]),
  );
  made.classList.add("grid");
  return made;
}
