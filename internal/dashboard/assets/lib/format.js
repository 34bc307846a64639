// Numbers and times as people read them.

/** @type {Wire.State[]} */
export const worstFirst = ["failed", "error", "running", "flaky", "healed", "passed", "queued", "cancelled", "skipped"];

/** @param {Wire.State} state */
export const green = (state) => state === "passed" || state === "healed" || state === "flaky";

/** @param {Wire.State} state */
export const red = (state) => state === "failed" || state === "error";

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** @param {string} time */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {Wire.Counts} counts */
export const tally = (counts) =>
  worstFirst.flatMap((state) => (counts[state] ? [`${counts[state]} ${state}`] : [])).join(", ") || "No tests";

/** @param {{verdict: Wire.State}[]} things */
export function countVerdicts(things) {
  /** @type {Wire.Counts} */
  const counts = {};
  for (const { verdict } of things) counts[verdict] = (counts[verdict] ?? 0) + 1;
  return counts;
}

/** @param {(string | false | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * The ways in which a step is resolved, by the value of its resolvedBy.
 * @type {Record<string, {name: string, meaning: string}>}
 */
export const methods = {
  lock: { name: "lock", meaning: "replayed from the reviewed lock" },
  cache: { name: "cache", meaning: "replayed from an earlier pass" },
  grounder: { name: "text match", meaning: "found by the step's words" },
  memory: { name: "memory", meaning: "found by what earlier runs proved" },
  heal: { name: "heal", meaning: "the element most like the accepted one" },
  model: { name: "model", meaning: "chosen by a model" },
};

/** @param {string} resolvedBy */
export const method = (resolvedBy) => methods[resolvedBy]?.name ?? resolvedBy;
