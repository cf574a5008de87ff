"""The extra steps that the built-in English model takes."""

import pytest

from sentikit.text.tokeniser import Tokeniser


def tokens(text, **settings):
    found = Tokeniser(**settings).tokenise([text])
    return " ".join(found.words[word] for word in found.chunks[0][:-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Bad_Air thanks https://t.co/awful www.worst.org", "thanks"),
        ("mail sad.ann@example.org. pic.example.com/a1", "mail ."),
        ("open @ 9, f@ck", "open @ 9 , f @ ck"),
        ("Soooo goooood 1000", "soo good 1000"),
        ("👍🏽👍🏿", "👍 👍"),
        ("slow but fun. yes", "slow but fun but fun . yes"),
        ("a debut, butter", "a debut , butter"),
    ],
)
def test_informal_tokens(text, expected):
    assert tokens(text, informal=True) == expected


def test_the_default_rule_takes_none_of_these_steps():
    assert tokens("@ann sooo 👍🏽 but no") == "@ ann sooo 👍🏽 but no"
