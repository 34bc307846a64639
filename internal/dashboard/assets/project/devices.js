import { get, poll, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { button, code, deviceCard, empty, header, note } from "../lib/ui.js";

/** @param {Wire.Device} device */
function actions({ id, platform, state, kind, holder }) {
  const change = (/** @type {string} */ label, /** @type {string} */ verb) =>
    button(label, () => send("POST", url`/api/devices/${id}/${verb}`), { "data-key": verb + id });
  const free = state === "ready" && !holder;
  return [
    free && h("a", { class: "button", href: url`#/live-screen?device=${id}&platform=${platform}` }, "Open its screen"),
    free && kind !== "physical" && change("Shut down", "stop"),
    state === "stopped" && change("Boot", "boot"),
    state === "quarantined" && change("Check it again", "recover"),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function devicesPage({ root, signal }) {
  const wall = h("div", "stack");
  fill(root, header("Devices", "The phones, emulators and simulators of this machine, and who has each."), wall);
  const draw = whenChanged((/** @type {{devices: Wire.Device[], problems: Wire.Problem[]}} */ { devices, problems }) =>
    fill(
      wall,
      problems.map(({ message, hint }) => note("failed", message, hint)),
      devices.length > 0
        ? h(
            "div",
            "wall",
            devices.map((device) => deviceCard(device, device.holder && `Held by ${device.holder}`, actions(device))),
          )
        : empty(
            "phone",
            "No device is attached",
            [
              "Plug in a phone or start an emulator, and it appears here. ",
              code("tapfarm doctor"),
              " checks the tools. Until then, tests can run in a browser.",
            ],
            h("a", { class: "button", href: "#/live-screen" }, "Open a browser's screen"),
          ),
    ),
  );
  await poll(signal, 2000, async () => draw(await get("/api/devices")));
}
