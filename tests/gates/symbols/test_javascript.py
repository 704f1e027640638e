import json

import pytest

from tests.gates.symbols.languages import assert_exactly_the_marked, judge, places

PACKAGE = {
    "name": "shop",
    "dependencies": {"left-pad": "1", "@shop/ui": "workspace:*"},
    "devDependencies": {"@types/estree": "1"},
    "imports": {"#lib/*": "./src/*.ts"},
}
PROJECT = {
    "package.json": json.dumps(PACKAGE),
    ".gitignore": "dist\n",
    "tsconfig.base.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"],}}} // shared',
    "tsconfig.json": '{"extends": "./tsconfig.base"}',
    "vite.config.js": "export default {define: {BUILD_ID: 1}, resolve: {alias: {widgets: 'w'}}}",
    "packages/ui/package.json": '{"name": "@shop/ui", "exports": {".": "./dist/index.js"}}',
    "packages/ui/src/index.ts": "export const Button = 1",
    "src/rates.ts": "export function lookupRates() {}\nexport type Rate = number\n",
    "src/all/index.ts": "export * from '../rates'\nexport type * from '../base'\n",
    "src/open.ts": "export * from 'left-pad'",
    "src/base.ts": """
        export class Base {
          constructor(protected store: string) {}
          save() {}
        }
        export enum Tone { Dark }
    """,
    "src/env.d.ts": "declare const RELEASE: string\ndeclare module 'styles-in-js' {}",
    "src/setup.js": "globalThis.injected = () => 1\nexport {}",
    "src/icon.ios.js": "export default 1",
    "lib/util.js": "function pad() {}\nmodule.exports = {pad, ...require('./more')}",
    "lib/more.js": "exports.trim = () => 1",
    "lib/dynamic.js": "for (const key of ['a']) exports[key] = 1",
}
RATES = "import {lookupRates} from './all'\nlookupRates()\n"


@pytest.fixture
def shop(repo):
    repo.commit(PROJECT)
    return repo


def test_imports(shop):
    files = {
        "src/a.ts": """
            import {lookupRates, type Rate, Base} from './all'
            import {lookupRate} from './rates.js' // missing-import lookupRate
            import {Gone} from '@/all' // missing-import Gone
            import {Lost} from '#lib/rates' // missing-import Lost
            import {Button, Slider} from '@shop/ui' // missing-import Slider
            import rates from './rates' // missing-import default
            import {anything} from './open'
            import './helpers' // missing-module helpers
            import '@/helpers2' // missing-module helpers2
            import './look.css' // missing-module look
            import './icon'
            import '../dist/built'
            import 'node:test'
            import 'fs/promises'
            import 'left-pad/sub'
            import 'widgets/list'
            import 'styles-in-js'
            import 'virtual:routes'
            import type {Node} from 'estree'
            import 'right-pad' // undeclared-package right-pad
            export {absent} from './rates' // missing-import absent
            import * as all from './all'
            all.lookupRates()
            all.convert() // missing-attribute convert
            const {later} = await import('./rates') // missing-import later
        """,
        "lib/b.js": """
            const {pad, trim, chop} = require('./util') // missing-import chop
            const {a, b} = require('./dynamic')
            const util = require('./util')
            util.slice() // missing-attribute slice
            if (util.maybe) util.pad()
            try { require('optional-speedup') } catch {}
            require(`./${pad}`)
        """,
    }
    fixes = {f.symbol: f.fix for f in assert_exactly_the_marked(shop, files).errors}
    assert fixes["lookupRate"] == "did you mean lookupRates?"


def test_names(shop):
    files = {
        "src/a.tsx": """
            import {Base as Parent} from './base'
            export function run<T>({a, b: [c = a], ...rest}: Record<string, T>, ...more: T[]) {
              for (const item of more) { var hoisted = item }
              try { later(hoisted, c, rest) } catch ({message}) { console.log(message) }
              await using lock = later(); later(lock)
              console.log(item) // undefined-name item
              lookupRates() // undefined-name lookupRates
              const shorthand = {nowhere} // undefined-name nowhere
              return <div id={RELEASE}><Parent /><Panel /></div> // undefined-name Panel
            }
            function later(...all: unknown[]): Missing {} // undefined-name Missing
            type Pair<K> = [first: K, second?: bigint]
            type Inner<F> = F extends (x: infer A) => void ? {[P in keyof A]: A[P]} : never
            interface Bag { [key: string]: Pair<HTMLElement>; take(size: number): typeof size }
            namespace Space { export const one = 1 }
            namespace Space { export const two = one }
            enum Level { Low = 1, High = Low * 2 }
            const named = function again() { again(); return arguments }
            if (typeof maybeThere !== 'undefined') maybeThere()
            injected(BUILD_ID, structuredClone, process, describe)
            // @ts-expect-error
            onPurpose()
            export {named as other, Level}
        """,
        "plain.js": "function f() {\n  return invented() // undefined-name invented\n}",
        "page.js": "document.title = fromAnotherTag()",
    }
    fixes = {f.symbol: f.fix for f in assert_exactly_the_marked(shop, files).errors}
    assert fixes["lookupRates"] == "import it from src/rates.ts"


def test_members(shop):
    files = {
        "src/a.ts": """
            import {Base, Tone} from './all'
            import {Emitter} from 'left-pad'
            export class Cart extends Base {
              total = () => this.save()
              run() {
                this.store.trim(); this.total(); this.toString()
                this.saveAll() // missing-attribute saveAll
                super.load() // missing-attribute load
                return {inner() { this.mine() }, other: function () { this.theirs() }}
              }
            }
            class Foreign extends Emitter { run() { this.emit() } }
            class Merged { run() { this.mixedIn() } }
            interface Merged { mixedIn(): void }
            const cart = new Cart('')
            cart.empty() // missing-attribute empty
            Cart.create() // missing-attribute create
            console.log(Tone.Dark, Tone.Light) // missing-attribute Light
        """,
        "lib/b.js": """
            export class Shape { draw() { this.outline(); this.hook?.(); this.stored() } }
            class Square extends Shape { outline() { this.stored = () => 1 } }
            class Loose { constructor(o) { Object.assign(this, o); this.given() } }
            class Front { constructor(o) { if (o) return o; this.given() } }
            class P { constructor() { () => { return 1 }; this.go() } } // missing-attribute go
            class Failure extends Error { tell() { this.explain() } } // missing-attribute explain
        """,
    }
    assert_exactly_the_marked(shop, files)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"src/rates.ts": "export function other() {}"}, (1, "missing-import", "lookupRates")),
        ({"src/all/index.ts": "export * from '../base'"}, (1, "missing-import", "lookupRates")),
        ({"src/all/index.ts": None}, (1, "missing-module", "all")),
        ({"src/user.ts": "export {}\nlookupRates()\n"}, (2, "undefined-name", "lookupRates")),
    ],
)
def test_users_of_what_a_change_removes(shop, edit, expected):
    shop.commit({"src/user.ts": RATES})
    assert places(judge(shop, edit).errors) == [("src/user.ts", *expected)]


def test_a_long_import_that_only_changes_its_source(shop):
    source = "import {\n  lookupRates,\n} from './rates'\n"
    shop.commit({"src/a.ts": source, "src/b.ts": source})
    edits = {
        "src/a.ts": source.replace("rates", "prices"),
        "src/b.ts": source.replace("rates", "base"),
    }
    assert places(judge(shop, edits).errors) == [
        ("src/a.ts", 3, "missing-module", "prices"),
        ("src/b.ts", 2, "missing-import", "lookupRates"),
    ]


def test_a_dropped_dependency_that_is_still_imported(shop):
    errors = judge(shop, {"package.json": '{"name": "shop"}'}).errors
    assert places(errors) == [("src/open.ts", 1, "undeclared-package", "left-pad")]


def test_a_moved_file_is_checked_whole(shop):
    shop.commit({"src/user.ts": RATES})
    errors = judge(shop, {"src/user.ts": None, "src/deep/user.ts": RATES}).errors
    assert places(errors) == [("src/deep/user.ts", 1, "missing-module", "all")]


def test_old_faults_never_block(shop):
    old = "import {gone} from './rates'\nimport 'hoisted'\nfromTheHost()\n"
    shop.commit({"src/old.ts": old})
    files = {"src/old.ts": old + "fromTheHost(2)\n", "src/new.ts": "import 'hoisted'\n"}
    verdict = judge(shop, files)
    assert not verdict.errors
    assert {finding.symbol for finding in verdict.findings} == {"fromTheHost", "hoisted"}


def test_the_index_is_judged_and_not_the_disk(shop):
    shop.stage({"src/a.ts": "import './unstaged'"}).write({"src/unstaged.ts": "", "src/a.ts": ""})
    assert [f["symbol"] for f in shop.json("symbols")["findings"]] == ["unstaged"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(shop, encoding):
    source = "import {Rate} from './rates'\r\nimport {Nope} from './rates'\r\n".encode(encoding)
    files = {"src/é a.ts": source, "package.json": json.dumps(PACKAGE).encode(encoding)}
    assert places(judge(shop, files).errors) == [("src/é a.ts", 2, "missing-import", "Nope")]


def test_a_merge_of_a_removal_and_a_new_use(shop):
    shop.git("checkout", "-qb", "user")
    shop.commit({"src/user.ts": RATES})
    shop.git("checkout", "-q", "main")
    shop.commit({"src/rates.ts": "export const other = 1"})
    shop.git("merge", "--no-commit", "user")
    assert places(judge(shop, {}).errors) == [("src/user.ts", 1, "missing-import", "lookupRates")]


def test_a_removed_name_is_sought_in_functions_that_the_change_leaves_alone(shop):
    rest = """
        export function outer(given) {
          var hoisted = 1
          return () => { return helper(given, hoisted) }
        }
        export function shadowed(helper) { return helper() }
    """
    shop.commit({"src/a.ts": rest + "    const helper = () => 1\n"})
    assert places(judge(shop, {"src/a.ts": rest}).errors) == [
        ("src/a.ts", 3, "undefined-name", "helper")
    ]


def test_names_that_exist_without_a_declaration_in_code(shop):
    files = {
        "src/typed.js": "/** @typedef {{a: string}} Key */\nexport const one = 1\n",
        "site/package.json": json.dumps({"devDependencies": {"@types/backbone": "1"}}),
        "src/a.ts": """
            import {Key} from './typed.js'
            import {Lock} from './typed.js' // missing-import Lock
            import 'made-up.css'
            if (window.Plugin2) Plugin2.use(Backbone.Model)
        """,
    }
    assert_exactly_the_marked(shop, files)
