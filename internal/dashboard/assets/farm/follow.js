// Keeps a job's page true. The job and its tasks are read from the API; events only add the steps
// that are under way, and say which tasks to read again. So a lost event costs nothing for long.
import { poll, request, url } from "../lib/api.js";
import { apply } from "../run/progress.js";

/**
 * @typedef {object} Followed
 * @property {Wire.Job} job
 * @property {Wire.Task[]} tasks by number
 * @property {Map<number, Wire.Test[]>} live what the running tasks have told so far
 */

const tasksAtOnce = 500;

/**
 * A proxy may hold a request for ever.
 * @param {string} address
 */
const read = async (address) => (await request(address, { signal: AbortSignal.timeout(30_000) })).json();

/**
 * @param {Followed} state changed in place
 * @param {number[]} numbers in order
 */
async function readTasks({ job, tasks }, numbers) {
  for (let from = numbers.at(0); from !== undefined;) {
    const end = from + tasksAtOnce;
    const last = numbers.filter((number) => number < end).at(-1) ?? from;
    /** @type {{tasks: Wire.Task[]}} */
    const page = await read(url`/api/v1/jobs/${job.id}/tasks?cursor=${from}&limit=${last - from + 1}`);
    for (const task of page.tasks) if (tasks[task.number]?.state !== "done") tasks[task.number] = task;
    from = numbers.find((number) => number > last);
  }
}

/**
 * @param {string} id
 * @returns {Promise<Followed>}
 */
export async function readJob(id) {
  /** @type {Followed} */
  const state = { job: await read(url`/api/v1/jobs/${id}`), tasks: [], live: new Map() };
  const { queued, running, done } = state.job.tasks;
  await readTasks(state, [...Array(queued + running + done).keys()]);
  return state;
}

/**
 * Progress names files that are still on the agent.
 * @param {Wire.Event} progress
 */
function withoutEvidence(progress) {
  const { test, step } = progress;
  for (const each of [step, ...(test?.steps ?? [])]) {
    delete each?.screenshot;
    delete each?.screen;
  }
  delete test?.log;
  delete test?.video;
  return progress;
}

/**
 * @param {Followed} state changed in place
 * @param {AbortSignal} signal
 * @param {{changed: () => void, ended: () => void}} on
 */
export function follow(state, signal, on) {
  const { tasks, live } = state;
  /** @type {Set<number>} */ const outdated = new Set();
  /** @type {EventSource | undefined} */ let events;
  let [broken, due, turn] = [false, 0, Promise.resolve(true)];

  const doubtAll = () => tasks.forEach(({ number, state }) => state !== "done" && outdated.add(number));

  async function readAgain() {
    if (signal.aborted) return false;
    state.job = await read(url`/api/v1/jobs/${state.job.id}`);
    if (state.job.finishedAt) {
      if (!signal.aborted) on.ended();
      return false;
    }
    const numbers = [...outdated].sort((a, b) => a - b);
    outdated.clear();
    await readTasks(state, numbers);
    if (broken && tasks.filter((task) => task.state === "queued").length !== state.job.tasks.queued) doubtAll();
    if (outdated.size === 0 && tasks.filter((task) => task.state === "done").length < state.job.tasks.done) doubtAll();
    on.changed();
    return true;
  }
  // One read at a time, so that an older answer never replaces a newer one.
  const sync = () =>
    (turn = turn.then(readAgain, () => {
      doubtAll();
      return readAgain();
    }));

  /** @param {Wire.JobEvent} event */
  function hear({ type, task = -1, progress }) {
    if (tasks[task]?.state === "done") return;
    if (type === "task-started" || type === "task-requeued" || !live.has(task)) live.set(task, []);
    if (progress) apply(live.get(task) ?? [], withoutEvidence(progress));
    else if (task >= 0) outdated.add(task);
    due ||= setTimeout(() => {
      due = 0;
      if (outdated.size > 0 || type === "job-finished") sync().catch(() => {}); // the next poll reports it
      on.changed();
    }, 150);
  }

  // A browser reconnects by itself only after a network error, and not after a proxy's 502.
  function connect() {
    events = new EventSource(url`/api/v1/jobs/${state.job.id}/events`);
    events.addEventListener("open", () => {
      if (broken) doubtAll();
      broken = false;
    });
    events.addEventListener("error", () => (broken = true));
    for (const type of ["task-started", "task-progress", "task-requeued", "task-finished", "job-finished"]) {
      events.addEventListener(type, ({ data }) => hear(JSON.parse(data)));
    }
  }

  signal.addEventListener("abort", () => events?.close());
  poll(signal, 2000, async () => {
    if (!events) return connect();
    if (events.readyState === EventSource.CLOSED) connect();
    const open = await sync();
    if (open && broken) throw new Error("the job's events do not come");
    return open;
  });
}
