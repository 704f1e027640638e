import json
import sys
from urllib.parse import quote

import pytest

from tests.scratch import fake_token
from tests.secret_samples import chars

VALUE = "Hn4" + chars(19)
ODD = f"{chars(5)}'\\ é/@{chars(4)}"
MASK = "import sys; from forge_hooks.core.secrets import mask; print(mask(sys.argv[1]), end='')"


def masked(repo, text, **environment):
    """In a process of its own, since the environment is read once."""
    done = repo.run(sys.executable, "-c", MASK, text, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


def stored(repo):
    files = (path for path in (repo.path / ".forge").rglob("*") if path.is_file())
    return "".join(path.read_bytes().decode(errors="replace") for path in files)


@pytest.mark.parametrize(
    ("name", "value", "shown", "expected"),
    [
        ("DB_PASSWORD", VALUE, f"'{VALUE}' != ''", "'[secret]' != ''"),
        ("PGPASSWORD", "swordfish", "got swordfish.", "got [secret]."),
        ("API_KEY", VALUE, f"'{VALUE[:5]}...{VALUE[-6:]}'", "'[secret]...[secret]'"),
        ("API_KEY", VALUE, f"{VALUE[:4]}[14 chars]{VALUE[-4:]}", "[secret][14 chars][secret]"),
        ("API_KEY", VALUE, f"- {VALUE[6:18]}", "- [secret]"),
        ("MYSQL_PWD", ODD, repr(ODD), '"[secret]"'),
        ("MYSQL_PWD", ODD, json.dumps(ODD), '"[secret]"'),
        ("MYSQL_PWD", ODD, quote(ODD, safe=""), "[secret]"),
        ("DATABASE_URL", "postgres://app:tr%40in-set@db/x", "as tr@in-set", "as [secret]"),
        ("CONNECTION", "Server=db;Password=hunter22;Port=1", "db hunter22", "db [secret]"),
    ],
    ids=range(10),
)
def test_a_secret_variable_is_masked_as_runners_print_it(repo, name, value, shown, expected):
    assert masked(repo, shown, **{name: value}) == expected


def test_harmless_variables_are_left_alone(repo):
    environment = {
        "TOKENIZERS_PARALLELISM": "false", "SSH_AUTH_SOCK": "/tmp/ssh-Xk3Qz9/agent.41",
        "PWD": str(repo.path), "AUTH_BACKEND": "keycloak", "TOKEN_TTL": "604800",
        "POSTGRES_PASSWORD": "postgres", "PASSWORD_FILE": "secrets/db.txt", "BUILD_ID": VALUE,
    }  # fmt: skip
    text = " , ".join([*environment.values(), "in development"])
    assert masked(repo, text, API_TOKEN="my-development-token", **environment) == text


def test_a_value_that_a_test_loads_from_an_env_file_is_masked(shop):
    shop.write({
        ".git/info/exclude": ".env\n",
        ".env": f'\ufeffexport DB_PASSWORD="{VALUE}" # ours\r\n'.encode(),
        "tests/test_login.py": """
            def test_login():
                assert open(".env", encoding="utf-8").read().split('"')[1] == ""
        """,
    })  # fmt: skip
    output = shop.forge("verify").stdout
    assert "assert '[secret]' == ''" in output
    assert VALUE not in output + stored(shop)


@pytest.mark.parametrize("command", ["precommit", "symbols"])
def test_a_value_that_the_gate_finds_is_masked_in_another_gates_finding(repo, command):
    repo.stage({"a.py": f'DB_PASSWORD = "{VALUE}"\n', "b.py": f'connect("{VALUE}")\n'})
    output = repo.forge(command).stdout
    assert 'connect("[secret]")' in output
    assert VALUE not in output


def test_the_atlas_stores_no_secret(repo):
    token = fake_token()
    repo.commit({
        "a.py": f'"""{token}"""\ndef f(a: Literal["{token}"]):\n    """Use {VALUE}."""\n',
        "a.test.js": f'import "https://x.test/a?t={token}";\ntest("with {token}", () => {{}});\n',
        "b.go": f'package b\n\n// Key is {token}\nconst Key = "{token}"\n',
    })  # fmt: skip
    repo.forge("atlas", "build", env={"DB_PASSWORD": VALUE})
    assert "Use [secret]." in stored(repo)
    assert token[6:].lower() not in stored(repo).lower()
    assert VALUE not in stored(repo)
