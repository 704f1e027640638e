"""A file that is edited keeps the user's bytes, or is refused with nothing written."""

import json
from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forge_hooks.hosts.wiring import json_text, saved_text

SETTINGS = ".claude/settings.json"
PERSONAL = ".claude/settings.local.json"
OWN = '{\n  "env": {\n    "OWNER": "Jos\u00e9"\n  }\n}\n'
IGNORE_FILES = {
    "icon rule": b"*.log\nIcon\r\r\ndist/\n",
    "mostly CRLF": b"a\r\n\r\nb\n\nc\r\n",
    "no final newline": b"a\r\nb",
    "BOM": BOM_UTF8 + b"a\n",
    "Latin-1": b"caf\xe9\n",
    "empty": b"",
}
SAVED_SETTINGS = {
    "Windows": "\ufeff" + OWN.replace("\n", "\r\n"),
    "no final newline": OWN.rstrip(),
    "escapes": OWN.replace("Jos", "\\ud83d \\u00e9 \\/"),
    "one line": '{"permissions":{"deny":["a,]","b"]},"cleanupPeriodDays":1e1}',
    "short lists": '{\n\t"permissions": { "allow": ["a"], "deny": ["b"] },\n\n\t"env": {}\n}\n',
    "empty lists": json.dumps({"permissions": {"deny": [], "ask": []}, "sandbox": {}}, indent=2),
}
DOCUMENTS = st.recursive(
    st.none() | st.integers(2, 4) | st.text('a",\\\u00e9', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from('ab":'), inner),
)
COMMANDS = {SETTINGS: ["harden"], PERSONAL: ["init", "--local"]}


def files(repo):
    paths = (path for path in repo.path.rglob("*") if "local" not in path.parts[-4:-1])
    return {path: path.read_bytes() for path in paths if path.is_file()}


def assert_refused(repo, path, *command):
    before = files(repo)
    done = repo.forge(*command)
    assert done.returncode == 2
    assert path in done.stderr and "UTF-8" in done.stderr and done.stderr.count("\n") == 1
    assert files(repo) == before


@pytest.mark.parametrize("content", IGNORE_FILES.values(), ids=IGNORE_FILES)
def test_ignore_rules_keep_their_bytes(repo, content):
    path = repo.write({".gitignore": content}).path / ".gitignore"
    repo.forge("harden")
    assert path.read_bytes().endswith(content.removeprefix(BOM_UTF8))
    assert repo.git("check-ignore", ".env") == ".env"
    assert repo.json("harden")["edits"] == []
    repo.forge("harden", "--remove")
    assert path.read_bytes() == content


def test_a_line_appended_with_another_ending_keeps_it(repo):
    path = repo.write({".gitignore": b"a\r\n"}).path / ".gitignore"
    repo.forge("harden")
    path.write_bytes(path.read_bytes() + b"b\n")
    repo.forge("harden", "--remove")
    assert path.read_bytes() == b"a\r\nb\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_ignore_rules_that_git_cannot_read_are_refused(repo, encoding):
    repo.write({".gitignore": "dist\r\n".encode(encoding)})
    assert_refused(repo, ".gitignore", "harden")


@given(st.lists(st.sampled_from([b"a", b"\xe9", b"\r", b"\n", b"\r\n"])).map(b"".join))
def test_a_line_put_in_and_taken_out_leaves_any_file_as_it_was(content):
    text = saved_text.to_text(content)
    edited = saved_text.to_bytes(f"ours\n{text}", content)
    assert edited.endswith(content)
    assert saved_text.to_bytes(text, edited) == content


@pytest.mark.parametrize("path", COMMANDS)
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_settings_in_another_encoding_are_refused(repo, path, encoding):
    assert_refused(repo.write({path: OWN.encode(encoding)}), path, *COMMANDS[path])


@pytest.mark.parametrize("path", COMMANDS)
@pytest.mark.parametrize("text", SAVED_SETTINGS.values(), ids=SAVED_SETTINGS)
def test_settings_are_restored(repo, path, text):
    repo.write({path: text.encode()})
    assert repo.forge(*COMMANDS[path]).returncode == 0
    assert (repo.path / path).read_bytes() != text.encode()
    repo.forge(COMMANDS[path][0], "--remove")
    assert (repo.path / path).read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("path", "document", "command"),
    [
        (".forge/config.json", {"test": "echo Jos\u00e9"}, "config testTimeout 5"),
        (".forge/waivers.json", {"0a0a0a0a": {"reason": "Jos\u00e9"}}, "waive --remove 0a0a0a0a"),
    ],
    ids=["config", "waivers"],
)
def test_forges_own_files_are_not_garbled(repo, path, document, command):
    content = json.dumps(document, ensure_ascii=False).encode("latin-1")
    repo.write({path: content, ".forge/.gitignore": ""})
    assert_refused(repo, path, *command.split())


@settings(max_examples=300)
@given(DOCUMENTS, DOCUMENTS, st.sampled_from([None, 0, 4, "\t"]))
def test_rewritten_json_holds_the_new_document(old, new, indent):
    text = json.dumps({"a": old, "b": [old, 1]}, indent=indent)
    document = {"a": new, "b": [new, old], "c": new}
    assert json.loads(json_text.rewritten(text, document)) == document
