import base64
import json
import random
import textwrap

import pytest

from tests.scratch import fake_token
from tests.secret_samples import armor, chars, key_lines

TOKEN, PASSWORD = fake_token(1), "Hn4" + chars(9)
LINE = f"GITLAB_TOKEN={TOKEN}\r\n"
SECRET = "apiVersion: v1\nkind: Secret\ndata:\n  {}: {}\n"


def encode(plain):
    return base64.b64encode(plain.encode() if isinstance(plain, str) else plain).decode()


def docker_config(password):
    return json.dumps({"auths": {"registry.test": {"auth": encode(f"bob:{password}")}}})


def places(report):
    return [(f["path"], f["line"], f["severity"]) for f in report["findings"]]


ENCODED = {
    "token": ("github", encode(TOKEN + "\n")),
    "password": ("password", encode(PASSWORD)),
    "url": ("db", f'"{encode(f"postgres://app:{PASSWORD}@db.corp.test/app")}"'),
    "env-file": (".env", encode(f"PORT=1\nDB_PASSWORD={PASSWORD}\n")),
    "docker": (".dockerconfigjson", encode(docker_config(PASSWORD))),
}


@pytest.mark.parametrize("case", ENCODED)
def test_a_value_in_base64_is_judged_as_if_written_out(repo, case):
    key, value = ENCODED[case]
    repo.commit({"s.yaml": SECRET.format(key, '""')})
    repo.stage({"s.yaml": SECRET.format(key, value)})
    assert places(repo.json("secrets")) == [("s.yaml", 4, "error")]
    assert value[4:14] not in repo.forge("secrets").stdout
    repo.commit()
    assert places(repo.json("secrets", "--history")) == [("s.yaml", 4, "error")]


def test_wrapped_base64_and_a_docker_config_are_read(repo):
    wrapped = "\n    ".join(["|", *textwrap.wrap(encode(f"url: x\nt: {TOKEN}\n"), 20)])
    repo.stage({"config.json": docker_config(PASSWORD), "s.yaml": SECRET.format("a", wrapped)})
    assert places(repo.json("secrets")) == [("config.json", 1, "error"), ("s.yaml", 5, "error")]


HARMLESS = {
    "placeholder": ("password", encode("changeme-before-deploy")),
    "words": ("password", encode("replace this value")),
    "template": ("api-token", encode("${REGISTRY_API_TOKEN}")),
    "user": ("username", encode("administrator")),
    "certificate": ("tls.crt", encode(armor(key_lines(), "CERTIFICATE"))),
    "sealed": ("password", encode(b"\x02\x00" + random.Random(1).randbytes(550))),
    "docker": (".dockerconfigjson", encode(docker_config("your-password"))),
}


@pytest.mark.parametrize("case", HARMLESS)
def test_base64_that_holds_no_secret_passes(repo, case):
    assert places(repo.stage({"s.yaml": SECRET.format(*HARMLESS[case])}).json("secrets")) == []


MIXED = {
    "wide-after-plain": LINE.encode() + "PORT=1\r\n".encode("utf-16-le"),
    "secret-appended": b"PORT=1\n" + LINE.encode("utf-16-le"),
    "far-down": b"# a comment\n" * 900 + LINE.encode("utf-16"),
    "plain-after-wide": "PORT=1\r\n".encode("utf-16") + LINE.encode(),
    "unmarked": f"# пароль 上一\r\n{LINE}".encode("utf-16-le"),
    "big-endian": LINE.encode("utf-16-be"),
    "utf-32": LINE.encode("utf-32"),
    "stray-nul": b"SEPARATOR='\0'\n" + LINE.encode(),
}


@pytest.mark.parametrize("case", MIXED)
def test_text_with_nuls_is_searched(repo, case):
    repo.commit({"prod.env": b"# a comment\n"})
    assert repo.stage({"prod.env": MIXED[case]}).json("secrets")["status"] == "FAIL"
    repo.commit()
    assert repo.json("secrets", "--history")["status"] == "FAIL"


def test_a_binary_file_with_wide_strings_is_not_text(repo):
    repo.stage({"app.exe": b"MZ\x90\0\x03\0\0\0\x04\0\0\0\n" + LINE.encode("utf-16-le")})
    assert repo.json("secrets")["status"] == "PASS"
