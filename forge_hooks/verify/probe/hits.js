// Notes which test file ran which probe. Node loads a copy of this before any other code, and under
// Bun the first probe does.
const { appendFileSync } = require("fs");

const log = process.env.FORGE_HITS;
const seen = new Set();

function runningTest(sandbox) {
  const vitest = sandbox.__vitest_worker__;
  const jest = sandbox[Symbol.for("$$jest-matchers-object")];
  const bun = sandbox.Bun && /[._](test|spec)\.\w+$/.test(sandbox.Bun.main) && sandbox.Bun.main;
  return (vitest && vitest.filepath) || (jest && jest.state.testPath) || bun || "";
}

module.exports = process.__forge__ = (number, sandbox) => {
  const line = `${number} ${runningTest(sandbox)}\n`;
  if (log && !seen.has(line)) {
    seen.add(line);
    appendFileSync(log, line);
  }
};
