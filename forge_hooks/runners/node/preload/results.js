// Notes the results of tests from inside their runner, so that a run needs no option of ours.
// Each function takes `note` and `watch` from recorder.js.
"use strict";

// A file's results, in the shape of Jest's JSON report.
function fileResult(name, tests, failure, milliseconds) {
  const status = failure ? "failed" : "passed";
  const message = failure || "";
  return { name, status, message, assertionResults: tests, startTime: 0, endTime: milliseconds };
}

exports.watchJest = (note) => {
  const Module = require("module");
  const tell = ({ results }) => {
    for (const file of results.testResults) {
      const tests = file.testResults.map(({ ancestorTitles, title, status, failureMessages }) => {
        return { ancestorTitles, title, status, failureMessages };
      });
      const { start, end } = file.perfStats;
      note("result", fileResult(file.testFilePath, tests, file.failureMessage, end - start));
    }
  };
  const observed = (core) => ({
    ...core,
    async runCLI(...values) {
      const outcome = await core.runCLI(...values);
      Promise.resolve(outcome).then(tell, () => {}).catch(() => {});
      return outcome;
    },
  });
  Module._load = new Proxy(Module._load, {
    apply(target, self, values) {
      const loaded = Reflect.apply(target, self, values);
      const isAskedByCli = values[0] === "@jest/core" && values[1]?.filename?.includes("/jest-cli/");
      return isAskedByCli ? observed(loaded) : loaded;
    },
  });
};

const VITEST_FATES = { pass: "passed", fail: "failed" };
const traces = (task) => (task.result?.errors ?? []).map((error) => error.stack ?? error.message);

function* vitestTests(suite, ancestorTitles) {
  for (const task of suite.tasks) {
    if (task.tasks) {
      yield* vitestTests(task, [...ancestorTitles, task.name]);
    } else {
      const status = VITEST_FATES[task.result?.state] ?? "skipped";
      yield { ancestorTitles, title: task.name, status, failureMessages: traces(task) };
    }
  }
}

// A worker is killed without notice, so it looks for finished files whenever it sends a message.
exports.watchVitest = (note, watch) => {
  const running = new Set();
  const states = new WeakSet();
  const tell = () => {
    for (const file of running) {
      if (file.result?.duration === undefined) continue;
      running.delete(file);
      const failure = file.result.state === "fail" && (traces(file).join("\n") || "it failed");
      const tests = [...vitestTests(file, [])];
      note("result", fileResult(file.filepath, tests, failure, file.result.duration));
    }
  };
  watch(process, "send", tell);
  watch(require("worker_threads").MessagePort.prototype, "postMessage", tell);
  watch(process, "emit", (event, error) => {
    if (event === "uncaughtException" || event === "unhandledRejection") note("crash", String(error));
  });
  return (state) => {
    if (states.has(state)) return;
    states.add(state);
    let { current } = state;
    Object.defineProperty(state, "current", {
      configurable: true,
      enumerable: true,
      get: () => current,
      set(task) {
        current = task;
        if (task?.file) running.add(task.file);
      },
    });
  };
};

// The results of `node --test` pass through a stream that Node hides.
exports.watchNodeTests = (note) => {
  const { Readable } = require("stream");
  const inherited = Object.getPrototypeOf(Readable.prototype);
  let number = 0;
  const tell = ({ name, skip, todo, details }) => {
    const error = details?.error;
    if (details?.type === "suite" && !error) return;
    if (error?.failureType === "subtestsFailed") return;
    const isLeftOut = [skip, todo].some((mark) => mark !== undefined && mark !== false);
    const fate = isLeftOut ? "skipped" : error ? "failed" : "passed";
    const cause = error?.cause ?? error;
    note("case", { number: number++, name, fate, trace: error ? `${cause?.stack ?? cause}` : "" });
  };
  Object.defineProperty(Readable.prototype, "emit", {
    configurable: true,
    writable: true,
    value(...values) {
      if (values[0] === "test:pass" || values[0] === "test:fail") tell(values[1]);
      return inherited.emit.apply(this, values);
    },
  });
  process.on("uncaughtExceptionMonitor", (error) => note("crash", String(error?.stack ?? error)));
};

// After every listener, since one of them may set the status.
exports.watchExit = (note) => {
  process.emit = new Proxy(process.emit, {
    apply(target, self, values) {
      const result = Reflect.apply(target, self, values);
      if (values[0] === "exit") {
        note("exit", { status: Number(process.exitCode ?? values[1]), seconds: process.uptime() });
      }
      return result;
    },
  });
};
