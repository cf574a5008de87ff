"""Turn reviews whose opinions are marked by aspect into short labelled texts."""

import re
from ast import literal_eval
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from xml.etree import ElementTree

from model_build.archives import files, lines
from model_build.corpus_readers import BY_NAME, NEG, NEUTRAL, POS, Example

_SENTENCE_END = re.compile(r"(?<=[.!?।]) (?=[A-Z\u0904-\u0939])")  # In English or Hindi.
_CLAUSE_END = re.compile(r" (?=(?:but|however|although|though|except)\b)| [,;] ")
_LOOSE = re.compile(r" (?=[.,!?;:)](?: |$))| (?=' ?[a-z]{1,2}\b)|(?<= ') (?=[a-z]{1,2}\b)")


@dataclass(frozen=True)
class Opinion:
    start: int  # Its first character in the review.
    words: str
    target: str  # What it is about, or "".
    label: int


Review = tuple[str, list[Opinion]]


def roast(pattern: str = "aspects/roast/*/train.txt") -> Iterator[Review]:
    for line in lines(pattern):
        text, marks = line.rsplit("####", 1)
        opinions = [
            Opinion(text.find(words), words, "" if target == "NULL" else target, BY_NAME[polarity])
            for target, _, polarity, words in literal_eval(marks)
            if words in text and polarity in BY_NAME
        ]
        yield text, opinions


def dmaste() -> Iterator[Review]:
    for line in lines("aspects/dmaste/*/*.txt"):
        text, marks = line.split("####")[:2]
        words, opinions = text.split(" "), []
        for target, span, polarity in literal_eval(marks):
            about, said = (" ".join(words[at[0] : at[-1] + 1]) for at in (target, span))
            start = sum(len(word) + 1 for word in words[: span[0]])
            opinions.append(Opinion(start, said, about, ("NEG", "NEU", "POS").index(polarity)))
        yield text, opinions


def sentences(reviews: Iterator[Review]) -> Iterator[Example]:
    """Label a sentence as its opinions are, or neutral if it has none. Cut a mixed one up."""
    for text, opinions in reviews:
        for start, end in _spans(_SENTENCE_END, text, 0, len(text)):
            labels = _labels_within(opinions, start, end)
            if len(labels) > 1:
                for first, last in _spans(_CLAUSE_END, text, start, end):
                    if len(own := _labels_within(opinions, first, last)) == 1:
                        yield _closed_up(text[first:last]), own.pop()
            elif labels != {NEUTRAL}:  # Most opinions marked neutral are mild complaints.
                yield _closed_up(text[start:end]), labels.pop() if labels else NEUTRAL


def opinion_phrases(reviews: Iterator[Review]) -> Iterator[Example]:
    """Yield each positive or negative opinion after its target, as in "battery drains fast"."""
    for _, opinions in reviews:
        for opinion in opinions:
            target = "" if opinion.target in opinion.words else opinion.target
            if opinion.label != NEUTRAL:
                yield _closed_up(f"{target} {opinion.words}"), opinion.label


def mams() -> Iterator[Example]:
    """Keep the sentences that have praise or blame, but not both."""
    for path in files("aspects/mams/train.xml"):
        for sentence in ElementTree.parse(path).iter("sentence"):
            labels = {BY_NAME[mark.get("polarity")] for mark in sentence.iter("aspectCategory")}
            if len(polar := labels & {NEG, POS}) == 1:
                yield sentence.findtext("text"), polar.pop()


def _spans(boundary: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    return pairwise([start, *(match.end() for match in boundary.finditer(text, start, end)), end])


def _labels_within(opinions: list[Opinion], start: int, end: int) -> set[int]:
    return {opinion.label for opinion in opinions if start <= opinion.start < end}


def _closed_up(text: str) -> str:
    """Remove the spaces that the corpora put before punctuation, and inside "it ' s"."""
    return _LOOSE.sub("", text).strip(" ,;")
