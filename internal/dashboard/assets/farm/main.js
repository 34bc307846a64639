import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { start } from "../lib/shell.js";
import { agentsPage } from "./agents.js";
import { devicesPage } from "./devices.js";
import { jobPage } from "./job.js";
import { jobsPage } from "./jobs.js";

// A farm that answers without the cookie has no tokens, and so nobody to sign out.
const open = (await fetch("/about.json", { credentials: "omit" })).ok;
const signOut = () => request("/signout", { method: "POST" }).then(() => location.assign("/signin"));

start(
  location.host,
  [
    { name: "Jobs", icon: "runs", key: "j", list: jobsPage, item: jobPage },
    { name: "Devices", icon: "phone", key: "d", list: devicesPage },
    { name: "Agents", icon: "agents", key: "a", list: agentsPage },
  ],
  !open && h("button", { type: "button", click: signOut }, icon("leave"), "Sign out"),
);
