// The agent's window: pair this machine with a farm, and watch its jobs.
import { get, poll, send } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { brand, staleNotice } from "../lib/shell.js";
import {
  ask,
  button,
  card,
  deviceCard,
  empty,
  field,
  form,
  header,
  input,
  mark,
  note,
  pill,
  submit,
  table,
  toasts,
  when,
} from "../lib/ui.js";

/** @type {Record<string, Wire.State>} */
const outcomes = { "": "running", refused: "failed", "handed back": "cancelled", stopped: "cancelled" };

const page = h("div", "stack");
const refresh = async () => draw(await get("/api/agent"));

/**
 * @param {string} verb
 * @param {object} [body]
 */
const tell = (verb, body) => send("POST", `/api/agent/${verb}`, body).finally(refresh);

/** @param {Wire.AgentWindow} state */
const pairing = ({ name }) => [
  header("Join a farm", "This machine's phones and browser will run the farm's tests. It connects outward only."),
  card(
    "Pair this machine",
    form(
      "stack",
      (values) => tell("pair", values),
      field(
        "Pairing code",
        input("code", { required: true, inputmode: "numeric", placeholder: "Six digits, from the farm's Agents page" }),
      ),
      field("Server", input("server", { required: true, placeholder: "https://farm.example.com" })),
      field("Name", input("name", { required: true, maxlength: 100, value: name })),
      h("div", "row", submit("Connect")),
    ),
  ),
];

/** @param {Wire.Activity} task */
const taskRow = ({ lease, file, device, doing, outcome = "", startedAt }) => [
  h("span", "row", mark(outcomes[outcome] ?? /** @type {Wire.State} */ (outcome)), file),
  [outcome || doing || "Starting", h("p", "quiet small", `Job ${lease.job} on ${device}`)],
  when(startedAt),
];

/** @param {Wire.AgentStatus} status */
const work = ({ devices, tasks, login, problem }) => [
  problem && note("healed", problem, "It keeps trying."),
  login &&
    card(
      "A job needs a login",
      h("p", {}, login),
      h(
        "div",
        "row",
        button("I have logged in", () => tell("login"), "primary"),
      ),
    ),
  h(
    "div",
    "wall",
    devices.map((device) => deviceCard(device, tasks.some((task) => !task.outcome && task.device === device.id) && "Running a test")),
  ),
  tasks.length > 0
    ? h("div", "folds", table(["Test", "State", ">Started"], tasks.map(taskRow)))
    : empty("runs", "Waiting for jobs", "They appear here as the farm hands them out."),
];

/** @param {Wire.AgentWindow} state */
function paired({ server, status, stopped }) {
  const leave = () =>
    ask("Leave this farm?", h("p", {}, "Running tests are handed back. This machine needs a new code to join again."), "Yes, leave", () =>
      tell("logout"),
    );
  const standing = !status
    ? pill("stopped", "skipped")
    : !status.connected
      ? pill("connecting", "healed")
      : status.draining
        ? pill("draining", "healed")
        : pill("connected", "passed");
  return [
    header(
      ["This machine", standing],
      server,
      button("Leave the farm", leave, "slight"),
      status ? button("Stop", () => tell("stop")) : button("Start", () => tell("start"), "primary"),
    ),
    stopped && note("failed", stopped.message, stopped.hint),
    ...(status ? work(status) : [empty("agents", "Not taking jobs", "Start, and the farm can use this machine again.")]),
  ];
}

const draw = whenChanged((/** @type {Wire.AgentWindow} */ state) => fill(page, state.server ? paired(state) : pairing(state)));

document.title = "Agent · tapfarm";
fill(document.body, h("main", {}, h("div", "page window", brand("Agent"), page)), staleNotice, toasts);
await poll(new AbortController().signal, 1000, refresh);
