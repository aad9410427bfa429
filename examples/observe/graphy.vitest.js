// Records which functions each test file runs. List it first in Vitest's `setupFiles`, and run:
//   GRAPHY_OBSERVE=1 vitest run && graphy observe node_modules/.cache/graphy
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { afterAll, expect } from "vitest";

if (process.env.GRAPHY_OBSERVE) {
  const folder = `${process.cwd()}/node_modules/.cache/graphy`;
  const run = {
    format: 1,
    test: expect.getState().testPath,
    started: Date.now(),
    isIsolated: !globalThis.graphyHasObserved,
    isWhole: !globalThis.__vitest_worker__?.config.testNamePattern,
  };
  globalThis.graphyHasObserved = true;
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true });
  afterAll(() => {
    session.post("Profiler.takePreciseCoverage", (error, { result }) => {
      const scripts = result.filter(({ url }) => !/^node:|node_modules/.test(url));
      const name = createHash("sha1").update(run.test).digest("hex");
      mkdirSync(folder, { recursive: true });
      writeFileSync(`${folder}/${name}.json`, JSON.stringify({ ...run, scripts }));
    });
    session.disconnect();
  });
}
