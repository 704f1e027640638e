// Add what the running Node.js has to the table of standard members. Nothing is ever dropped, so
// run it under each supported version:  node scripts/list-node-members.cjs [TYPESCRIPT_LIB_FOLDER]
const fs = require("node:fs");
const path = require("node:path");
const { builtinModules } = require("node:module");

const TABLE = path.join(__dirname, "../forge_hooks/languages/javascript/undefined/standard.txt");
const HEADER = `# The members of Node's modules and of built-in objects. scripts/list-node-members.cjs writes this.
# "(call)" marks a module that is a function. "methods" are those of any standard or web object.`;
// Their members depend on the platform or on how the process was started.
const OPEN = /^(_|(node:)?(process|constants|cluster|sys|domain|repl|module|console)$)/;
const GLOBALS = ["Array", "Date", "JSON", "Math", "Number", "Object", "Promise", "String", "console"];
const CLASSES = ["Array", "Map", "Set", "String"];

const sections = new Map();

function add(title, names) {
  sections.set(title, new Set([...(sections.get(title) ?? []), ...names]));
}

function membersOf(value) {
  const names = [];
  for (let holder = value; holder; holder = Object.getPrototypeOf(holder)) {
    names.push(...Object.getOwnPropertyNames(holder));
  }
  return names.filter((name) => /^[A-Za-z_$][\w$]*$/.test(name) && !(name in Object.prototype));
}

const old = fs.existsSync(TABLE) ? fs.readFileSync(TABLE, "utf8") : "";
for (const [, title, names] of old.matchAll(/^\[(.+)\]\n([^[]*)/gm)) {
  add(title, names.match(/\S+/g) ?? []);
}
for (const name of builtinModules.filter((name) => !OPEN.test(name))) {
  const loaded = require(name);
  const title = `node:${name.replace("node:", "")}`;
  add(title, typeof loaded === "function" ? ["(call)", ...membersOf(loaded)] : membersOf(loaded));
}
for (const name of GLOBALS) add(name, membersOf(globalThis[name]));
for (const name of CLASSES) add(`${name}.prototype`, membersOf(globalThis[name].prototype));

const isCompound = (name) => /^[a-z]+[A-Z]/.test(name);
add("methods", membersOf(require("node:stream").Duplex.prototype).filter(isCompound));
const library = process.argv[2];
for (const file of library ? fs.readdirSync(library).filter((f) => /^lib\.(es|dom)/.test(f)) : []) {
  const declared = fs.readFileSync(path.join(library, file), "utf8").match(/(?<=^ {4})\w+(?=[(<])/gm);
  add("methods", (declared ?? []).filter(isCompound));
}

const written = [...sections].sort().map(([title, names]) => {
  const lines = `${[...names].sort().join(" ")} `.match(/\S.{0,98}(?= )/g) ?? [];
  return `[${title}]\n${lines.join("\n")}\n`;
});
fs.writeFileSync(TABLE, `${HEADER}\n\n${written.join("\n")}`);
