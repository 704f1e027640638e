import json

import pytest

from forge_hooks.cli import main
from tests.scratch import rules

FAINT = "a { color: #777; background: #888 }\n"


@pytest.fixture
def forge(tmp_path, monkeypatch, capsys):
    """Runs in this process, in a folder that is not a repository."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        status, streams = main(list(args)), capsys.readouterr()
        return status, json.loads(streams.out) if "--json" in args else streams.out + streams.err

    return run


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("#777 #888", 1),
        ("767676 white", 0),
        ("#767676 white --level aaa", 1),
        ("#777 white", 1),
        ("#777 white --large", 0),
        ("#00000010 white", 1),
        ("blurple white", 2),
    ],
)
def test_contrast_exits_by_the_chosen_level(forge, args, status):
    assert forge("uicheck", "contrast", *args.split())[0] == status


def test_contrast_gives_every_level_and_the_nearest_colour(forge):
    _, answer = forge("uicheck", "contrast", "#777", "#fff", "--json")
    assert (answer["AA"], answer["nearest"]) == ({"normal": False, "large": True}, "#767676")


def test_files_are_judged_outside_a_repository(forge, tmp_path):
    (tmp_path / "a.css").write_bytes(FAINT.encode("utf-16"))
    for path in ("a.css", "."):
        status, report = forge("uicheck", "design", path, "--json")
        assert (status, rules(report)) == (1, ["low-contrast"])
    assert forge("uicheck", "fingerprint", "--json")[1]["palette"] == ["#777777", "#888888"]


def test_a_page_is_read_with_the_stylesheet_that_it_links(forge, tmp_path):
    (tmp_path / "a.css").write_text(".dim { color: #ddd }")
    (tmp_path / "a.html").write_text("<link rel=stylesheet href=a.css><body><p class=dim>Hi")
    for paths, blamed in ((["a.html"], "a.html"), (["a.html", "a.css"], "a.css")):
        findings = forge("uicheck", "design", *paths, "--json")[1]["findings"]
        assert [(f["path"], f["severity"]) for f in findings] == [(blamed, "error")]


@pytest.mark.parametrize("command", ["design", "fingerprint"])
@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone.css", "does not exist"), ("bad.css", "bad.css:1: not valid"), ("a.txt", "not a kind")],
)
def test_bad_files_get_one_line(forge, tmp_path, command, path, cause):
    (tmp_path / "bad.css").write_text("a {")
    (tmp_path / "a.txt").write_text("")
    status, output = forge("uicheck", command, path)
    assert (status, cause in output, output.count("\n")) == (2, True, 1)


def test_the_hook_judges_the_change_and_named_files_are_judged_whole(repo):
    repo.commit({"web/a.css": FAINT})
    repo.stage({"web/a.css": FAINT + "button { outline: 0 }\n"})
    hook = ("uicheck", "design", "--json", "--filtered", "--", "web/a.css")
    assert rules(json.loads(repo.forge(*hook, env={"PRE_COMMIT": "1"}).stdout)) == ["focus-removed"]
    assert rules(repo.json("uicheck", "design", cwd="web")) == ["focus-removed"]
    whole = repo.json("uicheck", "design", "a.css", cwd="web")
    assert rules(whole) == ["focus-removed", "low-contrast"]


def test_a_person_saves_the_reference_and_it_holds_an_agent_at_once(repo):
    repo.commit({"a.css": "a { border-radius: 4px }"})
    assert repo.forge("uicheck", "fingerprint", "--save", agent=True).returncode == 2
    assert repo.forge("uicheck", "fingerprint", "--save").returncode == 0
    repo.stage({"b.css": "a { border-radius: 5px }"})
    assert ".forge/design.json" in repo.git("ls-files")
    assert rules(repo.json("uicheck", "design", agent=True), "warning") == ["off-reference"]


def test_a_taste_is_listed_picked_and_applied(forge, tmp_path):
    (tmp_path / "a.css").write_text("a { border-radius: 8px }")
    assert forge("taste", "brutal")[0] == forge("taste", "playful", "--brief", ".")[0] == 2
    assert "*" not in forge("taste")[1]
    for taste, status in (("playful", 0), ("brutalist", 1)):
        assert forge("taste", taste)[0] == 0
        assert f"* {taste}" in forge("taste")[1]
        assert taste in (tmp_path / "DESIGN.md").read_text()
        assert forge("uicheck", "design", "a.css")[0] == status


def test_a_brief_that_someone_wrote_or_edited_is_kept(forge, tmp_path):
    forge("taste", "playful")
    brief = tmp_path / "DESIGN.md"
    for text in (brief.read_text() + "- Use our mascot.\n", "# Ours\n"):
        brief.write_text(text)
        assert forge("taste", "editorial", "--json")[1]["written"] is False
        assert brief.read_text() == text
