// Starts Playwright's command line. playwright-go first asks it for its version, in a process of its own,
// and loading all of Playwright for that answer would double the start-up time.
"use strict";

/** @type {any} */
// @ts-ignore: Node's own names are not in the DOM library that this file is checked against.
const { host, load, folder } = { host: process, load: require, folder: __dirname };

if (host.argv[2] === "--version") {
  console.log(`Version ${load("../playwright-core/package.json").version}`);
} else {
  load("node:module").enableCompileCache?.(`${folder}/compiled`); // from Node 22.8
  load("../playwright-core/cli.js");
}
