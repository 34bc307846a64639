import { readFileSync, writeFileSync } from "node:fs";

writeFileSync("/tmp/agent-qa.env", `TITLE=${JSON.parse(readFileSync("words.json", "utf8")).join(" ")}\n`);
