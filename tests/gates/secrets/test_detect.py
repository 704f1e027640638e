import base64
import itertools
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core.secrets import detect, holds_secret, mask, providers
from tests.scratch import fake_token
from tests.secret_samples import armor, chars, jwt, key_lines, token_of

VALUE, HEX = chars(32), chars(40, alphabet="0123456789abcdef")


def found(text):
    content = text.encode()
    return [(hit.rule, content[hit.start : hit.end].decode()) for hit in detect.find(content)]


def test_every_provider_shape_is_found_and_its_placeholder_is_not():
    for shape, seed in itertools.product(providers.shapes(), range(3)):
        token = token_of(shape, seed)
        assert found(f"use {token} here") == [(shape.rule.rstrip("?"), token)], shape.template
        blank = token.replace(
            max(shape.pattern.match(token.encode()).groups(), key=len).decode(), "x" * 40
        )
        assert not found(f"use {blank} here"), shape.template
    assert len({shape.rule for shape in providers.shapes()}) >= 80


@pytest.mark.parametrize("form", ["a\\n@", "u%3D@", "${T:-@}", "\ufeff@", "@.", "/a/@/b", "é@é"])
def test_a_token_is_found_whatever_surrounds_it(form):
    assert found(form.replace("@", fake_token())) == [("gitlab-pat", fake_token())]


@pytest.mark.parametrize(
    "form",
    [
        'API_KEY = "@"', "partnerSecret: '@',", '"db_password": "@"', "export ACME_TOKEN=@",
        'x = "smtp_pass = \\"@\\"\\n"', 'const SIGNING_KEY: &\'static str = "@";',
        'secret := []byte("@")', "define('AUTH_KEY', '@');", ":api_key => '@'",
        "<password>@</password>", '<add key="ApiKey" value="@" />', "ENV APP_SECRET @",
        "- name: DB_PASSWORD\n  value: @", 'variable "token" {\n  type = string\n  default = "@"',
        'os.getenv("MISTRAL_KEY", "@")', 'env["SECRET_KEY_BASE"] = "@"', "env.PAT_TOKEN ?? '@'",
        'token: Final[str] = (\n    "@"\n)', "tool --password @ run", 'db.setPassword("@")',
        "Authorization: Bearer @", "**API key**: `@`", "client_secret: |\n  @",
        "Server=db;Password=@;", "https://h.invalid/?api_key=@&a=b", "machine h login u password @",
    ],
)  # fmt: skip
def test_a_generated_value_with_a_telling_name(form):
    assert found(form.replace("@", VALUE)) == [("generic-api-key", VALUE)]
    for placeholder in ("your-value-goes-here-1", "${VALUE_FROM_ELSEWHERE}", "a1" * 16):
        assert not found(form.replace("@", placeholder))


def test_an_unquoted_password_with_signs_in_a_dotenv_file():
    password = f"{chars(5)}(&{chars(7)}=)"
    assert found(f"A=1\r\nDB_PASSWORD={password}\r\n") == [("generic-api-key", password)]


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token", "self.token_type = token_type", "def f(token: TokenType): ...",
        "max_tokens = DEFAULT_MAX", 'password="test"', 'password_label = "Enter password"',
        "exports.toJwk2Key = koaJwk2KeyFn9xq", armor(["MIIE" + key_lines()[0], key_lines()[1]]),
        "private_key: Ed25519PrivateKey", "token = next_token_1029384756", "fixed token: refresh",
        "password = kdf.x509_v3.pw", "secret = b64_x9q7z2k4w8j1v5n3(data)", "pwd: 's3cur1tyb0x'",
        "NAME ( 'passwordMax8bit' 'pwdMax8bit' )", 'password: "MyPa$$wyrd9x"',
        f'cache_key = "{HEX}"', f'password_hash = "{HEX}"', f'next_page_token = "{VALUE}"',
        f'PUBLIC_KEY = "{VALUE}"', f'secret_id = "{VALUE}"', f'"key": "{VALUE}"',
        f'token = "0x{HEX}"', f"uses: a/create-token@{HEX}", f'author = "{VALUE}"',
        f'password = "$2b$12${VALUE}"', f'"integrity": "sha512-{VALUE}"',
        f'STRIPE_KEY="pk_{VALUE}"',
        "postgres://user:password@localhost/db", "postgres://app:${DB_PASSWORD}@db.invalid/app",
        f"https://{HEX}@errors.invalid/42", "Authorization: Basic dXNlcjpvcGVuIHNlc2FtZQ==",
        armor([]), armor(["MIIE...", "..."]), armor(key_lines(), "CERTIFICATE"),
        armor(["A" * 64] * 9),
        armor(key_lines(), "PUBLIC KEY"), jwt(sub="1234567890", name="A Person"), jwt(a="b"),
        jwt(sub="service-account", exp=1_500_000_000),
    ],
    ids=lambda text: text[:24],
)  # fmt: skip
def test_look_alikes_are_not_refused(text):
    assert not holds_secret(text)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        *(("private-key", armor(key_lines(), between=gap))
          for gap in ("\n", "\r\n", "\\n", '\\\\n",\n "', '" +\n "', "\n# ", " ", "")),
        ("private-key", armor(["Proc-Type: 4,ENCRYPTED", f"DEK-Info: A,{HEX}", "", *key_lines()])),
        ("private-key", armor(["", *key_lines()], "PGP PRIVATE KEY BLOCK")),
        ("private-key", armor(key_lines(size=48), "PRIVATE KEY")),
        ("private-key", "\n".join(["Private-Lines: 2", *key_lines(size=90), "Private-MAC: 0"])),
        ("private-key", "data: " + base64.b64encode(armor(key_lines()).encode()).decode()),
        ("jwt", jwt(sub="service-account", exp=4_102_444_800)),
        ("url-password", f"redis://:{chars(14)}@cache.invalid"),
        ("url-password", f"amqp://app:{chars(6)}%40{chars(7)}@queue.invalid"),
        ("url-password", f"https://{HEX}@git.invalid/a.git"),
        ("url-password", "mysql://app:{}@db.acme.invalid".format("Winter2031")),
        ("azure-sas-token", f"https://a.invalid/c?sp=r&sig={chars(43)}%3D"),
        ("curl-auth-user", f"curl -s -u deploy:{VALUE} https://a.invalid"),
    ],
    ids=lambda text: text[:16],
)  # fmt: skip
def test_other_kinds(rule, text):
    assert [name for name, _ in found(text)] == [rule]
    assert holds_secret(text)


@pytest.mark.parametrize("shift", [-40, -10, 0, 1])
def test_a_secret_across_two_windows_is_found_once(shift):
    assert len(found(" " * (detect.WINDOW + shift) + f'password = "{VALUE}" ' + "x " * 9000)) == 1


def test_overlapping_hits_are_named_by_the_surest_and_masked_whole():
    value = f"{chars(9)}:{fake_token()}:{chars(14)}"
    assert found(f'secret = "{value}"') == [("gitlab-pat", value)]


def test_mask_hides_a_line_of_a_key_and_keeps_hashes_and_paths():
    assert mask(f'    "{key_lines()[3]}\\n"') == '    "[secret]\\n"'
    kept = (
        f"host/Acme/Repo/commit/{HEX} in src/main/java/org/acme/billing/InvoiceService.java \udcff"
    )
    assert mask(kept) == kept


@pytest.mark.parametrize("name", ["@", "keys/@/a.csv", "old_@.txt", "a/v1.2-@", "@.@"])
def test_mask_hides_a_token_in_a_path(name):
    for token in ("AKIA" + chars(16).upper(), "ghp_" + chars(36)):
        assert mask(name.replace("@", token)) == name.replace("@", "[secret]")


@given(st.text(), st.text(string.printable))
def test_mask_hides_a_token_in_any_text(before, after):
    assert fake_token()[6:] not in mask(f"{before} {fake_token()} {after}")
