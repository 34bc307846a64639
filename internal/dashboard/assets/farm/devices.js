import { get, poll, send, url } from "../lib/api.js";
import { all, fill, h, whenChanged } from "../lib/dom.js";
import { ask, button, deviceCard, empty, field, filter, header, input } from "../lib/ui.js";
import { isAdmin, maySubmit, me } from "./common.js";
import { isMine, mayTouch, take } from "./device.js";

const pictureMs = 5000;
// More than these wait until they are in sight.
const firstPictures = 6;

/** @param {Wire.FarmDevice} device */
function holderOf({ job, reservation }) {
  const until = new Date(reservation?.until ?? 0).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });
  return (
    (job || reservation) && [
      reservation && (reservation.idleSeconds ? `Held by ${reservation.holder}. ` : `Reserved for ${reservation.holder} until ${until}. `),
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
function reserving(device, refresh) {
  const { key = "", name, reservation } = device;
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
  if (isMine(device)) return button("Give it back", giveBack, { "data-key": key });
  const end = () => ask(`End the reservation of ${holder}?`, h("p", {}, `Jobs will start on ${name} at once.`), "Yes, end it", giveBack);
  return (isAdmin || !owner || owner === me.id) && button("End the reservation", end, { "data-key": key });
}

/** @param {Wire.FarmDevice} device */
function using(device) {
  const { key = "", platform, state, reservation, job } = device;
  const page = url`#/devices/${key}`;
  if (platform === "web" || state !== "ready") return false;
  if (mayTouch(device)) return h("a", { class: "button", href: page }, "Open");
  const use = () => take(key).then(() => location.assign(page));
  return [
    maySubmit && !reservation && button("Use it", use, { class: "primary", "data-key": `use ${key}` }),
    job && maySubmit && h("a", { class: "button", href: page }, "Watch"),
  ];
}

/**
 * The pictures of the phones that the caller may see. Each outlives the cards, which are drawn anew at any change.
 * @param {HTMLElement} wall
 * @param {AbortSignal} signal
 */
function pictures(wall, signal) {
  /** @type {Map<string, HTMLImageElement>} */
  const images = new Map();
  const load = (/** @type {HTMLImageElement} */ image) => (image.src = `${image.dataset.address}&at=${Date.now()}`);
  poll(signal, pictureMs, async () => {
    for (const image of /** @type {HTMLImageElement[]} */ (all(wall, "img"))) {
      const { top = 0, bottom = 0 } = image.closest("article")?.getBoundingClientRect() ?? {};
      if (image.complete && bottom > 0 && top < innerHeight) load(image);
    }
  });
  return (/** @type {Wire.FarmDevice} */ device) => {
    const { key = "", name, platform, state } = device;
    if (platform === "web" || state !== "ready" || !(isAdmin || isMine(device) || mayTouch(device))) return false;
    let image = images.get(key);
    if (!image) {
      const made = h("img", {
        class: "thumb",
        alt: `The screen of ${name}`,
        hidden: true,
        "data-address": url`/api/v1/devices/${key}/screenshot?width=240`,
      });
      made.addEventListener("load", () => (made.hidden = false));
      made.addEventListener("error", () => (made.hidden = true));
      images.set(key, (image = made));
      if (images.size <= firstPictures) load(made);
    }
    return image;
  };
}

/** @type {import("../lib/shell.js").Page} */
export async function devicesPage({ root, signal }) {
  const wall = h("div", "stack");
  fill(
    root,
    header("Devices", "The phones and browsers of every agent, and who has each.", filter("Filter devices", wall, "article")),
    wall,
  );
  const pictureOf = pictures(wall, signal);
  const refresh = async () => draw(await get("/api/v1/devices"));
  const draw = whenChanged((/** @type {Wire.FarmDevice[]} */ devices) =>
    fill(
      wall,
      devices.length > 0
        ? h(
            "div",
            "wall",
            devices.map((device) =>
              deviceCard(
                { ...shown(device), picture: pictureOf(device) },
                holderOf(device),
                using(device),
                maySubmit && reserving(device, refresh),
              ),
            ),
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
