"""Recognise non-answers, such as "N/A" and "No comment", and join a review's cells without them."""

import re
from collections.abc import Sequence
from itertools import filterfalse

# "No complaints" and "nothing special" are opinions, so they are not here.
_REMARK = "comments?|answers?|response|reply|opinions?|feedback|suggestions?|remarks?|review|ideas?"
_NOTHING = rf"""
    n\W?a | n/c | nan | null | nil+ | nada | nope | nah | idk | unsure | unknown | undefined
  | blank | empty | skip(ped)? | deleted | removed | ditto | tb[acd] | 0 | x+
  | no(\ ((further|other|more|additional|particular|specific|written)\ )?({_REMARK}|text))?
  | (none|nothing)(\ (else|more|further|much))?(\ to\ (add|say|report|mention|comment(\ on)?))?
  | (not|non)\W?(applicable|available|provided|given|specified|answered|stated|sure|really)
  | no\ (negative|positive|title|subject)(\ ({_REMARK}))?
  | there\ are\ no\ comments\ available\ for\ this\ review
  | does\ not\ apply | (see|as|same\ as)\ (above|before|previous(\ ({_REMARK}))?)
  | (i\ )?(do\ not|don\W?t)\ (know|have\ any(\ ({_REMARK}))?)
  | (i\ )?(cannot|can\W?t)\ think\ of\ any(thing)?
  | (i\W?d\ |i\ )?(prefer\ not\ to|rather\ not)\ say
"""
_PADDING = r"""
    really | at\ all | at\ (this|the)\ (time|moment|point|stage) | at\ present | (right|for)\ now
  | so\ far | yet | in\ particular | thanks | thank\ you | sorry | given | provided | left
  | (that\ )?(comes|springs)\ to\ mind | (that\ )?i\ can\ think\ of
"""
_MARK = r"[\s.,;!?/\\_*#~'\"…–—-]"  # Not those of a face, such as ":(".
_PHRASE = rf"(i\ have\ )?[(\[<]?({_NOTHING})({_MARK}+({_PADDING})){{0,3}}[)\]>]?"
_NO_ANSWER = re.compile(
    rf"{_MARK}*+({_PHRASE}({_MARK}+{_PHRASE})?{_MARK}*)?", re.IGNORECASE | re.VERBOSE
)
_NO_SIDE = re.compile(
    r"(no|none|nothing)( to)? (negative|positive|con|pro|dislike|like)s?( points?)?\W*",
    re.IGNORECASE,
)
_LONGEST_NO_ANSWER = 70  # Characters.


def is_no_answer(text: str) -> bool:
    """Whether the whole of `text` is a non-answer.

    >>> [is_no_answer(text) for text in ("N/A", "Nothing to add, thanks", "Nothing, it was great")]
    [True, True, False]
    """
    return len(text) <= _LONGEST_NO_ANSWER and _NO_ANSWER.fullmatch(text) is not None


def is_placeholder(cell: str) -> bool:
    """Whether one of a review's several cells, such as its pros or its cons, counts as empty.

    >>> [is_placeholder(cell) for cell in ("No Negative", "no cons!", "No complaints")]
    [True, True, False]
    """
    return is_no_answer(cell) or _NO_SIDE.fullmatch(cell) is not None


def with_title(cells: Sequence[str]) -> str:
    """Join a title and the cells after it. A title that only repeats their start counts once.

    >>> with_title(["Slow to pay and…", "Slow to pay and rude"]), with_title(["", "N/A"])
    ('Slow to pay and rude', 'N/A')
    """
    title = "".join(cells[0].rstrip(".… ").casefold().split())
    start = "".join(cells[1][: 2 * len(cells[0])].casefold().split())
    said = filterfalse(is_placeholder, cells[1:] if start.startswith(title) else cells)
    # A non-answer stays if there is nothing else, so that the row is not called blank.
    return "\n".join(said) or max(filter(is_no_answer, cells), key=len, default="")
