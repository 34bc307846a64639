import { about, get, poll, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { ask, button, code, dialog, empty, foldingTable, header, pill, when } from "../lib/ui.js";
import { isAdmin } from "./common.js";

async function showPairingCode() {
  /** @type {{code: string, expiresAt: string}} */
  const made = await send("POST", "/api/v1/pairing-codes");
  dialog("Pairing code", (close) => [
    h("p", "pairing-code", made.code),
    h(
      "p",
      {},
      `It works once, until ${new Date(made.expiresAt).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" })}. On the machine with the phones, run:`,
    ),
    h("pre", {}, `tapfarm pair ${made.code} --server ${location.origin}\ntapfarm start`),
    h("p", "quiet", "Or paste it into the page that ", code("tapfarm agent"), " opens."),
    h("div", "row end", button("Close", close)),
  ]);
}

/**
 * @param {Wire.Agent} agent
 * @param {() => Promise<void>} refresh
 */
function agentRow({ id, name, version, online, draining, lastSeen, devices }, refresh) {
  const drain = () => send(draining ? "DELETE" : "PUT", url`/api/v1/agents/${id}/drain`).then(refresh);
  const remove = () =>
    ask(
      `Remove ${name}?`,
      h("p", {}, "Its token is revoked and its tests go back to the queue. It needs a new code to join again."),
      "Yes, remove it",
      () => send("DELETE", url`/api/v1/tokens/${id}`).then(refresh),
    );
  return [
    h("b", {}, name),
    h(
      "span",
      "row",
      online ? pill("online", "passed") : pill("offline", "failed"),
      draining && pill("draining", "healed"),
      !online && lastSeen && when(lastSeen),
    ),
    h("span", "quiet", version, version && version !== about.version && ` (the server is ${about.version})`),
    devices.length,
    devices.filter(({ job }) => job).length,
    isAdmin &&
      h(
        "span",
        "row end",
        button(draining ? "Resume" : "Drain", drain, { class: "slight", "data-key": `drain ${id}` }),
        button("Remove", remove, { class: "slight", "data-key": `remove ${id}` }),
      ),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function agentsPage({ root, signal }) {
  const list = h("div", "stack");
  fill(
    root,
    header(
      "Agents",
      "The machines that run this farm's jobs. A drained one finishes what it has and takes no more.",
      isAdmin && button([icon("plus"), "Pair a machine"], showPairingCode, "primary"),
    ),
    list,
  );
  const refresh = async () => draw(await get("/api/v1/agents"));
  const draw = whenChanged((/** @type {Wire.Agent[]} */ agents) =>
    fill(
      list,
      agents.length > 0
        ? foldingTable(
            ["Agent", "State", "Version", ">Devices", ">Busy", ""],
            agents.map((agent) => agentRow(agent, refresh)),
          )
        : empty("agents", "No machine is paired", "An agent connects outward, so it needs no open port. Make a code, and redeem it there."),
    ),
  );
  await poll(signal, 2000, refresh);
}
