import random
from contextlib import suppress

import pytest

from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.gates import floor
from forge_hooks.gates.secrets import findings, search
from tests.scratch import fake_token
from tests.secret_samples import armor, chars, key_lines

TOKEN, OTHER, VALUE = fake_token(1), fake_token(2), chars(32)
MARKED = f"a = '{TOKEN}'  # gitleaks:allow\n"


def judged(change, agent=False):
    change.by_agent = agent
    verdict = floor.judge(change, ["secrets"])
    assert not verdict.incomplete
    return sorted((f.path, f.line, f.severity) for f in verdict.findings)


def test_any_text_file_is_read_and_no_format_shows_a_value(repo):
    body = key_lines()
    repo.stage({
        "build/wide.txt": f"a\r\n{TOKEN}\r\n".encode("utf-16"),
        "app.min.js": "f();" * 9000 + f'a="{chars(24)}",b="{TOKEN}",c="{VALUE}";',
        "key.pem": "# ours\n" + armor(body),
        "yarn.lock": f'token "{VALUE}"\n{TOKEN}\n',
        "picture.png": b"\0" + TOKEN.encode(),
    })  # fmt: skip
    assert judged(repo.staged()) == [
        ("app.min.js", 1, "error"), ("build/wide.txt", 2, "error"), ("key.pem", 2, "error"),
        ("yarn.lock", 2, "error"),
    ]  # fmt: skip
    for style in ("text", "json", "sarif", "github"):
        done = repo.forge("secrets", "--format", style)
        assert done.returncode == 1
        assert not any(s[6:18] in done.stdout for s in (TOKEN, VALUE, chars(24), *body[:-1]))


def test_values_that_may_be_made_up_only_warn(repo):
    line = f'api_key = "{VALUE}"\n'
    repo.stage({
        "app.py": line,
        "NOTES.md": line,
        "guide.md": "For example:\n" + line,
        "client.py": f'def f():\n    """Use it so:\n\n    token={chars(20)}\n    """\n',
        "tests/test_a.py": line + TOKEN,
    })  # fmt: skip
    assert judged(repo.staged()) == [
        ("NOTES.md", 1, "error"), ("app.py", 1, "error"), ("client.py", 4, "warning"),
        ("guide.md", 2, "warning"), ("tests/test_a.py", 1, "warning"),
        ("tests/test_a.py", 2, "error"),
    ]  # fmt: skip


def test_only_what_the_change_adds_counts(repo):
    pod = "- name: API_TOKEN\n  value: {}\n"
    repo.commit(
        {"old": TOKEN + "\n", "moved": TOKEN, "k": armor(key_lines(1)), "p": pod.format("")}
    )
    repo.stage({
        "old": f"{TOKEN}\n{VALUE}\n", "moved": f"a = {TOKEN}", "k": armor(key_lines(2)),
        "p": pod.format(VALUE),
    })  # fmt: skip
    assert judged(repo.staged()) == [("k", 1, "error"), ("moved", 1, "warning"), ("p", 2, "error")]


def test_a_waiver_follows_one_secret_and_stores_none(repo):
    repo.stage({"a.py": f"a = '{TOKEN}'\na = '{OTHER}'\n"})
    first, second = (finding["id"] for finding in repo.json("secrets")["findings"])
    assert repo.forge("waive", first, "--reason", "revoked").returncode == 0
    repo.stage({"a.py": f"\nb = '{OTHER}'\nrenamed = '{TOKEN}'\n"})
    assert [finding["id"] for finding in repo.json("secrets")["findings"]] == [second]
    assert TOKEN[6:] not in repo.read(".forge/waivers.json")


def test_a_file_full_of_secrets_is_cut_short_and_says_so(repo, monkeypatch):
    monkeypatch.setattr(findings, "MOST_IN_A_FILE", 2)
    verdict = search.check(repo.stage({"a": "\n".join(map(fake_token, range(3)))}).staged())
    assert len(verdict.errors) == 2 and "stopped after 2" in verdict.incomplete[0]


def test_only_a_person_can_mark_a_line(repo):
    base = repo.commit()
    repo.stage({"a.py": MARKED})
    assert judged(repo.staged()) == []
    assert judged(repo.staged(), agent=True) == [("a.py", 1, "error")]
    assert judged(Change.tree(repo.open()), agent=True) == [("a.py", 1, "error")]
    repo.commit()
    assert judged(Change.tree(repo.open()), agent=True) == []
    assert judged(Change.range(repo.open(), base)) == []
    assert judged(Change.range(repo.open(), base), agent=True) == [("a.py", 1, "warning")]


@pytest.mark.parametrize(
    ("config", "left"),
    [
        ("[allowlist]\npaths = ['^(?i)A\\.py\\z']", ["b.py"]),
        (f"[[allowlists]]\nstopwords = ['{OTHER[8:14].upper()}']", ["a.py"]),
        ("[[allowlists]]\nregexTarget = 'line'\nregexes = ['^[[:alpha:]]+ =']", ["b.py"]),
        (
            "[[allowlists]]\ncondition = 'AND'\npaths = ['a.py']\nregexes = ['^no']",
            ["a.py", "b.py"],
        ),
        ("[[rules]]\nid = 'gitlab-pat'\n[rules.allowlist]\npaths = ['a.py']", ["b.py"]),
        ("[[allowlists]]\ntargetRules = ['jwt']\npaths = ['.']", ["a.py", "b.py"]),
        ("[extend]\ndisabledRules = ['gitlab-pat']", []),
        ("[extend]\npath = './more.toml'", ["a.py"]),
    ],
)
def test_gitleaks_allowlists_apply_unless_an_agent_wrote_them(repo, config, left):
    repo.stage({"a.py": f"a = '{TOKEN}'", "b.py": OTHER, ".gitleaks.toml": config})
    repo.write({"more.toml": "[allowlist]\npaths = ['b.py']"})
    assert [path for path, *_ in judged(repo.staged())] == left
    assert len(judged(repo.staged(), agent=True)) == 2


@pytest.mark.parametrize(
    "config",
    [
        "[allowlist",
        "allowlist = 1",
        *(f"[allowlist]\npaths = ['{bad}']" for bad in ("(", "a{99999999999}", "(" * 2000)),
    ],
    ids=lambda config: config[:30],
)
def test_a_damaged_allowlist_is_named(repo, config):
    repo.stage({"a": TOKEN, ".gitleaks.toml": config})
    with pytest.raises(BadInput, match=r"\.gitleaks\.toml"):
        judged(repo.staged())


@pytest.mark.filterwarnings("error")
def test_any_allowlist_is_applied_or_named(repo):
    chance = random.Random(0)
    pieces = (*"a.*+?()[]{}|^$\\-,1&", "(?i)", "(?-i)", "(?P<", "[:alpha:]", "\\Q", "\\E", "\\z")
    repo.stage({"a": TOKEN})
    for _ in range(40):
        pattern = "".join(chance.choices(pieces, k=4))
        repo.write({
            ".gitleaks.toml": f"[allowlist]\nregexes = ['[[a]', '{pattern}']",
            ".gitleaksignore": f"{pattern}:r:1\na:r:{'9' * 5000}\n{'0' * 40}:a:r:1",
        })  # fmt: skip
        with suppress(BadInput):
            assert len(judged(repo.staged())) <= 1


def test_fingerprints(repo):
    commit = repo.commit({"a": TOKEN, "b": TOKEN})
    ignore = f"\ufeff# known\r\n\r\n{commit}:a:gitlab-pat:1\r\n b:any-rule:1 \r\n"
    repo.write({".gitleaksignore": ignore.encode(), "a": f"{OTHER}\n{TOKEN}\n"})
    assert judged(Change.tree(repo.open())) == [("a", 1, "error")]


def test_a_secret_that_a_later_commit_removes_is_found(repo):
    root = repo.commit({"first": OTHER})
    base = repo.commit({"first": None})
    leak = repo.commit({"a": "commit 0\n" + TOKEN, "wide": fake_token(3).encode("utf-16")})
    tip = repo.commit({"a": None, "wide": None})
    in_range = [("a", 2, "error"), ("wide", 1, "error")]
    assert judged(Change.range(repo.open(), base)) == in_range
    assert judged(Change.range(repo.open(), leak)) == []
    assert judged(Change.between(repo.open(), None, tip)) == sorted(
        [*in_range, ("first", 1, "error")]
    )
    assert root[:10] in repo.forge("secrets", "--history").stdout


def test_a_secret_that_stays_is_reported_once(repo):
    base = repo.commit()
    repo.commit({"a": TOKEN + "\n"})
    repo.commit({"a": f"top\n{TOKEN}\n"})
    assert judged(Change.range(repo.open(), base)) == [("a", 2, "error")]


def test_history_covers_branches_and_what_a_merge_itself_adds(repo):
    assert repo.json("secrets", "--history") == {"status": "PASS", "findings": [], "commits": 0}
    repo.commit({"a": "1\n"})
    repo.git("checkout", "-qb", "side")
    side = repo.commit({"b": TOKEN})
    repo.git("checkout", "-q", "main")
    repo.commit({"a": "2\n"})
    repo.git("merge", "-q", "--no-commit", "side")
    merge = repo.commit({"c": OTHER})
    repo.git("checkout", "-qb", "unmerged")
    unmerged = repo.commit({"d": fake_token(3), "c": None})
    repo.git("checkout", "-q", "main")
    for setting in (
        "log.showRoot=false",
        "color.ui=always",
        "diff.noprefix=true",
        "log.decorate=full",
    ):
        repo.git("config", *setting.split("="))
    report = repo.json("secrets", "--history")
    assert [f["message"][-10:] for f in report["findings"]] == [
        c[:10] for c in (side, merge, unmerged)
    ]
    assert report["commits"] == 5


def test_the_history_of_a_shallow_clone_is_incomplete(repo):
    repo.commit({"a": TOKEN})
    repo.commit({"a": None})
    repo.git("clone", "-q", "--depth=1", f"file://{repo.path}", "../shallow")
    done = repo.forge("secrets", "--history", cwd="../shallow")
    assert done.returncode == 3 and "--unshallow" in done.stdout
    assert repo.forge("secrets", "--history", "--all-files").returncode == 2
    assert repo.forge("secrets", "--pushed", stdin="nonsense").returncode == 2


def test_a_key_that_is_public_by_design_only_warns(repo):
    google = "AIza" + chars(35)
    public = {
        "firebase.js": f'apiKey: "{google}", authDomain: "a.example",',
        ".env": f"VITE_FIREBASE_API_KEY={google}\nVITE_FIREBASE_AUTH_DOMAIN=a.example\n",
        "google-services.json": f'{{"api_key": [{{"current_key": "{google}"}}]}}',
        "Info.plist": f"<key>API_KEY</key><string>{google}</string><key>GCM_SENDER_ID</key>",
        "web.env": f"VITE_ANALYTICS_API_KEY={VALUE}",
        "maps.env": f"NEXT_PUBLIC_GOOGLE_MAPS_KEY={google}",
        "rum.js": f'applicationId: "a", clientToken: "{VALUE}"',
        "README.md": f"![build](https://ci.example.invalid/shop.svg?style=flat&token={VALUE})",
        "site.js": f'appId: "A", apiKey: "{VALUE}", indexName: "shop"',
        "page.html": f"""<script defer data-beacon='{{"token": "{VALUE}"}}'></script>""",
    }
    private = {
        "model.js": f'authDomain: "a.example", geminiApiKey: "{google}"',
        "model.env": f"VITE_GEMINI_API_KEY={google}",
        "login.env": f"VITE_CLIENT_SECRET={VALUE}",
        "alone.js": f'apiKey: "{google}"',
        "indexer.js": f'appId: "A", adminApiKey: "{VALUE}", indexName: "shop"',
        "inline.html": f'<script defer>token = "{VALUE}"</script>',
        "other.js": f'appId: "A", apiKey: "{TOKEN}", indexName: "shop"',
    }
    expected = [(p, 1, "warning") for p in public] + [(p, 1, "error") for p in private]
    assert judged(repo.stage(public | private).staged()) == sorted(expected)


def test_a_package_managers_bundle_is_searched_for_provider_tokens_only(repo):
    text = f'apiKey="{VALUE}"\n{TOKEN}\n'
    paths = [".yarn/releases/yarn.cjs", "web/.yarn/plugins/a.cjs"]
    assert judged(repo.stage(dict.fromkeys(paths, text)).staged()) == [
        (path, 2, "error") for path in paths
    ]


def test_a_secret_on_disk_counts_only_if_git_would_store_it(repo):
    repo.git("config", "filter.crypt.clean", "gzip -n")
    repo.git("config", "filter.tidy.clean", "cat")
    repo.commit({".gitattributes": "a filter=crypt\nb filter=tidy\nc filter=absent\n"})
    objects = repo.git("count-objects")
    repo.write(dict.fromkeys("abc", TOKEN))
    assert judged(Change.worktree(repo.staged().repo)) == [("b", 1, "error"), ("c", 1, "error")]
    assert repo.git("count-objects") == objects


def test_the_marks_and_files_of_betterleaks_excuse_a_secret(repo):
    config = "[allowlist]\npaths = ['^c$']\n"
    repo.commit({".betterleaksignore": "b:rule:1\n", ".betterleaks.toml": config})
    repo.stage({"a": f"{TOKEN} # betterleaks:allow", **dict.fromkeys("bcd", TOKEN)})
    assert judged(repo.staged()) == [("d", 1, "error")]


def test_a_list_of_users_is_no_password(repo):
    repo.stage({"a.yaml": "passwd: |\n  nix:x:999:30000:Nix build user:/home/nix:/bin/false\n"})
    assert judged(repo.staged()) == []


def test_an_example_that_a_page_displays_only_warns(repo):
    lead = "<p>For example:</p>\n"
    header = f"curl -H 'Authorization: Token {chars(40)}'"
    repo.stage({
        "views/api.html": f"{lead}<pre><code>{header}</code></pre>\n",
        "views/live.html": f"{lead}<code>a</code><script>run(`{header}`)</script>\n",
        "views/notes.html": f"<p>Ours:</p>\n<pre>{header}</pre>\n",
    })  # fmt: skip
    assert judged(repo.staged()) == [
        ("views/api.html", 2, "warning"), ("views/live.html", 2, "error"),
        ("views/notes.html", 2, "error"),
    ]  # fmt: skip


def test_the_id_of_an_aws_key_is_an_error_unless_it_is_alone_in_a_test(repo):
    alone = f"redact('AKIA{chars(16).upper()}')\n"
    repo.stage({"tests/a.py": alone, "tests/b.py": f"{alone}b = '{chars(40)}'\n", "c.py": alone})
    assert judged(repo.staged()) == [
        ("c.py", 1, "error"), ("tests/a.py", 1, "warning"), ("tests/b.py", 1, "error"),
    ]  # fmt: skip
