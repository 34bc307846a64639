// One phone: the Live screen for its holder, and its picture for whoever else may see it.
import { get, poll, Refusal, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, empty, header, note, problem } from "../lib/ui.js";
import { liveScreen } from "../project/live.js";
import { video } from "../project/video.js";
import { isAdmin, maySubmit, me } from "./common.js";

const longestMinutes = 8 * 60;
const idleSeconds = 15 * 60;

/** @param {Wire.FarmDevice} device */
export const isMine = ({ reservation }) => reservation?.holder.toLowerCase() === me.name.toLowerCase();

/** @param {Wire.FarmDevice} device */
export const mayTouch = (device) => maySubmit && !!device.reservation && (isAdmin || isMine(device) || device.reservation.owner === me.id);

/** @param {string} key */
export const take = (key) => send("PUT", url`/api/v1/devices/${key}/reservation`, { minutes: longestMinutes, idleSeconds });

/** @param {string} key */
async function find(key) {
  /** @type {Wire.FarmDevice[]} */
  const devices = await get("/api/v1/devices");
  const device = devices.find((each) => each.key === key);
  if (!device) throw new Error("The farm no longer has this device.");
  return device;
}

/** @type {import("../lib/shell.js").Page} */
export async function devicePage(visit) {
  const { root, id: key, query, signal, reload } = visit;
  const device = await find(key);
  const screen = url`/api/v1/devices/${key}/screen`;
  const state = (/** @type {Wire.FarmDevice} */ { reservation, job }) => `${reservation?.id} ${touches ? "" : job}`;
  const touches = mayTouch(device) && !device.job;
  await poll(signal, 2000, async () => {
    if (state(await find(key)) !== state(device)) reload();
  });

  if (!touches) {
    const holder = device.reservation && !isMine(device) && `It is held by ${device.reservation.holder}.`;
    const advice = device.job
      ? ["It is running ", h("a", { href: url`#/jobs/${device.job}` }, "a job"), mayTouch(device) ? ", and is yours next." : "."]
      : holder || "A hold ends when it is given back or left idle, or when its agent stops.";
    const use = maySubmit && !device.reservation && button("Use it", () => take(key).then(reload), "primary");
    fill(
      root,
      header(device.name, device.agentName),
      empty("phone", device.reservation || device.job ? "This phone is in use" : "Nobody holds this phone", advice, use),
      device.job && h("div", "watched", video(screen, signal)),
    );
    return;
  }

  const base = url`/control/${key}`;
  const giveBack = button("Give it back", () =>
    send("DELETE", url`/api/v1/devices/${key}/reservation`).then(() => location.assign("#/devices")),
  );
  // The address names the session, so that one which has ended still shows its recording.
  async function open() {
    const known = query.get("hold") === device.reservation?.id && query.get("session");
    const { id } = await (known ? get(base + url`/api/sessions/${known}`) : Promise.reject()).catch(() =>
      send("POST", `${base}/api/sessions`),
    );
    if (signal.aborted) return;
    history.replaceState(null, "", url`#/devices/${key}?hold=${device.reservation?.id ?? ""}&session=${id}`);
    await liveScreen({ ...visit, id }, { base, screen, again: url`#/devices/${key}`, giveBack });
  }
  fill(
    root,
    header(device.name, device.agentName, giveBack),
    note("running", "Connecting to the phone. The first time can take a minute."),
  );
  open().catch((error) => {
    const again = error instanceof Refusal && h("div", "row", button("Try again", reload));
    fill(root, header(device.name, device.agentName, giveBack), problem(error), again);
  });
}
