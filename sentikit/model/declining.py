"""Which rows a model gives no label, and why."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Literal, TypeAlias, get_args

from sentikit._support.display import counted
from sentikit.data.non_answers import is_no_answer
from sentikit.model.language import is_other_language

Reason: TypeAlias = Literal["blank", "no answer", "other language", "no known terms", "unsure"]
REASONS: tuple[Reason, ...] = get_args(Reason)  # A row gets the first that applies.
MULTILINGUAL_HINT = "For languages other than English, use -m multilingual."


def screen(
    texts: Sequence[str], declines: Container[Reason], known: Container[str]
) -> list[Reason | None]:
    """Return the reason, among `declines`, that each text itself gives for having no label.

    `known` holds the words of an English model.
    """
    non_answers, languages = "no answer" in declines, "other language" in declines

    def reason(text: str) -> Reason | None:
        if not text or text.isspace():
            return "blank"
        if non_answers and is_no_answer(text):
            return "no answer"
        return "other language" if languages and is_other_language(text, known) else None

    return list(map(reason, texts))


def count_reasons(reasons: Iterable[Reason | None]) -> Counter[Reason]:
    """Count the rows that were declined for each reason."""
    return Counter(filter(None, reasons))


def declined_notes(counts: Counter[Reason]) -> list[str]:
    """Say how many rows have no label, and why."""
    if not counts:
        return []
    listed = ", ".join(f"{reason} {counts[reason]:,}" for reason in REASONS if counts[reason])
    hint = f" {MULTILINGUAL_HINT}" if counts["other language"] else ""
    return [f"Gave no label to {counted(counts.total(), 'row')}: {listed}.{hint}"]
