"""What the scripts of a `package.json` do, and which of them run its tests. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

Scripts = Mapping[str, str]

STEP_BREAK = r"&&|\|\||[;|\n]"
# What may stand before a step's program.
PREFIX = r"\s*(?:(?:\w+=(?:\"[^\"]*\"|'[^']*'|\S*)|cross-env|npx|(?:pnpm|yarn) exec)\s+)*"
SCRIPT_CALL = r"(?:npm|pnpm|yarn|bun(?= run)|node(?= --run))(?: run(?:-script)?| --run)?(?: -s| --silent)? (\S+)"  # noqa: E501
SEVERAL_CALLS = r"(?:run-[sp]|npm-run-all) (.+)"
NODE_TEST = r"(?:node|tsx)(?: +-\S+(?: +[\w@./][^\s&|;]*)?)* +--test(?![\w-])"
TEST_TOOL = rf"(?:jest|vitest|_?mocha|ava|tape?|jasmine|(?:bun|deno) test)(?!\S)|{NODE_TEST}"
CHECK = (
    r"(?:\S*lint|standard|xo|prettier|biome|oxfmt|knip|svelte-check|echo|exit|true|:"
    r"|node (?:--check|-c)|(?:vue-)?tsc .*--noEmit)(?!\S)"
)
BUNDLER = r"(?:tsup|tsdown|unbuild|rollup|webpack|esbuild|(?:vite|next|nuxt|astro) build)(?!\S)"
COMPILER = rf"(?:vue-)?tsc(?!\S)|{BUNDLER}"
RELEASE_STEP = rf"{BUNDLER}|(?:npm|pnpm|yarn|turbo|nx) (?:\S+ )*(?:build|pack|publish)(?!\S)"
# With these, which files run depends on git, or code runs where we do not see it.
BEYOND_THE_FILES = r"--(?:changed|onlyChanged|lastCommit|shard|test-global-setup)|\|\||;"
TAKING_A_VALUE = (
    "-c", "--config", "--dir", "--env", "--environment", "--maxWorkers", "--mode", "--pool",
    "--project", "--reporter", "--root", "--rootDir", "-r", "--require", "--import", "--loader",
)  # fmt: skip
# Scripts that want a person, a browser or a server, or that only repeat another.
NOT_UNIT_TESTS = r"watch|dev|ui|debug|e2e|browser|cov|update|bench|perf|only"
# Each member's own `test`, and nothing else. Not `turbo test`, which may build them first.
QUIET = r"(?: --(?:color|parallel|stream|sequential|silent|no-bail|if-present|all)| -[Apitv]+)*"
# Not `core...` or `[main]`, which ask the dependency graph or git.
FILTER = r" (?:--filter[= ]|-F )(['\"]?)(?P<selector>!?(?:\./)?[\w@*](?:[\w@*/-]|\.\w)*)\1(?!\S)"
IN_EACH_MEMBER = (
    rf"pnpm{QUIET}(?: run)? (?:-r|--recursive){QUIET}(?: run)? test",
    rf"npm(?: run)? test{QUIET} (?:-ws|--workspaces){QUIET}",
    rf"yarn workspaces(?: foreach{QUIET})? run test",
)


def only_calls_members(scripts: Scripts) -> bool:
    """Whether `test` is just `pnpm -r test` or the like, so that each member can be run alone."""
    script = scripts.get("test", "").strip()
    has_hooks = "pretest" in scripts or "posttest" in scripts
    if script.startswith("pnpm ") and member_filters(scripts):  # a filter implies `-r`
        script = re.sub(rf"{FILTER}| -r\b| --recursive", "", script).replace("pnpm", "pnpm -r", 1)
    return not has_hooks and any(re.fullmatch(call, script) for call in IN_EACH_MEMBER)


def member_filters(scripts: Scripts) -> list[str]:
    """What `test` gives to pnpm's `--filter`: a name or a folder, each maybe after a `!`."""
    return [found["selector"] for found in re.finditer(FILTER, scripts.get("test", ""))]


def test_scripts(scripts: Scripts) -> list[str]:
    """The names of the scripts to run. That is `test`, unless it runs no test, or far more."""
    steps = list(all_steps(scripts, "test"))
    if all(map(_tests_nothing, steps)):
        return _other_test_script(scripts)
    called = [name for step in steps_of(scripts["test"]) for name in _called(scripts, step)]
    direct = [name for name in called if any(map(_tests, all_steps(scripts, name)))]
    if direct and not any(map(_tests, steps_of(scripts["test"]))):
        is_alias = len(steps_of(scripts["test"])) == 1 and scripts["test"].endswith(direct[0])
        has_hooks = "pretest" in scripts or "posttest" in scripts
        if (is_alias and len(called) == 1 and not has_hooks) or _builds_after_testing(steps):
            return direct
    return ["test"]


def steps_of(script: str) -> list[str]:
    """Each command of a script, from its program on."""
    steps = (re.sub(f"^{PREFIX}", "", step).strip() for step in re.split(STEP_BREAK, script))
    return list(filter(None, steps))


def all_steps(scripts: Scripts, name: str, callers: tuple[str, ...] = ()) -> Iterator[str]:
    """The commands of a script, with those of the scripts that it calls in their place."""
    if name in callers:
        return
    for step in steps_of(scripts.get(name, "")):
        called = _called(scripts, step)
        if not called:
            yield step
        for other in called:
            yield from all_steps(scripts, other, (*callers, name))


def recorded_tool(script: str) -> str:
    """`jest`, `vitest` or `node`, if the script ends in a plain call of one. Else nothing."""
    last = "".join(steps_of(script)[-1:])
    if re.match(NODE_TEST, last):
        return "node"
    found = re.match(r"(?:jest|vitest)(?!\S)", last)
    return found[0] if found else ""


def has_files_apart(scripts: Scripts, name: str) -> bool:
    """Whether each test file's result depends on nothing that other steps make, such as a build."""
    script = scripts[name]
    steps = list(all_steps(scripts, name))
    others = [*all_steps(scripts, f"pre{name}"), *steps[:-1], *all_steps(scripts, f"post{name}")]
    is_plain = bool(recorded_tool(script)) and not re.search(BEYOND_THE_FILES, script)
    # What `tsc` emits is ignored by git, and a test that loads such a file depends on every source.
    return is_plain and all(re.match(f"{CHECK}|tsc ", step) for step in others)


def last_words(script: str) -> list[str]:
    """The arguments of the last step."""
    return [word.strip("'\"") for word in "".join(steps_of(script)[-1:]).split()[1:]]


def sets_variables(script: str) -> bool:
    return bool(re.search(r"(?:^|\s)\w+=", script))


def options_in(words: list[str]) -> list[str]:
    """Each option, with any value joined to it by `=`."""
    return [
        f"{word}={value}" if word in TAKING_A_VALUE else word
        for word, value in pairwise([*words, ""])
        if word.startswith("-") and word != "--"
    ]


def files_in(words: list[str]) -> list[str]:
    """The files, folders or patterns that Jest or Vitest is given. Any that we name add to them."""
    return [
        word
        for before, word in pairwise(["", *words])
        if word.startswith("--testPathPattern")
        or not (word.startswith("-") or word == "run" or before in TAKING_A_VALUE)
    ]


def _tests(step: str) -> bool:
    """Any word may start the tool, as after `c8`."""
    return bool(re.search(rf"(?:^|[\s/])(?:{TEST_TOOL})", step)) and not re.match(CHECK, step)


def _tests_nothing(step: str) -> bool:
    """A program that we do not know may be a test, as `node build/test.js` is."""
    return bool(re.match(CHECK, step) or re.match(COMPILER, step))


def _called(scripts: Scripts, step: str) -> list[str]:
    one = re.match(SCRIPT_CALL, step)
    several = re.match(SEVERAL_CALLS, step)
    if several:
        from fnmatch import filter as matching

        return [
            name for word in several[1].split() for name in matching(scripts, word.strip("'\""))
        ]
    return [one[1]] if one and one[1] in scripts else []


def _builds_after_testing(steps: list[str]) -> bool:
    """Such a script is a whole release: tests, then a build, then checks of what was built."""
    first = next(index for index, step in enumerate(steps) if _tests(step))
    return any(re.match(RELEASE_STEP, step) for step in steps[first:])


def _other_test_script(scripts: Scripts) -> list[str]:
    """The likeliest to run the unit tests, if any does."""
    names = [
        name
        for name in scripts
        if re.match(r"(?:tests?|unit|jest|vitest|mocha|spec)(?![a-z])", name)
        and not re.search(rf"\b(?:{NOT_UNIT_TESTS})", name)
        and any(map(_tests, all_steps(scripts, name)))
    ]
    return sorted(names, key=lambda name: "unit" not in name)[:1]
