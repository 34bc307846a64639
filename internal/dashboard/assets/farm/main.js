import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { start } from "../lib/shell.js";
import { agentsPage } from "./agents.js";
import { isAdmin, me } from "./common.js";
import { devicePage } from "./device.js";
import { devicesPage } from "./devices.js";
import { jobPage } from "./job.js";
import { jobsPage } from "./jobs.js";
import { tokensPage } from "./tokens.js";
import { trendsPage } from "./trends.js";

const signOut = () => request("/signout", { method: "POST" }).then(() => location.assign("/signin"));

/** @type {import("../lib/shell.js").Section[]} */
const sections = [
  { name: "Jobs", icon: "runs", key: "j", list: jobsPage, item: jobPage },
  { name: "Trends", icon: "trends", key: "r", list: trendsPage },
  { name: "Devices", icon: "phone", key: "d", list: devicesPage, item: devicePage },
  { name: "Agents", icon: "agents", key: "a", list: agentsPage },
];
if (isAdmin) sections.push({ name: "Tokens", icon: "token", key: "o", list: tokensPage });

start(
  location.host,
  sections,
  me.id !== "local" && h("button", { type: "button", click: signOut, title: `Signed in as ${me.name}` }, icon("leave"), "Sign out"),
);
