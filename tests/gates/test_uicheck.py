import pytest

from forge_hooks.core.actor import AGENT_VARIABLES
from forge_hooks.gates import floor, uicheck

FAINT = ".old { color: #777; background: #888 }\n"


def found(repo):
    return sorted((f.rule, f.path, f.line) for f in uicheck.check(repo.staged()).findings)


def test_only_what_the_change_adds_is_judged(repo):
    repo.commit({"a.css": FAINT, "a.html": "<img>\n"})
    repo.stage({"a.css": FAINT + FAINT.replace("old", "new"), "a.html": "<img>\n<img>\n"})
    repo.write({"a.css": ""})  # the index is what counts
    assert found(repo) == [("low-contrast", "a.css", 2), ("missing-alt", "a.html", 2)]


def test_moving_and_formatting_old_faults_adds_nothing(repo):
    repo.commit({"a.css": FAINT + "p { margin: 13px }\n"})
    moved = "p {\n  margin: 13px;\n}\n.old {\n  color: #777777;\n  background: #888;\n}\n"
    assert found(repo.stage({"a.css": None, "styles/b.css": moved})) == []


def test_of_two_faults_that_are_alike_the_one_on_the_new_line_is_reported(repo):
    repo.commit({"a.html": "<img>\n<hr>\n"})
    repo.stage({"a.html": "<img class=new>\n<img>\n<hr>\n"})
    assert found(repo) == [("missing-alt", "a.html", 1)]


@pytest.mark.parametrize(("grey", "expected"), [("#858585", []), ("#ccc", ["low-contrast"])])
def test_retuning_a_token_brings_back_an_old_fault_only_if_it_is_far_worse(repo, grey, expected):
    css = ":root { --dim: #888 }\n.a { color: var(--dim); background: #fff }\n"
    repo.commit({"a.css": css})
    repo.stage({"a.css": css.replace("#888", grey)})
    assert [rule for rule, *_ in found(repo)] == expected


def test_the_old_version_is_judged_by_the_old_tailwind_config(repo):
    config = "module.exports = {theme: {colors: {dim: '%s'}}}"
    page = '<p class="bg-white text-dim">Hi</p>\n'
    repo.commit({"tailwind.config.cjs": config % "#333", "a.html": page})
    repo.stage({"tailwind.config.cjs": config % "#ccc", "a.html": page + "<hr>\n"})
    assert found(repo) == [("low-contrast", "a.html", 1)]


def test_an_edit_of_logic_alone_loads_no_rules_and_a_plain_colour_no_colour_library(repo):
    component = 'const A = () => <p className="p-4">{1}</p>;\n'
    repo.commit({"a.tsx": component, "a.css": FAINT})

    def imports(files):
        return repo.stage(files).forge("uicheck", "design", env={"PYTHONVERBOSE": "1"}).stderr

    assert "ui.rules" not in imports({"a.tsx": "\n" + component.replace("1", "2")})
    loaded = imports({"a.css": FAINT + "p { color: #123 }\n"})
    assert "ui.rules" in loaded and "coloraide" not in loaded


def test_remembered_stylesheets_give_the_same_findings_and_follow_an_edit(repo):
    repo.commit({"theme.css": ":root { --ink: #777 }", "broken.css": ":root {"})
    repo.stage({"a.css": "p { color: var(--ink); background: #888 }"})
    status = repo.git("status", "--porcelain")
    assert found(repo) == found(repo) == [("low-contrast", "a.css", 1)]
    assert repo.git("status", "--porcelain") == status
    repo.commit({"theme.css": ":root { --ink: #000 }"})
    assert found(repo.stage({"b.css": "p { color: var(--ink); background: #888 }"})) == []


def test_a_deletion_can_add_a_fault(repo):
    repo.commit({"a.html": "<form>\n<label for=a>A</label>\n<input id=a>\n"})
    assert found(repo.stage({"a.html": "<form>\n<input id=a>\n"})) == [
        ("missing-label", "a.html", 2)
    ]


def test_the_projects_other_stylesheets_give_the_theme_and_the_global_rules(repo):
    repo.commit({"theme.css": ":root { --ink: #777 } :focus-visible { outline: 2px solid }"})
    css = "a { outline: 0 }\np { color: var(--ink); background: #888 }\nb { fill: #787878 }"
    assert found(repo.stage({"src/a.css": css})) == [
        ("low-contrast", "src/a.css", 2),
        ("near-duplicate-colour", "src/a.css", 3),
    ]


def test_built_vendored_and_test_files_are_left_alone(repo):
    repo.stage(dict.fromkeys(["a.min.css", "vendor/a.css", "tests/a.css"], FAINT))
    assert found(repo) == []


def test_a_newly_broken_stylesheet_fails_and_an_old_one_warns(repo):
    repo.commit({"old.css": "a {"})
    verdict = uicheck.check(repo.stage({"old.css": "a { b", "new.css": "b {"}).staged())
    assert {f.path: f.severity for f in verdict.findings} == {
        "new.css": "error",
        "old.css": "warning",
    }


def test_a_taste_holds_new_values_only(repo):
    old = "body { border-radius: 4px }\n"
    repo.commit({".forge/config.json": '{"taste": "brutalist"}', "a.css": old})
    repo.stage({"a.css": old + "a { border-radius: 4px }\nb { border-radius: 9px }\n"})
    assert found(repo) == [("off-taste", "a.css", 3)]


@pytest.mark.parametrize(("by_agent", "expected"), [(False, []), (True, ["off-reference"])])
def test_an_agents_edit_of_the_reference_does_not_apply(repo, monkeypatch, by_agent, expected):
    repo.commit({".forge/design.json": '{"version": 1, "radii": [4]}'})
    repo.stage({".forge/design.json": '{"version": 1, "radii": [4, 9]}'})
    repo.stage({"a.css": "a { border-radius: 9px }"})
    if by_agent:
        monkeypatch.setenv(next(iter(AGENT_VARIABLES)), "1")
    assert [rule for rule, *_ in found(repo)] == expected


def test_the_floor_runs_it_only_when_the_settings_name_it(repo):
    assert floor.judge(repo.stage({"a.css": FAINT}).staged()).errors == []
    repo.write({".forge/config.json": '{"gates": {"uicheck": "on"}}'})
    assert [f.rule for f in floor.judge(repo.staged()).errors] == ["low-contrast"]


def test_a_waiver_for_what_only_a_browser_sees_is_never_called_stale(repo):
    waiver = '{"0badc0de": {"gate": "uicheck", "rule": "overflow", "path": "a.css"}}'
    repo.commit({"a.css": "p { color: #000 }\n", ".forge/waivers.json": waiver})
    assert repo.json("uicheck", "design", "--all-files")["findings"] == []
