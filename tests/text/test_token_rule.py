"""The compiled tokeniser, against its rule stated as one regular expression."""

import random
import re
import unicodedata

import pytest

from sentikit.text.counting import count_ngrams
from sentikit.text.repair import repair
from sentikit.text.tokeniser import Tokeniser

# The rule, over just the characters that the random texts are made of.
LETTER, DIGIT, MARK = (
    "a-zéкक\u00e0-\u00f6\u0100-\u017f\u045c\u1e00-\u1eff",
    "0-9٣",
    "\u0301\u093f\u200d\U0001f3fd",
)
SYMBOL, FLAG, SPACE = "👍😀", "🇬🇧", " \t\r\n\xa0\u2028\0"
WORDY = f"[{LETTER}{DIGIT}{MARK}]"
RULE = re.compile(
    rf"""[{SPACE}] | </?br[ ]?/?>
    | (?P<emoticon>(?:[:;=][-']?[)(\]\[dp/\\|](?!/) | </?3 | \^_\^ | -_-) (?!{WORDY}))
    | (?P<word>[{LETTER}{DIGIT}]
        (?:{WORDY} | (?<![{DIGIT}])'(?=[{LETTER}]) | (?<=[{DIGIT}])[.,/](?=[{DIGIT}]))*)
    | (?P<other>(?:[{FLAG}]{{2}} | .) (?:[{MARK}] | (?<=\u200d)[{SYMBOL}])*)""",
    re.VERBOSE,
)
PIECES = [
    *"abdnptRéÉкक035٣ \t\r\n\xa0\u2028\0'’.,/:;=-()[]\\|<>^_!好き👍😀🇬🇧", *MARK,
    "n't", "<br />", "<br>", "</br>", "<br", ":-", "^_^", "-_-", "<3", "://", "x" * 60, " ", " ",
]  # fmt: skip


def by_the_rule(text):
    found = []
    for match in RULE.finditer(unicodedata.normalize("NFC", text.lower().replace("’", "'"))):
        if match["word"]:
            found += re.fullmatch("(.+?)(n't)?", match["word"]).groups()
        elif match.lastgroup:
            found.append(match[0])
    return [token[:100] for token in found if token]


def tokens_of(texts, jobs=1, **settings):
    tokens = Tokeniser(**settings).tokenise(texts, jobs)
    stream = "\n".join(tokens.words[i] or "\0\0\0end" for i in tokens.ids)
    return [[t for t in part.split("\n") if t] for part in stream.split("\0\0\0end")[:-1]]


def random_texts(seed, count=1500):
    rng = random.Random(seed)
    return ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(count)]


@pytest.mark.parametrize("chunk", [1_000_000, 200])
@pytest.mark.parametrize("seed", range(2))
def test_words_follow_the_rule_wherever_the_chunks_end(seed, chunk, in_small_pieces):
    in_small_pieces(chunk)
    texts = random_texts(seed)

    for text, found in zip(texts, tokens_of(texts, jobs=2, version=1), strict=True):
        assert found == by_the_rule(text), ascii(text)


@pytest.mark.parametrize("version", [2, 3])
def test_later_versions_are_the_same_rule_on_the_repaired_text(version):
    texts = random_texts(2)

    assert tokens_of(texts, version=version) == [by_the_rule(repair(text)) for text in texts]


def test_whitespace_tokens_are_those_of_lower_and_split():
    texts = [text.replace("\0", "") for text in random_texts(9, 500)]

    expected = [[token[:100] for token in text.lower().split()] for text in texts]
    assert tokens_of(texts, tokens="whitespace") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ISN’T can't it's", "i is n't ca n't it's"),
        ("Good.<br /><br />8.5/10!", "good . 8.5/10 !"),
        ("👍 👎 5/5 1/5 :( :-) <3", "👍 👎 5/5 1/5 :( :-) <3"),
        ("👍🏽👍🇬🇧🇫🇷", "👍🏽 👍 🇬🇧 🇫🇷"),
        ("फिल्म अच्छी है", "फिल्म अच्छी है"),
        ("clich\xe9d cliche\u0301d", "clich\xe9d clich\xe9d"),
        ("很好看ですgood", "很 好 看 で す good"),
        ("İyi", "iyi"),
        ("", ""),
    ],
)
def test_the_default_tokens_suit_sentiment_in_any_script(text, expected):
    assert tokens_of([text]) == [expected.split()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the ending isn't wonderful", "the ending is n't wonderful_NEG"),
        ("the ending isn’t wonderful", "the ending is n't wonderful_NEG"),
        ("not very good, fine", "not very_NEG good_NEG , fine"),
        ("never dull but long", "never dull_NEG but long"),
        ("i cannot laugh", "i cannot laugh_NEG"),
    ],
)
def test_negation_reaches_to_punctuation_or_but(text, expected):
    assert tokens_of([text], negation=True) == [expected.split()]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\u2028", "<br />", "\\n", " | "])
def test_negation_ends_at_a_line_break_or_a_bar_from_version_3(gap):
    texts = [f"no fuss{gap}good"]

    assert tokens_of(texts, negation=True)[0][-1] == "good"
    assert tokens_of(texts, negation=True, version=2)[0][-1] == "good_NEG"


@pytest.mark.parametrize("rule", ["words", "whitespace", "treebank", "tweet"])
def test_every_rule_ends_a_negation_with_its_line(rule):
    found = tokens_of(["no fuss\ngood"], tokens=rule, negation=True)

    assert found == [["no", "fuss_NEG", "good"]]


def test_the_ngrams_of_a_text_are_those_of_its_lines():
    def terms(texts):
        counts = count_ngrams(Tokeniser().tokenise(texts, line_breaks=True), (1, 3))
        names = counts.vocabulary.names(range(len(counts.vocabulary)))
        return dict(zip(names, counts.matrix.sum(axis=0).tolist(), strict=True))

    lines = random_texts(3, 300)

    assert terms(["no\ngood"]) == {"no": 1, "good": 1}
    assert terms(["\n".join(lines)]) == terms(lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#WorstAirlineEver", "# worst airline ever"),
        ("#NotHappy awful", "# not happy_NEG awful"),
        ("#BAFail #so_slow #Top10", "# ba fail # so slow # top 10"),
        ("#worstairlineever #NEVERAGAIN", "# worst airline ever # never again_NEG"),
        ("#airline #airlinezzz", "# airline # airlinezzz"),
        ("a.org/#TopTen iPhone it&#x27;s#SoSad", "a . org / # topten iphone it's # so sad"),
    ],
)
def test_a_hashtag_is_split_into_its_words(text, expected):
    known = "a air line ever never again gain worst airline"

    assert tokens_of([text], negation=True, hashtag_words=known) == [expected.split()]


def test_negation_never_reaches_the_next_text():
    assert tokens_of(["not", "good"], negation=True) == [["not"], ["good"]]


def test_a_stopped_negator_still_marks_and_stems_keep_the_mark():
    settings = {"negation": True, "stem": "english", "stop_words": ("Not", "the")}

    assert tokens_of(["Not the running dogs"], **settings) == [["run_NEG", "dog_NEG"]]


@pytest.mark.parametrize(
    ("kind", "name"), [("treebank", "TreebankWordTokenizer"), ("tweet", "TweetTokenizer")]
)
def test_nltks_tokenisers_give_their_own_tokens(kind, name):
    import nltk.tokenize

    text = "@ann they'll say it isn't #great :-) ok."

    assert tokens_of([text], tokens=kind) == [getattr(nltk.tokenize, name)().tokenize(text)]


def test_character_tokens_mark_the_gaps_between_words():
    assert tokens_of(["ab  c", " "], tokens="characters") == [list("␣ab␣c␣"), []]
