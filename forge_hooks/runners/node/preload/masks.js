// Hides secrets in the results of an agent's run, which wait on disk until a hook takes them in.
// The hook then masks them by the full rules, in core/secrets.
"use strict";

const MASK = "[secret]";
const SECRET_NAME = /(secret|token|pass(word|wd|phrase)?|pwd|credentials?|key|auth)$/i;
const NO_SECRET = /^(.{0,5}|[a-z]{0,8}|[~.]?\/.*)$/s; // a switch, a stock password or a path
const IN_URL = /:\/\/[^\s:/@]*:([^\s/]+)@/;
const PART = 8; // a runner cuts long values short, so this much of one is hidden too
const RANDOM_WORD = /(?<![\w+-])(?=[\w+-]*\d)(?=[\w+-]*[a-z])(?=[\w+-]*[A-Z])[\w+-]{20,}/g;
const MESSAGES = ["", "message", "trace", "failureMessages"]; // "" is a crash's whole row

function secretValues() {
  return Object.entries(process.env)
    .map(([name, value]) => (SECRET_NAME.test(name) ? value : IN_URL.exec(value)?.[1]))
    .filter((value) => value && !NO_SECRET.test(value));
}

// The text without the value, nor any start of it.
function without(text, value) {
  const [first, ...rests] = text.split(value.slice(0, PART));
  const tail = value.slice(PART);
  const trimmed = rests.map((rest) => {
    let shared = 0;
    while (shared < tail.length && rest[shared] === tail[shared]) shared++;
    return rest.slice(shared);
  });
  return [first, ...trimmed].join(MASK);
}

// A title identifies its test, so unlike a message it keeps the words that only look random.
exports.masked = (row) => {
  const values = secretValues();
  const walk = (item, key) => {
    if (typeof item === "string") {
      const text = values.reduce(without, item);
      return MESSAGES.includes(key) ? text.replace(RANDOM_WORD, MASK) : text;
    }
    if (Array.isArray(item)) return item.map((each) => walk(each, key));
    if (!item || typeof item !== "object") return item;
    return Object.fromEntries(Object.entries(item).map(([name, each]) => [name, walk(each, name)]));
  };
  return walk(row, "");
};
