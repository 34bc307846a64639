import { get, send, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { card, foldingTable, form, header, pill, rowLink, submit } from "../lib/ui.js";
import { remember, remembered, whereFields } from "./where.js";

/** @type {import("../lib/shell.js").Page} */
export async function sessionsPage({ root, query }) {
  /** @type {Wire.Session[]} */
  const sessions = (await get("/api/sessions")).filter((/** @type {Wire.Session} */ { open, steps }) => open || steps.length > 0);
  const fields = await whereFields(
    query.has("device") ? { device: query.get("device") ?? "", platform: query.get("platform") ?? "" } : remembered("screen"),
    "screen",
  );
  const open = async (/** @type {Record<string, string>} */ values) => {
    const { id } = await send("POST", "/api/sessions", remember(values, "screen"));
    location.hash = url`/live-screen/${id}`;
  };
  fill(
    root,
    header(
      "Live screen",
      "See a screen as tapfarm does. Click an element to tap it, check it or type into it, and save the steps as a test.",
    ),
    h("div", "narrow", card("What to open", form("stack", open, fields, h("div", "row", submit("Open the screen"))))),
    sessions.length > 0 &&
      foldingTable(
        ["Session", "", ">Recorded steps"],
        sessions
          .reverse()
          .map(({ id, open, deviceName, platform, steps }) => [
            rowLink(url`#/live-screen/${id}`, `${deviceName || platform} (${id})`),
            open ? pill("open", "running") : pill("closed", "skipped"),
            steps.length,
          ]),
      ),
  );
}
