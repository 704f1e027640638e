import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.languages.javascript.undefined.components import script_of
from tests.gates.symbols.languages import assert_exactly_the_marked, judge, places

PROJECT = {
    "package.json": json.dumps({"dependencies": {"pinia": "1"}}),
    "src/rates.ts": "export function lookupRates() {}\n",
    "src/Icon.vue": "<template><i /></template>\n",
    "src/Cart.vue": """
        <script setup>
        import Icon from './Icon.vue'
        import {lookupRates} from './rates'
        </script>
    """,
}


@pytest.fixture
def shop(repo):
    repo.commit(PROJECT)
    return repo


def test_scripts_are_checked_and_what_a_compiler_supplies_is_accepted(shop):
    files = {
        "src/A.vue": """
            <template><p>{{ notOurs() }}</p></template>
            <!-- <script>commentedOut()</script> -->
            <script lang="ts">
            export const shared = 1
            </script>
            <script setup lang="ts" generic="Row extends Array<string>">
            import {ref} from 'vue'
            import 'pinia'
            import 'vue-invented' // undeclared-package vue-invented
            import Icon from './Icon.vue'
            import Lost from './Lost.vue' // missing-module Lost
            import {lookupRate} from './rates' // missing-import lookupRate
            const props = withDefaults(defineProps<{row: Row}>(), {})
            const total = computed(() => ref(shared)) // undefined-name computed
            </script>
        """,
        "src/B.svelte": """
            <script>
              import {page} from '$app/stores'
              let count = $state($page.size + $$props.more)
              $: doubled = count * 2
              $: ({width} = $page)
              onMount(() => [doubled, width, row]) // undefined-name onMount
            </script>
            <svelte:head>
              <script>dataLayer.push(1)</script>
            </svelte:head>
            {#snippet row()}{/snippet}
        """,
        "src/count.svelte.ts": "export const count = $state({value: 0})\n",
        "src/Other.vue": '<script lang="coffee">\nunknown()\n</script>\n',
        "src/Nested.vue": "<template>\n  <script>unknown()</script>\n</template>\n",
    }
    verdict = assert_exactly_the_marked(shop, files)
    assert verdict.findings == verdict.errors


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"src/rates.ts": "export const other = 1"}, (3, "missing-import", "lookupRates")),
        ({"src/Icon.vue": None}, (2, "missing-module", "Icon")),
    ],
)
def test_a_component_that_uses_what_the_change_removes(shop, edit, expected):
    assert places(judge(shop, edit).errors) == [("src/Cart.vue", *expected)]


def test_names_are_left_alone_where_any_workspace_imports_them_by_itself(shop):
    files = {
        "site/package.json": json.dumps({"devDependencies": {"nuxt": "3"}}),
        "src/A.vue": "<script setup>\nconst route = useRoute()\n</script>\n",
    }
    assert not judge(shop, files).findings


def test_a_component_among_tests_only_warns(shop):
    verdict = judge(shop, {"test/Input.svelte": "<script>\nimport './no.png'\n</script>\n"})
    assert [finding.severity for finding in verdict.findings] == ["warning"]


PIECES = ["<script", ">", "</script>", "\n", "\r\n", "<!--", "-->", '"', " lang='ts'", "<docs"]


@given(st.lists(st.sampled_from([*PIECES, "\n<script>", "word"]), max_size=30))
def test_code_stays_on_its_line(pieces):
    markup = "".join(pieces).encode()
    code, _ = script_of(markup)
    for line, original in zip(code.split(b"\n"), markup.split(b"\n"), strict=False):
        assert line.count(b"word") <= original.count(b"word")
