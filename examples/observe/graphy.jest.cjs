// Records which functions each test file runs. It wraps Jest's own runner, so as to see all hooks:
//   jest --testRunner=./graphy.jest.cjs && graphy observe node_modules/.cache/graphy
const { createHash } = require("node:crypto");
const { mkdirSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const runFile = require(require.resolve("jest-circus/runner", { paths: [require.main.path] }));

const folder = `${process.cwd()}/node_modules/.cache/graphy`;

module.exports = async (options, config, environment, runtime, test, ...others) => {
  const run = { format: 1, test, started: Date.now(), isIsolated: true };
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true });
  try {
    const outcome = await runFile(options, config, environment, runtime, test, ...others);
    const isWhole = !options.testNamePattern;
    session.post("Profiler.takePreciseCoverage", (error, { result }) => {
      const scripts = result.filter(({ url }) => !/^node:|node_modules/.test(url));
      const name = createHash("sha1").update(test).digest("hex");
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${folder}/${name}.json`, JSON.stringify({ ...run, isWhole, scripts }));
    });
    return outcome;
  } finally {
    session.disconnect();
  }
};
