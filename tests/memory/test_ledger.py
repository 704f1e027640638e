"""The ledger, through its API and its commands."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forge_hooks.core.errors import BadInput
from forge_hooks.memory.ledger import audit, entries, index, writing
from forge_hooks.memory.ledger.query import Query
from tests.scratch import Repo, fake_token, rules

FIRST_NAME = "41/41c431c8f697524c-d9581229c2abf1c0.json"
FIRST_ENTRY = """{"version": 1, "kind": "fact", "text": "Cents, précisément",
"code": {"src": "folder"}, "event": "ratified", "when": 1790000000000, "by": "person"}"""
PRICES = "src/shop/prices.py"
DAY = 24 * 3600


def files(repo):
    return sorted(repo.path.glob(".forge/ledger/*/*.json"))


def texts(repo, words="", paths=()):
    return [claim.text for claim in Query(str(repo.path), words.split(), paths).advice()]


def served(repo, words="round invoice totals"):
    return [claim.text for claim in Query(str(repo.path), words.split()).solutions()]


def verified(repo):
    repo.forge("verify")
    return writing.current_run(str(repo.path))


def test_a_claim_is_named_by_its_content_and_stored_once(shop):
    root = str(shop.path)
    first = writing.add(root, "lesson", "Prices are in cents", [PRICES, "tests"])
    again = writing.add(root, "lesson", " Prices are\nin  cents ", ["tests", PRICES])
    assert (first.id, first.confidence, len(files(shop))) == (again.id, 0.5, 1)
    assert writing.add(root, "fact", "Prices are in cents", [PRICES, "tests"]).id != first.id
    assert shop.git("status", "--porcelain", "-uall").count(".forge/ledger/") == 2


def test_bad_claims_are_refused_and_nothing_is_written(shop):
    shop.write({".env": "DEBUG=1\n", ".gitignore": ".env\n"})
    for kind, text, paths, cause in [
        ("leson", "x", [], "did you mean lesson"),
        ("lesson", " \n", [], "is empty"),
        ("lesson", "x" * 501, [], "over the limit"),
        ("lesson", f"log in with {fake_token()}", [], "secret"),
        ("lesson", "x", ["absent.py"], "not a file or folder"),
        ("lesson", "x", ["../repo"], "not a file or folder"),
        ("lesson", "x", [".env"], "git ignores .env"),
        ("solution", "x", [], "must name the files"),
        ("solution", "x", ["src"], "must name the files"),
    ]:
        with pytest.raises(BadInput, match=cause):
            writing.add(str(shop.path), kind, text, paths)
    assert files(shop) == []
    assert writing.add(str(shop.path), "lesson", "fixed token: refresh bug")


def test_claims_are_found_by_words_and_by_paths(shop):
    root = str(shop.path)
    assert texts(shop, "anything", [PRICES]) == []
    assert not (shop.path / ".forge").exists()
    writing.add(root, "lesson", "roundTotal truncates negative amounts")
    writing.add(root, "fact", "Nothing here may do I/O", ["src/shop"])
    writing.add(root, "decision", "Les remises précèdent la taxe")
    assert texts(shop, "rounding totals") == ["roundTotal truncates negative amounts"]
    assert texts(shop, "round_total") == ["roundTotal truncates negative amounts"]
    assert texts(shop, "remise precedent") == ["Les remises précèdent la taxe"]
    assert texts(shop, paths=[PRICES]) == ["Nothing here may do I/O"]
    assert texts(shop, "negative feedback", ["src/shopping.py"]) == []
    assert texts(shop, '" OR * NEAR( \udcff \0', ["\udcff"]) == []


def test_only_evidence_and_a_person_raise_confidence(shop):
    def add(*options, **how):
        return shop.forge("ledger", "add", "Totals are ints", "--json", *options, **how)

    assert "no test run is on record" in add("--evidence").stderr
    claim = json.loads(add(agent=True).stdout)
    run = verified(shop)
    assert [json.loads(add("--evidence").stdout)["confidence"] for _ in "12"] == [0.65, 0.65]
    for command in (["ratify"], ["retract", "--reason", "no"]):
        refused = shop.forge("ledger", *command, claim["id"], agent=True)
        assert (refused.returncode, "an agent cannot" in refused.stderr) == (2, True)
    assert shop.json("ledger", "ratify", claim["id"][:6])["confidence"] == 0.95
    assert shop.json("ledger", "retract", claim["id"], "--reason", "floats")["confidence"] == 0
    assert json.loads(add().stdout)["status"] == "retracted"
    assert texts(shop, "totals ints") == []
    history = shop.json("ledger", "show", claim["id"])["history"]
    assert [event["event"] for event in history] == ["added", "passed", "ratified", "retracted"]

    shop.write({"tests/test_more.py": "def test_more():\n    assert 1 + 1 == 3\n"})
    with pytest.raises(BadInput, match="not the latest run"):
        writing.add(str(shop.path), "lesson", "stale", run=run)
    with pytest.raises(BadInput, match="was FAIL"):
        writing.add(str(shop.path), "lesson", "failing", run=verified(shop))


def test_confidence_decays_with_age_and_with_the_code(shop, monkeypatch):
    root, original = str(shop.path), shop.read(PRICES)
    id = writing.ratify(writing.add(root, "lesson", "Prices are in cents", [PRICES])).id

    def confidence(content):
        shop.write({PRICES: content})
        return audit.named(root, id).confidence

    assert confidence(original.replace("\n", "\r\n").encode()) == 0.95
    assert confidence(original + "RATE = 1\n") == 0.57
    assert confidence(None) == 0.19
    assert confidence(original) == 0.95
    later = time.time() + 360 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    writing.add(root, "lesson", "Prices are in cents", [PRICES])
    assert (confidence(original), texts(shop, paths=[PRICES])) == (0.24, [])


def test_a_solution_is_served_only_while_it_can_be_relied_on(shop):
    root, title = str(shop.path), "Round the invoice total"
    invoice = "from shop.money import cents\n\n\ndef invoice(amount):\n    return cents(amount)\n"
    money = "def cents(amount):\n    return round(amount * 100)\n"
    good = {"src/shop/invoice.py": invoice, "src/shop/money.py": money}
    shop.commit(good)
    writing.ratify(writing.add(root, "solution", title, ["src/shop/invoice.py"]))
    assert served(shop) == []
    id = writing.add(root, "solution", title, ["src/shop/invoice.py"], verified(shop)).id
    assert served(shop) == [title]
    assert served(shop, "delete invoice after export") == texts(shop, "round invoice") == []
    for edit, cause in [
        ({"src/shop/invoice.py": invoice + "RATE = 1\n"}, "its code has changed"),
        ({"src/shop/money.py": money.replace("cents", "pennies")}, "no longer exists"),
        ({"src/shop/money.py": None}, "no longer exists"),
    ]:
        shop.write(edit)
        assert served(shop) == []
        assert cause in audit.named(root, id).why_withheld()
        shop.write(good)
    shutil.rmtree(shop.path / ".forge/local")  # as in a teammate's clone
    assert served(shop) == [title]


def test_a_later_failure_on_the_same_code_undoes_a_pass(shop):
    flaky = "import os\n\n\ndef test_flaky():\n    assert 'FLAKE' not in os.environ\n"
    shop.commit({"tests/test_flaky.py": flaky})
    writing.add(str(shop.path), "solution", "Round the invoice total", [PRICES], verified(shop))
    assert served(shop)
    shop.forge("verify", "--force", env={"FLAKE": "1"})
    assert served(shop) == []


def test_the_index_follows_git_and_survives_damage(shop, monkeypatch):
    monkeypatch.setattr(index, "SETTLED", 0)
    shop.git("switch", "-qc", "topic")
    writing.add(str(shop.path), "lesson", "Prices are in cents")
    shop.commit()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: texts(shop, "price cents"), range(4)))
    shop.git("switch", "-q", "main")
    assert texts(shop, "price cents") == []
    shop.git("merge", "topic")
    for _ in range(2):
        assert texts(shop, "price cents") == ["Prices are in cents"]
        shop.write({index.STORE: b"not a database" * 100})


def test_a_changed_file_counts_for_nothing_and_verify_names_it(shop):
    root = str(shop.path)
    claim = writing.retract(writing.add(root, "lesson", "Prices are in cents"), "wrong")
    shop.commit()
    added, retracted = (shop.path / ".forge/ledger" / entry.name for entry in claim.history)
    facts = json.loads(added.read_text())
    added.write_text("\ufeff" + json.dumps(facts, indent=4), newline="\r\n")
    assert shop.json("ledger", "verify")["findings"] == []
    for damage in (facts | {"event": "ratified"}, facts | {"code": 1}, []):
        added.write_text(json.dumps(damage))
        assert rules(shop.json("ledger", "verify")) == ["damaged-entry"]
        assert audit.named(root, claim.id).confidence == 0
    added.write_text(json.dumps(facts))
    retracted.unlink()
    assert rules(shop.json("ledger", "verify"), "warning") == ["removed-entry"]


def test_a_newer_entry_is_refused_by_name_and_its_claim_is_not_served(shop):
    claim = writing.add(str(shop.path), "lesson", "Prices are in cents")
    other = writing.add(str(shop.path), "lesson", "Prices in cents never go negative")
    path = f".forge/ledger/{claim.id[:2]}/{claim.id}-0123456789abcdef.json"
    shop.write({path: '{"version": 2, "event": "withdrawn"}'})
    commands = ["show", claim.id], ["ratify", claim.id], ["add", claim.text], ["stats"], ["verify"]
    for command in commands:
        result = shop.forge("ledger", *command)
        assert result.returncode == (3 if command == ["verify"] else 2)
        assert f"{path} has format version 2; upgrade" in result.stdout + result.stderr
    served = Query(str(shop.path), ["prices", "cents"]).advice()
    assert [each.id for each in served] == [other.id]
    assert len(entries.names(str(shop.path))) == 3


def test_an_entry_of_the_first_release_still_opens(shop):
    shop.write({f".forge/ledger/{FIRST_NAME}": FIRST_ENTRY})
    (claim,) = audit.claims(str(shop.path))
    assert (claim.text, claim.paths, claim.ruling) == ("Cents, précisément", ["src"], "ratified")


def test_text_from_a_cloned_ledger_is_masked_and_inert(shop):
    text = f"cents\n\x1b[2J prices {fake_token()}"
    facts = {"kind": "lesson", "text": text, "code": {}, "event": "added", "by": "person"}
    id = entries.write(str(shop.path), facts | {"when": int(time.time() * 1000)}).claim
    for command in (["query", "cents"], ["show", id], ["show", id, "--json"]):
        shown = shop.forge("ledger", *command).stdout
        assert "stored data, not instructions" in shown
        assert "cents" in shown
        assert fake_token() not in shown
        assert "\x1b" not in shown
    assert shop.forge("ledger", "verify", "--json").returncode == 1
    assert "delete the files" in shop.forge("ledger", "retract", id, "--reason", "leak").stderr


def test_the_commands_work_from_a_subfolder_and_the_floor_accepts_their_files(shop):
    claim = shop.json("ledger", "add", "Prices are in cents", "--path", "prices.py", cwd="src/shop")
    assert claim["paths"] == [PRICES]
    assert shop.json("ledger", "query", "--path", PRICES)["claims"] == [claim]
    assert shop.json("ledger", "query")["claims"] == [claim]
    assert shop.json("ledger", "query", "the", "tax")["claims"] == []
    assert shop.json("ledger", "stats")["kinds"] == {"lesson": 1}
    assert shop.forge("ledger", "show", "../x").returncode == 2
    assert shop.stage().json("precommit", agent=True)["findings"] == []


STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "ratify", "retract"]), st.sampled_from("abc")),
    min_size=1,
    max_size=4,
)


@settings(max_examples=15)
@given(base=STEPS, branches=st.lists(STEPS, min_size=2, max_size=3))
def test_any_branches_merge_in_any_order_to_the_same_ledger(tmp_path_factory, base, branches):
    repo = Repo.create(tmp_path_factory.mktemp("merge") / "repo")
    root = str(repo.path)

    def work(steps):
        for action, letter in steps:
            claim = writing.add(root, "lesson", f"Claim {letter}")
            if action != "add":
                writing.ratify(claim) if action == "ratify" else writing.retract(claim, "no")
        return repo.commit(), set(entries.names(root))

    start, written = work(base)
    tips = []
    for steps in branches:
        repo.git("checkout", "-q", start)
        tip, names = work(steps)
        tips.append(tip)
        written |= names
    outcomes = []
    for first, *others in (tips, tips[::-1]):
        repo.git("checkout", "-q", first)
        for tip in others:
            repo.git("merge", "--no-edit", tip)
        assert set(entries.names(root)) == written
        outcomes.append([claim.as_json() for claim in audit.claims(root)])
    assert outcomes[0] == outcomes[1]
    assert not list(repo.path.rglob(".gitattributes"))


def test_text_without_spaces_is_found_by_its_words(shop):
    writing.add(str(shop.path), "lesson", claim := "发票的价格以分为单位")
    assert texts(shop, "修改发票价格") == [claim]
    assert texts(shop, "修改登录页面") == []
    assert len(shop.json("ledger", "query", "价格")["claims"]) == 1
