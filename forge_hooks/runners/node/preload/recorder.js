// Notes what each test file of Jest, Vitest or `node --test` depends on. Node loads this first, by
// NODE_OPTIONS. Each thread appends rows of [kind, value] to a log of its own; ../recording.py
// reads them. Whatever goes wrong here leaves a log without its test, and so a result in doubt.
"use strict";

const fs = require("fs");
const os = require("os");
const path = require("path");
const { fileURLToPath } = require("url");
const { isMainThread, threadId } = require("worker_threads");

const RUNNER = /(^|\/)(jest|vitest|react-scripts)(\.m?js)?$/;
const PACKAGES = "/node_modules/";
// Those that read a file in order to run it. What any other code reads is data.
const LOADERS =
  /\/node_modules\/(@jest|jest-[\w-]+|@vitest|vitest|vite|vite-node|rollup|tinypool|source-map-support)\//;
const NODE_LOADERS = /^node:internal\/modules|\/node_modules\/(tsx|pirates)\//;
const GO_BETWEENS = /^node:(?!internal\/modules)|\/node_modules\/(graceful-fs|esbuild)\//;
const CRAWLER = "/node_modules/jest-haste-map/"; // it reads every file, only to index them
const JEST_RUNNER = "/node_modules/jest-runner/"; // it reads a test file just before it runs it
const OWN_PROGRAMS = /(^|\/)(node|esbuild)$/; // a runner's workers, and Vite's compiler
const TEXT_ADDONS = /\/node_modules\/(@rollup|@swc|fsevents)\//; // they are handed their input
const RESOLVING_ADDONS = /\/node_modules\/(@unrs|@rolldown|@oxc-[\w-]+)\//; // a runner's own
// Those that search folders for another, or for the settings that we list ourselves.
const WALKERS = /\/node_modules\/(\w*glob\w*|fast-glob|fdir|@nodelib|walker|tsconfck|vite-tsconfig-paths)\//;
const DEVICES = /^\/(dev|proc|sys)\//;
// The functions of Node's own binding that take a path. Every form of `fs` ends in one of them.
const OPENING = ["open", "openFileHandle"];
const KINDS = {
  read: ["readFileUtf8", "readFileSync", "copyFile", "readlink", "link"],
  probe: ["access", "existsSync", "stat", "lstat", "realpath"],
  list: ["readdir"],
  walk: ["readdirRecursive"], // every folder below
  copy: ["cpSyncCheckPaths"], // every file below
  write: ["writeFileUtf8"],
};
const RESULTS = ["result", "case", "crash"]; // the rows that hold what a test said

const { env } = process;
// Tests replace these with mocks.
const { openSync, writeSync } = fs;
const { stringify } = JSON;
const { resolve } = path;
const cwd = process.cwd.bind(process);
const realError = Error;

let root;
let foreign; // the folders outside it whose files are no inputs
let log;
let seen = new Set();
let isTesting = false;
let masked = (row) => row; // `forge verify` reads its own logs at once, and masks them itself

function note(kind, value) {
  const row = `${stringify([kind, RESULTS.includes(kind) ? masked(value) : value])}\n`;
  if (!seen.has(row)) {
    seen.add(row);
    try {
      writeSync(log, row);
    } catch {
      // The disk is full. No test may fail for that, and a log with a gap must not be believed.
      fs.rmSync(env.FORGE_NODE_RUN, { recursive: true, force: true });
    }
  }
}

// Calls `observe` with the arguments of each call. A proxy keeps the function's name and fields.
function watch(holder, name, observe) {
  if (typeof holder[name] !== "function") return;
  const tell = (self, values) => {
    try {
      observe.apply(self, values);
    } catch (error) {
      note("doubt", `${name}: ${error}`);
    }
  };
  holder[name] = new Proxy(holder[name], {
    apply: (target, self, values) => (tell(self, values), Reflect.apply(target, self, values)),
    construct: (target, values, as) => (tell(null, values), Reflect.construct(target, values, as)),
  });
}

// The files of the code that is running, nearest first, but for ours and mere go-betweens.
function callers() {
  const { prepareStackTrace, stackTraceLimit } = realError;
  const holder = {};
  try {
    realError.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
    realError.stackTraceLimit = 30;
    realError.captureStackTrace(holder);
    const files = Array.isArray(holder.stack) ? holder.stack : []; // text, inside another such hook
    return files.filter((file) => file && !file.startsWith(__dirname) && !GO_BETWEENS.test(file));
  } finally {
    realError.prepareStackTrace = prepareStackTrace;
    realError.stackTraceLimit = stackTraceLimit;
  }
}

const caller = () => callers()[0] ?? "";
const isInside = (file, folder) => `${file}/`.startsWith(`${folder}/`);

function touch(kind, target) {
  if (typeof target === "number") return; // a descriptor, which was seen when it was opened
  const file = resolve(cwd(), String(target));
  if (file.includes(PACKAGES)) {
    if (kind === "read") note("installed", file);
    return;
  }
  const isOutside = !isInside(file, root);
  if (isOutside && (DEVICES.test(file) || foreign.some((each) => isInside(file, each)))) return;
  if (kind === "write" || kind === "copy") return note(kind, file);
  const from = caller();
  if (from.includes(CRAWLER)) return;
  if (kind === "read" && from.includes(JEST_RUNNER)) beginJestFile(file);
  if (!isTesting && (kind === "list" || kind === "walk")) return listBeforeTests(file);
  const by = NODE_LOADERS.test(from) ? "node-" : LOADERS.test(from) ? "runner-" : "";
  // A linked package is loaded from outside. So are a tool's caches, which must not count.
  const isOurBusiness = !isOutside || (by ? kind === "read" && /\.\w+$/.test(file) : isTesting);
  if (isOurBusiness) note(kind === "walk" ? kind : by + kind, file);
}

// A runner lists folders to find its tests, and does so again in every run. A plugin or a global
// set-up may list them too. Its search goes on in callbacks, where we cannot tell whose it is.
function listBeforeTests(folder) {
  const asker = callers().find((file) => !WALKERS.test(file));
  if (asker && !LOADERS.test(asker) && isInside(folder, root)) note("walk", folder);
}

function beginFile(file) {
  isTesting = true;
  env.FORGE_NODE_ROLE = "child";
  note("test", file);
}

// Jest gives each file a new registry of modules, so a file owes nothing to those before it.
function beginJestFile(file) {
  seen = new Set();
  note("fresh", "");
  beginFile(file);
}

function watchFiles() {
  const binding = process.binding("fs");
  const { O_WRONLY, O_TRUNC } = fs.constants;
  const opens = (file, flags) => touch(flags & (O_WRONLY | O_TRUNC) ? "write" : "read", file);
  for (const name of OPENING) watch(binding, name, opens);
  for (const [kind, names] of Object.entries(KINDS)) {
    for (const name of names) watch(binding, name, (file) => touch(kind, file));
  }
  watch(binding, "copyFile", (_, copy) => touch("write", copy));
  // What is read through the link may seem to lie in a temporary folder.
  watch(binding, "symlink", (to, link) => touch("copy", resolve(cwd(), `${link}`, "..", `${to}`)));
  const named = (file) => (file?.href ? fileURLToPath(file.href) : file);
  for (const holder of [fs, fs.promises]) {
    for (const name of ["opendir", "opendirSync"]) {
      watch(holder, name, (folder, how) => touch(how?.recursive ? "walk" : "list", named(folder)));
    }
  }
  watch(fs, "openAsBlob", (file) => touch("read", named(file)));
  watch(process, "loadEnvFile", (file = ".env") => touch("read", named(file)));
}

// What another program or native code reads is out of our sight, but for the files that it is told.
function watchPrograms() {
  const starts = ({ file, args, cwd: folder }) => {
    const from = caller();
    const isWorker = OWN_PROGRAMS.test(file) && (!from || from.includes(PACKAGES));
    if (NODE_LOADERS.test(from) || (!isTesting && (isWorker || LOADERS.test(from)))) return;
    note("doubt", `it starts ${file}`);
    for (const word of args.flatMap((each) => [each, ...each.split(/[\s"'=<|;&]+/)])) {
      const named = resolve(cwd(), `${folder ?? ""}`, word);
      if (word.length < 1000 && isInside(named, root)) note("named", named);
    }
  };
  watch(require("child_process").ChildProcess.prototype, "spawn", starts);
  watch(process.binding("spawn_sync"), "spawn", starts);
  watch(require("worker_threads"), "Worker", () => {
    if (isTesting && !NODE_LOADERS.test(caller())) note("doubt", "it starts a thread");
  });
  watch(process, "dlopen", (_, file) => {
    const isRunners = TEXT_ADDONS.test(file) || (!isTesting && RESOLVING_ADDONS.test(file));
    if (!isRunners) note("native", file);
  });
}

// Vitest's main process reads each module once, and each worker evaluates those that it needs.
function watchVitest(results) {
  const follow = env.VITEST && results.watchVitest(note, watch);
  watch(require("vm"), "runInThisContext", (_, options) => {
    const state = globalThis.__vitest_worker__;
    if (state?.filepath) {
      beginFile(state.filepath);
      if (follow) follow(state);
    }
    const file = options?.filename ?? "";
    const isLinked = path.isAbsolute(file) && !file.includes(PACKAGES);
    if (isLinked || isInside(file, root)) note("evaluated", file);
  });
}

// `node --test` gives each file a process, and takes no list of files beside the script's own.
function beginNodeTest(file) {
  const wanted = env.FORGE_NODE_ONLY && JSON.parse(fs.readFileSync(env.FORGE_NODE_ONLY, "utf8"));
  if (wanted && !wanted.includes(file)) {
    note("left-out", file);
    process.exit(0);
  }
  beginFile(file);
  note("node-test", file);
}

function workTree(folder) {
  const isTop = fs.existsSync(path.join(folder, ".git")) || path.dirname(folder) === folder;
  return isTop ? folder : workTree(path.dirname(folder));
}

function start() {
  const role = env.FORGE_NODE_ROLE || "runner";
  const isNodeTest = isMainThread && env.NODE_TEST_CONTEXT && role === "runner";
  const tool = isNodeTest ? "node" : RUNNER.exec(process.argv[1])?.[2];
  const isFirst = !env.FORGE_NODE_ROLE;
  if (isFirst && !(tool && isMainThread)) return; // npm, or a linter that the script runs first
  root = env.FORGE_NODE_ROOT || workTree(cwd());
  // With no folder named, they go where the hooks look, in a repository that has our state.
  const local = path.join(root, ".forge", "local");
  const logs = env.FORGE_NODE_LOGS || (fs.existsSync(local) && path.join(local, "runs"));
  if (!logs) return;
  const run = env.FORGE_NODE_RUN || path.join(logs, `node-${isNodeTest ? process.ppid : process.pid}`);
  fs.mkdirSync(run, { recursive: true });
  log = openSync(path.join(run, `${process.pid}-${threadId}-${process.hrtime.bigint()}.log`), "a", 0o600);
  Object.assign(env, { FORGE_NODE_ROLE: role, FORGE_NODE_RUN: run, FORGE_NODE_ROOT: root });
  foreign = [__dirname, os.tmpdir(), fs.realpathSync(os.tmpdir())];
  note("role", role);
  note("program", process.execPath);
  const results = require("./results.js");
  if (!env.FORGE_NODE_LOGS) ({ masked } = require("./masks.js"));
  if (isFirst) {
    const words = isNodeTest ? process.execArgv : process.argv.slice(2);
    const began = Date.now() - process.uptime() * 1000;
    note("start", { tool, words, began, folder: cwd(), script: env.npm_lifecycle_script ?? "" });
    results.watchExit(note);
  }
  if (isNodeTest) {
    beginNodeTest(resolve(process.argv[1]));
    results.watchNodeTests(note);
  }
  if (isFirst && tool === "jest") results.watchJest(note);
  watchFiles();
  watchPrograms();
  watchVitest(results);
  require("module").syncBuiltinESMExports();
}

// Under these, `process.binding` would warn or be refused.
const options = `${process.execArgv} ${env.NODE_OPTIONS}`;
const isStrict = env.NODE_PENDING_DEPRECATION || /pending-deprecation|permission/.test(options);
try {
  if (process.binding && !isStrict) start();
} catch {
  // A sandbox may refuse the log. The tests go on unobserved.
}
