"""Tokens built as their providers describe them, and so independently of our own shapes."""

import base64
import json
import re
import string
from pathlib import Path

import pytest

from forge_hooks.core.secrets import detect, providers
from tests.secret_samples import chars

FIGURES = Path(__file__).parents[3] / "docs/figures/secrets.md"


def hexadecimal(count):
    return chars(count, alphabet="0123456789abcdef")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def grafana_key(name):
    return encoded(json.dumps({"k": chars(32), "n": name, "id": 1}, separators=(",", ":")))


def rules_in(text):
    return [hit.rule for hit in detect.find(text.encode())]


# The rule, each prefix, and what follows it.
DOCUMENTED = [
    ("age-secret-key", "AGE-SECRET-KEY-1 AGE-SECRET-KEY-PQ-1", chars(58).upper()),
    ("artifactory-api-key", "AKCp8", chars(75)),
    ("azure-ad-client-secret", "x2k7Q~ x2k8Q~", chars(33)),
    ("azure-function-key", chars(44) + "AzFu", chars(5) + "w=="),
    ("buildkite-token", "bkua_ bkpt_ bkpat_ bkps_", chars(54)),
    ("cloudflare-api-token", "cfk_ cfut_ cfat_ cfoat_", chars(40) + hexadecimal(8)),
    ("discord-webhook-url", f"/api/webhooks/{chars(18, 0, string.digits)}/", hexadecimal(100)),
    ("gitlab-feed-token", "glft- glwt-", chars(20)),
    ("grafana-api-key", grafana_key("ci")[:8], grafana_key("ci")[8:]),
    ("honeycomb-key", "hcaik_ hcaic_", chars(58).lower()),
    ("langsmith-api-key", "lsv2_pt_ lsv2_sk_", f"{chars(36)}_{chars(10)}"),
    ("netlify-access-token", "nfp_ nfc_ nfo_ nfu_ nfb_", chars(36)),
    ("npm-access-token", "npm_ npms_", chars(48)),
    ("ory-token", "ory_pat_ ory_apikey_ ory_wak_ ory_st_", chars(32)),
    ("posthog-secret-token", "phs_ pha_ phr_", chars(44)),
    ("sentry-user-token", "sntryu_ sntrya_ sntryi_ sntrym_", hexadecimal(64)),
    ("shopify-access-token", "shpat_ shpca_ shppa_ shptka_", hexadecimal(32)),
    ("sourcegraph-access-token", "sgd_ sgs_ slk_", hexadecimal(64)),
    ("square-access-token", "sq0csp-", chars(44)),
    ("supabase-key", "sbp_ sbp_oauth_", hexadecimal(40)),
    ("vault-batch-token", "hvb.", chars(24)),
    ("wandb-api-key", "wb_at_", f"{chars(20)}.{chars(43)}"),
    ("webhook-signing-secret", "whsec_ whsk_", encoded(chars(32))),
]


@pytest.mark.parametrize(("rule", "prefixes", "body"), DOCUMENTED, ids=[r[0] for r in DOCUMENTED])
def test_a_documented_token_is_found_and_a_shortened_one_is_not(rule, prefixes, body):
    for prefix in prefixes.split():
        assert rules_in(f"use {prefix}{body} here") == [rule], prefix
        assert not rules_in(f"use {prefix}{body[:6]} here"), prefix


@pytest.mark.parametrize(
    "text",
    [
        f"phc_{chars(44)}",
        f"whpk_{encoded(chars(32))}",
        f"sqb_{hexadecimal(40)}",
        "hvb.create_transaction_from_statement",
        "lsv2_pt_paste_the_personal_access_token_here",
    ],
    ids=lambda text: text[:4],
)
def test_public_keys_and_words_with_a_like_prefix_pass(text):
    assert not rules_in(f"use {text} here")


def test_the_table_of_sources_names_real_rules_and_is_counted_rightly():
    section = FIGURES.read_text(encoding="utf-8").partition("## Provider formats")[2]
    checked = re.findall(r"`([\w-]+)`", section)
    rules = {shape.rule.rstrip("?") for shape in providers.shapes()}
    assert set(checked) <= rules
    assert f"Of {len(rules)} rules, {len(set(checked))} were checked" in section
