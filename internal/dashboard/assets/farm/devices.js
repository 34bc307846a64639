import { get, poll, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { ask, button, deviceCard, empty, field, filter, header, input } from "../lib/ui.js";

/** @param {Wire.FarmDevice} device */
function holderOf({ job, reservation }) {
  if (job) return h("a", { href: url`#/jobs/${job}` }, `Running job ${job}`);
  return (
    reservation &&
    `Reserved for ${reservation.holder} until ${new Date(reservation.until).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" })}`
  );
}

/**
 * @param {Wire.FarmDevice} device
 * @param {() => Promise<void>} refresh
 */
function reserving({ key = "", name, reservation }, refresh) {
  const address = url`/api/v1/devices/${key}/reservation`;
  const fields = () => [
    field("For whom", input("holder", { required: true })),
    field("Minutes", input("minutes", { type: "number", min: 1, value: 60, required: true })),
  ];
  const reserve = () =>
    ask(`Reserve ${name}`, fields(), "Reserve it", ({ holder, minutes }) =>
      send("PUT", address, { holder, minutes: Number(minutes) }).then(refresh),
    );
  return reservation
    ? button("Give it back", () => send("DELETE", address).then(refresh), { "data-key": key })
    : button("Reserve", reserve, { "data-key": key });
}

/** @type {import("../lib/shell.js").Page} */
export async function devicesPage({ root, signal }) {
  const wall = h("div", "stack");
  fill(
    root,
    header("Devices", "The phones and browsers of every agent, and who has each.", filter("Filter devices", wall, "article")),
    wall,
  );
  const refresh = async () => draw(await get("/api/v1/devices"));
  const draw = whenChanged((/** @type {Wire.FarmDevice[]} */ devices) =>
    fill(
      wall,
      devices.length > 0
        ? h(
            "div",
            "wall",
            devices.map((device) => deviceCard(device, holderOf(device), reserving(device, refresh))),
          )
        : empty(
            "phone",
            "No device is connected",
            "Devices come with the machines that they are plugged into.",
            h("a", { class: "button", href: "#/agents" }, "Pair a machine"),
          ),
    ),
  );
  await poll(signal, 2000, refresh);
}
