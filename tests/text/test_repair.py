"""Text as exports and keyboards leave it gives the tokens of the clean text."""

import html
import json
import random

import pytest

from sentikit.text.repair import repair
from sentikit.text.tokeniser import Tokeniser


def tokens(text, **settings):
    found = Tokeniser(**settings).tokenise([text])
    return [found.words[word] for word in found.ids[:-1]]


@pytest.mark.parametrize(
    "apostrophe",
    [
        *"'’´`‘ʼ′＇\x92", " '", " ’", " ' ", "' ", "''", "\\'", "\\u2019", "â€™", "â\x80\x99", "Â´",
        "&#39;", "&#039;", "&#x27;", "&apos;", "&rsquo;", "&#8217;", "&#146;", "&amp;#39;", "‚Äô",
    ],
)  # fmt: skip
def test_every_way_to_write_an_apostrophe_negates(apostrophe):
    expected = ["i", "do", "n't", "like_NEG", "it_NEG"]

    assert tokens(f"I don{apostrophe}t like it", negation=True) == expected


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("new phone &lt;3", "new phone <3"),
        ("fish &amp; chips", "fish & chips"),
        ("CAF&Eacute;&nbsp;&#128077;", "café 👍"),
        ("one&lt;br /&gt;two", "one two"),
        (r"We came on Monday.\n\nNot good", "We came on Monday. Not good"),
        (r"one\r\ntwo\tthree\\nfour", "one two three four"),
        (r"a \"bargain\"", 'a "bargain"'),
        ("IT ISN 'T", "it isn't"),
    ],
)
def test_entities_and_escapes_give_the_tokens_of_what_they_stand_for(written, meant):
    assert tokens(written) == tokens(meant)


@pytest.mark.parametrize(
    "text",
    [
        "this&nothing; R&D; AT&T &copy", "in 't Nederlands", "an 'T' shape", "“CAFÉ” «âme» Ângela",
        "NÃO, naïve, það", r"either\or :\ \user", "&#99999999999;",
    ],
)  # fmt: skip
def test_sound_text_is_left_alone(text):
    assert repair(text) == text


@pytest.mark.parametrize(
    "damage",
    [
        html.escape,
        lambda text: html.escape(html.escape(text)),
        lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
        lambda text: json.dumps(text)[1:-1],
        lambda text: text.encode().decode("latin-1"),
    ],
)
def test_what_the_standard_library_escapes_is_restored(damage):
    rng = random.Random(0)
    pieces = [*"aé ñ£…“<>\"'😡❤", "& ", "good"]
    for text in ("".join(rng.choices(pieces, k=8)) for _ in range(200)):
        assert repair(damage(text)) == text


def test_version_1_repairs_nothing():
    expected = ["isn", "´", "t", "&", "lt", ";", "3", "\\", "nnot", "is", "n't"]

    assert tokens(r"isn´t &lt;3\nnot isn’t", version=1) == expected


def test_the_exported_files_give_the_tokens_of_clean_text(shared):
    def rows(name):
        lines = (shared / "inputs" / "exports" / name).read_text("utf-8").split("\n")
        return [tokens(line, negation=True) for line in lines]

    assert all("like_NEG" in row for row in rows("apostrophes.csv")[1:10])
    entities = rows("entities.csv")
    assert [entities[row] for row in (1, 3, 6)] == [entities[row] for row in (2, 4, 7)]
    assert not {"\\", "n", "nthe"} & {word for row in rows("yelp-polarity.csv") for word in row}
