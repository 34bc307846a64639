import { get, poll, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { ask, button, deviceCard, empty, field, filter, header, input } from "../lib/ui.js";
import { isAdmin, maySubmit, me } from "./common.js";

/** @param {Wire.FarmDevice} device */
function holderOf({ job, reservation }) {
  const until = new Date(reservation?.until ?? 0).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });
  return (
    (job || reservation) && [
      reservation && `Reserved for ${reservation.holder} until ${until}. `,
      job && h("a", { href: url`#/jobs/${job}` }, `Running job ${job}`),
    ]
  );
}

/** @param {Wire.FarmDevice} device */
const shown = (device) => (device.draining && device.state === "ready" ? { ...device, state: "draining" } : device);

/**
 * @param {Wire.FarmDevice} device
 * @param {() => Promise<void>} refresh
 */
function reserving({ key = "", name, reservation }, refresh) {
  const address = url`/api/v1/devices/${key}/reservation`;
  const reserve = () =>
    ask(
      `Reserve ${name}`,
      [
        field("For whom", input("holder", { placeholder: me.name, maxlength: 200 })),
        h("p", "quiet small", "Leave it empty for yourself. The device still runs the jobs of the token with this name, and no others."),
        field("Minutes", input("minutes", { type: "number", min: 1, max: 10080, value: 60, required: true })),
      ],
      "Reserve it",
      ({ holder, minutes }) => send("PUT", address, { holder, minutes: Number(minutes) }).then(refresh),
    );
  if (!reservation) return button("Reserve", reserve, { "data-key": key });
  const { holder, owner } = reservation;
  const giveBack = () => send("DELETE", address).then(refresh);
  if (holder.toLowerCase() === me.name.toLowerCase()) return button("Give it back", giveBack, { "data-key": key });
  const end = () => ask(`End the reservation of ${holder}?`, h("p", {}, `Jobs will start on ${name} at once.`), "Yes, end it", giveBack);
  return (isAdmin || !owner || owner === me.id) && button("End the reservation", end, { "data-key": key });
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
            devices.map((device) => deviceCard(shown(device), holderOf(device), maySubmit && reserving(device, refresh))),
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
