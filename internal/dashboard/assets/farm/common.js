// What the farm's pages share.
import { get } from "../lib/api.js";

/**
 * Whoever is signed in. A farm without tokens calls everyone "local".
 * @type {Wire.Token}
 */
export const me = await get("/api/v1/me");
export const isAdmin = me.scope === "admin";
export const maySubmit = me.scope !== "read";

/**
 * A job's verdict, or how far it has come.
 * @param {Wire.Job} job
 * @returns {Wire.State}
 */
export const stateOf = ({ state, verdict }) => (state === "done" ? (verdict ?? "skipped") : state);

/** @param {Wire.Job} job */
export const nameOf = ({ id, name }) => name || `Job ${id}`;

/**
 * Names a result in its job's address.
 * @param {number} task
 * @param {string} id the test's
 */
export const resultKey = (task, id) => `${task}:${id}`;
