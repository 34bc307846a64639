// Stands in for `xcodebuild test-without-building`, which only a Mac has. The bundle's file `tests` has a
// line of "Class/method what" for each test. Its state is the folder $SIMULATOR, which it shares with xcrun.
const fs = require("node:fs");
const option = (name) => process.argv[process.argv.indexOf(name) + 1];
const run = fs.readFileSync(option("-xctestrun"), "utf8");
const value = (key) => new RegExp(`<key>${key}</key>\\s*<string>(.*?)</string>`).exec(run)?.[1];
const state = (name) => `${process.env.SIMULATOR}/${name}`;
const bundle = value("TestBundlePath").replace("__TESTHOST__", value("TestHostPath"));
const target = value("ProductModuleName");
const tests = fs.readFileSync(`${bundle}/tests`, "utf8").trim().split("\n").map((line) => line.split(" "));
fs.statSync(`${value("UITargetAppPath")}/Info.plist`);

if (process.argv.includes("-enumerate-tests")) {
  const enabledTests = tests.map(([name]) => ({ identifier: `${target}/${name}()` }));
  fs.writeFileSync(option("-test-enumeration-output-path"), JSON.stringify({ errors: [], values: [{ enabledTests }] }), { flag: "wx" });
  process.exit(0);
}
const only = /<key>OnlyTestIdentifiers<\/key>\s*<array>(.*?)<\/array>/s.exec(run)?.[1];
for (const [name, does] of tests.filter(([name]) => only?.includes(`>${name}<`) ?? true)) {
  const id = `-[${target}.${name.replace("/", " ")}]`;
  const first = !fs.existsSync(state(id));
  fs.writeFileSync(state(id), "");
  console.log(`Test Case '${id}' started.\n    t =     0.01s Open ${value("SERVER")} in ${name}`);
  if (does === "crash") {
    console.log("Restarting after unexpected exit, crash, or test timeout; summary will include totals from previous launches.");
    process.exitCode = 65;
  } else if (does === "fail" || (does === "flaky" && first)) {
    console.log(`/src/Tests.swift:9: error: ${id} : XCTAssertTrue failed\nTest Case '${id}' failed (0.010 seconds).`);
    process.exitCode = 65;
  } else if (does === "skip") {
    console.log(`/src/Tests.swift:9: ${id} : Test skipped - iPad only\nTest Case '${id}' skipped (0.010 seconds).`);
  } else {
    console.log(`Test Case '${id}' passed (0.010 seconds).`);
  }
}
console.log(`** TEST EXECUTE ${process.exitCode ? "FAILED" : "SUCCEEDED"} **`);
