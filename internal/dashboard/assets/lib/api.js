// Requests to the server that sent the page.

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} hint
   * @param {number} status 0 if the server did not answer
   */
  constructor(message, hint, status) {
    super(message);
    this.hint = hint;
    this.status = status;
  }
}

/**
 * @param {string} url
 * @param {RequestInit} [init]
 */
export async function request(url, init) {
  const response = await fetch(url, init).catch(() => {
    throw new Refusal("tapfarm does not answer.", "Is it still running?", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) location.assign(`/signin${location.hash}`);
  const problem = await response.json().catch(() => ({}));
  // A farm's problems have a detail, the dashboard's a message.
  throw new Refusal(problem.detail ?? problem.message ?? `The server answered ${response.status}.`, problem.hint ?? "", response.status);
}

/**
 * @param {string} url
 * @returns {Promise<any>}
 */
export const get = async (url) => (await request(url)).json();

/**
 * @param {"POST" | "PUT" | "DELETE"} method
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function send(method, url, body) {
  const response = await request(url, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

/**
 * A template whose values stay inside their part of a URL.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const url = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * Does the work now, and again after each pause until it returns false or the signal ends.
 * Only the first failure is thrown: later ones mark the page as stale, and it tries again.
 * @param {AbortSignal} signal
 * @param {number} pauseMs
 * @param {() => Promise<boolean | void>} work
 */
export async function poll(signal, pauseMs, work) {
  const again = async () => {
    if (signal.aborted) return;
    let more = true;
    try {
      if (!document.hidden) more = (await work()) !== false;
      document.body.classList.remove("stale");
    } catch {
      if (!signal.aborted) document.body.classList.add("stale");
    }
    if (more) setTimeout(again, pauseMs);
  };
  if ((await work()) !== false) setTimeout(again, pauseMs);
}

/** @type {Wire.About} */
export const about = await get("/about.json");
