// Stands where playwright-go looks for Playwright's command line. Loading the
// real one is most of a short run's start-up, so this answers the version check
// without it and keeps V8's compiled code between runs.
'use strict';

/** @type {any} */
// @ts-ignore: Node's own names are not in the DOM library that this file is checked against.
const { host, load, folder } = { host: process, load: require, folder: __dirname };
const fs = load('node:fs'), path = load('node:path'), vm = load('node:vm'), modules = load('node:module');
const core = path.join(folder, '..', 'node_modules', 'playwright-core');

/** @param {any} target @param {string} file */
function loadCompiled(target, file) {
  // Firefox reports some page errors without a location, which would end the driver.
  const source = fs.readFileSync(file, 'utf8').replaceAll('pageError.location.', 'pageError.location?.');
  const cache = `${file}.${host.versions.v8}.${host.arch}.cache`;
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const script = new vm.Script(modules.wrap(source), { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end, the functions that a run needs have been compiled too.
    host.once('exit', () => {
      try {
        fs.writeFileSync(`${cache}.${host.pid}`, script.createCachedData());
        fs.renameSync(`${cache}.${host.pid}`, cache);
      } catch {
        // A read-only cache folder only costs time.
      }
    });
  }
  script.runInThisContext().call(target.exports, target.exports, modules.createRequire(file), target, file, path.dirname(file));
}

if (host.argv[2] === '--version') {
  fs.writeSync(1, `Version ${load(path.join(core, 'package.json')).version}\n`);
} else {
  const loadSource = load.extensions['.js'];
  load.extensions['.js'] = (/** @type {any} */ target, /** @type {string} */ file) =>
    (host.argv[2] === 'run-driver' && file.endsWith('Bundle.js') ? loadCompiled : loadSource)(target, file);
  load(path.join(core, 'cli.js'));
}
