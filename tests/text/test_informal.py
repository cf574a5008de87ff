"""The extra steps that the built-in English model takes."""

import pytest

from sentikit.text.tokeniser import Tokeniser


def tokens(text, **settings):
    found = Tokeniser(**settings).tokenise([text])
    return " ".join(found.words[word] for word in found.ids[:-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@Bad_Air thanks https://t.co/awful www.worst.org", "thanks"),
        ("mail sad.ann@example.org. pic.example.com/a1", "mail ."),
        ("open @ 9, f@ck", "open @ 9 , f @ ck"),
        ("Soooo goooood 1000", "soo good 1000"),
        ("👍🏽👍🏿", "👍 👍"),
        ("slow but fun. yes", "slow but fun fun fun fun . yes"),
        ("Kindly reply. I kindly ask", "please reply . i please ask"),
        ("she kindly gave, and kindly waited", "she kindly gave , and kindly waited"),
        ("a debut, butter", "a debut , butter"),
    ],
)
def test_informal_tokens(text, expected):
    assert tokens(text, informal=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nothing everything was fine", "everything was fine"),
        ("None at all - we loved it", "we loved it"),
        ("Nothing to improve great job", "great job"),
        ("Nothing", "nothing"),
        ("Nothing great", "nothing great_NEG"),
        ("Nothing we tried", "nothing we_NEG tried_NEG"),
        ("No perfect days", "no perfect_NEG days_NEG"),
        ("No staff came", "no staff_NEG came_NEG"),
        ("No thanks", "no thanks_NEG"),
        ("Nothing itchy", "nothing itchy_NEG"),
        ("was not, in my view, good", "was not good_NEG"),
        ("i never, ever lie", "i never ever_NEG lie_NEG"),
        ("if not, for a fee, good", "if not , for a fee , good"),
        ("did not, so left, good", "did not , so left , good"),
    ],
)
def test_a_negation_covers_the_words_that_a_reader_would_negate(text, expected):
    assert tokens(text, informal=True, negation=True) == expected


def test_a_model_saved_with_version_2_keeps_its_steps():
    text = "No, kindly go. Slow but fun"

    assert tokens(text, informal=True, version=2) == "no , kindly go . slow but fun but fun"


def test_the_default_rule_takes_none_of_these_steps():
    assert tokens("@ann sooo 👍🏽 but no") == "@ ann sooo 👍🏽 but no"
