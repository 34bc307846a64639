import { get, poll, send, url } from "../lib/api.js";
import { fill, h, whenChanged } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { ask, button, code, dialog, empty, field, foldingTable, header, input, note, pill, select, when } from "../lib/ui.js";
import { me } from "./common.js";

/** @type {[scope: string, meaning: string][]} */
const scopes = [
  ["submit", "submit: sends and cancels jobs, reserves devices"],
  ["read", "read: sees every job"],
  ["admin", "admin: also pairs machines and makes tokens"],
];

/** @param {Wire.Token} token */
const showSecret = ({ name, secret }) =>
  dialog(`The token of ${name}`, (close) => [
    h("pre", "secret", secret),
    h("p", {}, "Copy it now: it is not shown again. Sign in with it, or put it in ", code("TAPFARM_TOKEN"), "."),
    h("div", "row end", button("Close", close)),
  ]);

/** @param {() => void} reload */
const make = (reload) =>
  ask(
    "Make a token",
    [field("Name", input("name", { required: true, maxlength: 100 })), field("Scope", select("scope", scopes))],
    "Make it",
    async ({ name, scope }) => {
      showSecret(await send("POST", "/api/v1/tokens", { name: name.trim(), scope }));
      reload();
    },
  );

/**
 * @param {Wire.Token} token
 * @param {() => void} reload
 */
function tokenRow({ id, name, scope, createdAt }, reload) {
  const own = id === me.id;
  const revoke = () =>
    ask(
      `Revoke ${name}?`,
      h("p", {}, own ? "You are signed in with it, and will need another token to come back." : "Whatever uses it is refused at once."),
      "Yes, revoke it",
      () => send("DELETE", url`/api/v1/tokens/${id}`).then(reload),
    );
  return [
    [h("b", {}, name), own && h("span", "quiet", " (you)")],
    pill(scope, scope === "admin" ? "healed" : "skipped"),
    h("span", "quiet small mono", id),
    when(createdAt),
    h("span", "row end", button("Revoke", revoke, { class: "slight", "data-key": id })),
  ];
}

/** @type {import("../lib/shell.js").Page} */
export async function tokensPage({ root, signal, reload }) {
  const list = h("div", "stack");
  fill(
    root,
    header(
      "Tokens",
      "Who may use this farm. A token's name is shown on its jobs and reservations. Machines get theirs by pairing.",
      button([icon("plus"), "Make a token"], () => make(reload), "primary"),
    ),
    me.id === "local" &&
      note("running", "This farm asks for no token. They count once it is served with `--require-tokens`, or beyond this machine."),
    list,
  );
  const draw = whenChanged((/** @type {Wire.Token[]} */ tokens) => {
    const rows = tokens.filter(({ scope }) => scope !== "agent").map((token) => tokenRow(token, reload));
    fill(
      list,
      rows.length > 0
        ? foldingTable(["Name", "Scope", "Id", ">Made", ""], rows)
        : empty("token", "No tokens yet", "Make one for each person, and one for each CI system."),
    );
  });
  await poll(signal, 2000, async () => draw(await get("/api/v1/tokens")));
}
