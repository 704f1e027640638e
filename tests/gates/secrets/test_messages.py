import re

import pytest

from tests.scratch import FORGE, fake_token

TOKEN = fake_token(1)


@pytest.fixture
def hooked(repo):
    """One commit, a staged edit that removes a token, and the check as git's commit-msg hook."""
    repo.commit({"a.txt": f"{TOKEN}\n"})
    repo.stage({"a.txt": "gone\n"})
    hook = repo.path / ".git/hooks/commit-msg"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f'#!/bin/sh\nexec "{FORGE}" secrets --message "$1"\n')
    hook.chmod(0o755)
    return repo


def editor(repo, text):
    """The environment of a person who types this above git's template."""
    typed = repo.path / ".git/typed"
    typed.write_text(text)
    return {"GIT_EDITOR": f'f() {{ cat "{typed}" "$1" > "$1.new"; mv "$1.new" "$1"; }}; f'}


@pytest.mark.parametrize(
    "message",
    [f"Use {TOKEN}", f"#12 use {TOKEN}\n#\n", f"Fix\n# {'-' * 24} >8 {'-' * 24}\n{TOKEN}"],
    ids=["plain", "comment", "scissors"],
)
def test_a_message_that_git_would_keep_is_refused(hooked, message):
    done = hooked.run("git", "commit", "-m", message)
    assert done.returncode == 1
    assert "in the message of this commit" in done.stderr
    assert TOKEN not in done.stderr


@pytest.mark.parametrize("sign", ["#", ";"])
def test_what_git_strips_is_not_judged(hooked, sign):
    hooked.git("config", "core.commentChar", sign)
    hooked.git("commit", "-v", env=editor(hooked, f"Drop the token\n{sign} it was {TOKEN}\n"))
    assert TOKEN not in hooked.git("log", "--format=%B")


def test_an_edited_comment_is_judged_where_git_keeps_it(hooked):
    hooked.git("config", "commit.cleanup", "whitespace")
    assert hooked.run("git", "commit", env=editor(hooked, f"Drop\n# {TOKEN}\n")).returncode == 1


def test_a_refused_message_can_be_waived_for_good(hooked):
    refusal = hooked.run("git", "commit", "-m", f"Use {fake_token(2)}").stderr
    hooked.forge("waive", re.search(r"gitlab-pat (\w+)", refusal)[1], "--reason", "revoked")
    hooked.stage().git("commit", "-m", f"Use {fake_token(2)}")
    assert hooked.json("secrets", "--base", "HEAD~")["status"] == "PASS"


def test_a_missing_message_file_is_named(repo):
    done = repo.forge("secrets", "--message", "absent")
    assert done.returncode == 2
    assert "absent" in done.stderr


def test_messages_are_read_in_a_range_a_push_and_the_history(repo):
    base = repo.commit({"a.txt": "a\n"})
    tip = repo.commit(message=f"Deploy\n\nwith {TOKEN}")
    update = f"refs/heads/main {tip} refs/heads/main {base}\n"
    for options in (["--base", base], ["--pushed"], ["--history"]):
        [finding] = repo.json("secrets", *options, stdin=update)["findings"]
        assert f"in the message of commit {tip[:10]}" in finding["message"]
    assert repo.json("secrets", "--base", tip)["status"] == "PASS"


def test_a_tag_is_read_in_the_history_and_when_it_is_pushed(repo):
    tip = repo.commit({"a.txt": "a\n"})
    repo.git("tag", "light")
    repo.git("tag", "-a", "v1", "-m", f"Release with {TOKEN}")
    tag = repo.git("rev-parse", "v1")

    def push(name):
        return repo.json("secrets", "--pushed", stdin=f"refs/x {name} refs/x {'0' * 40}\n")

    for report in (repo.json("secrets", "--history"), push(tag)):
        assert f"in the message of tag {tag[:10]}" in report["findings"][0]["message"]
    assert push(tip)["status"] == "PASS"


def test_personal_git_settings_hide_nothing(repo):
    repo.commit({"a.txt": f"{TOKEN}\n"})
    repo.commit({"a.txt": None}, message=f"Use {fake_token(2)}")
    expected = repo.json("secrets", "--history")
    assert len(expected["findings"]) == 2
    settings = {
        "i18n.logOutputEncoding": "UTF-16", "log.showSignature": "true", "log.showRoot": "false",
        "log.follow": "true", "log.decorate": "full", "log.abbrevCommit": "true",
        "log.diffMerges": "off", "format.pretty": "oneline", "color.ui": "always",
        "diff.noprefix": "true", "diff.external": "true", "diff.context": "9",
    }  # fmt: skip
    for key, value in settings.items():
        repo.git("config", key, value)
    assert repo.json("secrets", "--history") == expected
