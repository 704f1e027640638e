"""What Node's modules, built-in objects and installed packages hold."""

import json

import pytest

from tests.gates.symbols.languages import assert_exactly_the_marked, judge

EXPORTS = {".": {"types": "./index.d.ts", "import": "./index.js"}, "./units/*": "./units/*.js"}
INSTALLED = {
    "dates/package.json": json.dumps({"version": "2.1.0", "exports": EXPORTS}),
    "dates/index.js": "export * from './add.js'\n// There is no addHours here.\n",
    "dates/index.d.ts": "export * from './add.js'\nexport interface Span {}\n",
    "dates/add.js": "function a() {}\nexport{a as addDays}",
    "dates/add.d.ts": "export declare function addDays(): void\n",
    "dates/units/day.js": "export default 1\n",
    "server/package.json": '{"version": "1.0.0"}',
    "server/index.js": "module.exports = require('./lib')\n",
    "server/lib.js": "exports.undocumented = 1\nfor (const verb of verbs) exports[verb] = 1\n",
    "@types/server/package.json": '{"types": "index.d.ts"}',
    "@types/server/index.d.ts": "declare namespace s { function post(): void }\nexport = s\n",
    "untyped/package.json": '{"version": "1.0.0"}',
    "untyped/index.js": "module.exports = make()\n",
}


def manifest(dates):
    return json.dumps({"dependencies": {"dates": dates, "server": "1", "untyped": "1"}})


@pytest.fixture
def shop(repo):
    repo.commit({"package.json": manifest("^2.0.0"), ".gitignore": "node_modules\n"})
    repo.write({f"node_modules/{path}": text for path, text in INSTALLED.items()})
    return repo


def test_installed_packages(shop):
    text = """
        import {addDays, type Span} from 'dates'
        import {addHours} from 'dates'  // missing-import addHours
        import * as dates from 'dates'
        import day from 'dates/units/day'
        import week from 'dates/units/week'  // missing-module units/week
        import check from 'dates/validators'  // missing-module validators
        import server, {post, undocumented} from 'server'
        import {listen} from 'server'  // missing-import listen
        import {anything} from 'untyped'
        dates.addWeeks()  // missing-attribute addWeeks
        server.serve()  // missing-attribute serve
        dates.addDays(), server.post()
    """
    assert_exactly_the_marked(shop, {"src/a.ts": text})


def test_a_package_that_is_older_than_its_declaration_is_not_judged(shop):
    files = {"package.json": manifest("^2.2.0"), "a.ts": "import {addHours} from 'dates'\n"}
    assert not judge(shop, files).findings


def test_a_package_that_the_repository_augments_or_replaces(shop):
    files = {
        "more.d.ts": "import 'dates'\ndeclare module 'dates' { interface Era {} }\n",
        "vite.config.js": "export default {resolve: {alias: {'server': './fake.js'}}}\n",
        "a.ts": "import {Era} from 'dates'\nimport {listen} from 'server'\n",
    }
    assert not judge(shop, files).findings


def test_nodes_modules_and_built_in_objects(shop):
    files = {
        "a.ts": """
            import {readJsonSync} from 'node:fs'  // missing-import readJsonSync
            import {readFile, type PathLike, Stats} from 'node:fs'
            import path from 'path'
            import exec from 'child_process'  // missing-import exec
            import assert from 'assert'
            path.combine()  // missing-attribute combine
            Object.deepClone({})  // missing-attribute deepClone
            crypto.createHash('sha1')  // undefined-name crypto
            const seen: number[] = []
            seen.append(1)  // missing-attribute append
            exec(), assert(path.posix.join(crypto.randomUUID())), seen.at(0), seen.total()
            if (Math.future) Math.future()
        """,
        "b.js": "const {maybe} = require('util')\nArray.prototype.total = maybe\n",
    }
    assert_exactly_the_marked(shop, files)


def test_a_member_that_a_plugin_may_add_only_warns(shop):
    text = "import server from 'server'\nimport 'server/lib'\nserver.serve()\n"
    assert [finding.severity for finding in judge(shop, {"a.js": text}).findings] == ["warning"]
