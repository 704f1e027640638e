"""Members, promises and arguments of the repository's own JavaScript, and what a change strands."""

import pytest

from tests.gates.symbols.languages import assert_exactly_the_marked, judge, places

STORE = """
    const {Model} = require('orm')
    class Shelf extends Model {
      countOpen() {}
      toJSON() {}
    }
    class OrderStore {
      constructor() { this.shelf = new Shelf() }
      get models() { return {} }
      findOpen() { return [] }
      async loadOrder(id) {}
      search(title, author, shelf) {}
      open(name, options, done) { if (typeof options === 'function') done = options }
    }
    module.exports = new OrderStore()
"""
PROJECT = {
    "package.json": '{"dependencies": {"orm": "1"}}',
    "store.js": STORE,
    "pads.js": "exports.getPad = async function () {}\nexports.list = () => []\n",
    "api.js": "export const api = {list() {}, async load() {}}\nexport const state = {a: 1}\n",
    "setup.js": "import {state} from './api'\nstate.reset = () => {}\n",
}


@pytest.fixture
def shop(repo):
    repo.commit(PROJECT)
    return repo


def test_members_that_nothing_binds(shop):
    text = """
        import {api, state} from './api'
        var store = require('./store')
        store.modles.order.find()  // missing-attribute modles
        store.findAll()  // missing-attribute findAll
        api.listAll()  // missing-attribute listAll
        store.models.order.find(), store.absent, store.absent?.size, state.reset()
        store.shelf.fromTheLibrary()
        let other = store
        other = api
        other.anything()
        class Job {
          constructor(pair) { [this.left, this.right] = pair; this.store = store }
          run(store) {
            this.left.size, store.anything()
            this.store.findNone()  // missing-attribute findNone
            if (this.cache) this.cache.clear()
            return this.settings.size  // missing-attribute settings
          }
        }
    """
    assert_exactly_the_marked(shop, {"a.js": text})


def test_a_promise_taken_for_its_value(shop):
    text = """
        const fs = require('fs')
        const pads = require('./pads')
        const store = require('./store')
        async function wrong(owner, kind) {
          const pad = pads.getPad()  // missing-await getPad
          const {total} = store.loadOrder(1)  // missing-await loadOrder
          if (pads.getPad()) await pad.save()  // missing-await getPad
          owner.orders.loadOrder(1).total  // missing-await loadOrder
          fs.promises.readFile('a').trim()  // missing-await readFile
          const response = await fetch('/')
          response.json().items  // missing-await json
          let found = []
          if (kind) {
            found = store.loadOrder(2)  // missing-await loadOrder
          } else {
            found = await store.loadOrder(3)
          }
          return found.length
        }
        async function right(kind, page) {
          const later = pads.getPad()
          later.cancel = () => {}
          pads.getPad().should.be.fulfilled, pads.getPad()['catch'](page)
          let order = store.loadOrder(1)
          order = await order
          let pad
          if (kind) pad = pads.getPad()
          else pad.save()
          if (page) { page = pads.getPad(); return page }
          pads.getPad().then(order.save, page.save).catch(later.cancel)
          return [(await pads.getPad()).id, pads.list().length, page.text().length]
        }
    """
    assert_exactly_the_marked(shop, {"a.js": text})


def test_a_function_that_becomes_async_is_checked_against_its_callers(shop):
    shop.commit({"a.js": "const store = require('./store')\nstore.findOpen().length\n"})
    verdict = judge(shop, {"store.js": STORE.replace("findOpen", "async findOpen")})
    assert places(verdict.errors) == [("a.js", 2, "missing-await", "findOpen")]


def test_an_argument_in_the_place_of_another(shop):
    text = """
        const store = require('./store')
        module.exports = (title, author, shelf, done) => {
          store.search(title, shelf)  // wrong-arguments search
          store.search(title, 1, author, shelf)  // wrong-arguments search
          store.search(title, author), store.search(title, author, shelf, done)
          store.open(title, done)
        }
    """
    assert_exactly_the_marked(shop, {"a.js": text})


def test_a_removed_method_under_a_librarys_base_or_behind_a_parameter(shop):
    users = """
        const store = require('./store')
        store.shelf.countOpen()
        store.shelf.toJSON(new Shelf())
        exports.run = (orderStore, other) => orderStore.findOpen() + other.countOpen()
    """
    shop.commit({"a.js": users})
    renamed = STORE.replace("Open(", "Pending(").replace("toJSON", "toText")
    assert places(judge(shop, {"store.js": renamed}).errors) == [
        ("a.js", 2, "missing-attribute", "countOpen"),
        ("a.js", 4, "missing-attribute", "findOpen"),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import api from './api'", "import client from './api'"),
        ("import {api} from './api'", "import {api as client} from './api'"),
        ("const {api} = require('./api')", "const {api: client} = require('./api')"),
    ],
)
def test_users_of_a_renamed_import(repo, old, new):
    repo.commit({"api.js": "export const api = 1\nexport default api", "a.js": f"{old}\n\napi()\n"})
    verdict = judge(repo, {"a.js": f"{new}\n\napi()\n"})
    assert places(verdict.errors) == [("a.js", 3, "undefined-name", "api")]


def test_a_global_of_pages_or_tests_is_not_one_in_a_server(shop):
    files = {
        "server.js": """
            const fs = require('fs')
            fs.stat(name)  // undefined-name name
            context.done()  // undefined-name context
        """,
        "page.js": "import './api'\nlocation.reload(name)\n",
        "a.test.js": "import './api'\ncontext('a', () => {})\n",
    }
    assert_exactly_the_marked(shop, files)


@pytest.mark.parametrize(
    "valid",
    [
        "const a = <p title='R&D'>Save & exit &amp; {1 & 2}</p>",
        "const a = await Array.from<typeof import('node:url')>([])",
        "let a: import('node:url').URL[]",
        "export * from './package.json' with {type: 'json'}",
        "abstract class A { abstract override readonly a: 1; static accessor b = 1 }",
        "interface A {\n  a: string\n  in?: string\n}",
    ],
)
def test_valid_code_that_the_grammar_misreads_is_still_checked(shop, valid):
    verdict = assert_exactly_the_marked(shop, {"a.tsx": f"{valid}\nlost()  // undefined-name lost"})
    assert len(verdict.findings) == 1


def test_what_cannot_be_parsed_is_said_to_be_unchecked(shop):
    [note] = judge(shop, {"a.js": "export {}\nexport v from './api'\n"}).findings
    assert (note.rule, note.path) == ("not-parsed", "a.js")
    assert "line 2" in note.message


def test_what_cannot_be_called_or_awaited_or_read_yet(shop):
    text = """
        const pads = require('./pads')
        const store = require('./store')
        const {OrderStore} = require('./store')  // missing-import OrderStore
        const {shelf, findOpen} = require('./store')
        pads()  // not-callable pads
        new pads.list(), store()  // not-callable store
        async function run(ids) {
          ids.forEach((id) => { await pads.getPad(id) })  // not-awaitable await
          const total = count + 1  // undefined-name count
          const count = await pads.getPad(() => count)
        }
    """
    assert_exactly_the_marked(shop, {"a.js": text})


def test_this_in_a_prototype_or_a_component(shop):
    files = {
        "pad.js": """
            function Pad() {}
            Pad.prototype.saveAll = function () {
              this.saveEach()  // missing-attribute saveEach
              this.saveAll(), this.findOpen()
            }
            module.exports = Pad
        """,
        "view.js": """
            function View() {}
            require('util').inherits(View, require('orm'))
            View.prototype.show = function () { this.listenTo() }
        """,
        "A.vue": """
            <script>
            export default {
              mounted() {
                this.loadCells()  // missing-attribute loadCells
                this.loadRows(), this.$nextTick()
              },
              methods: {loadRows() {}},
            }
            </script>
        """,
    }
    assert_exactly_the_marked(shop, files)
