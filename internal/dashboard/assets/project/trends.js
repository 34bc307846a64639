import { get } from "../lib/api.js";
import { fill } from "../lib/dom.js";
import { trendsView } from "../run/trends.js";
import { editorAddress } from "./tests.js";

/** @type {import("../lib/shell.js").Page} */
export async function trendsPage({ root }) {
  fill(root, trendsView(await get("/api/trends"), "run", editorAddress));
}
