"""Steps for tweets and short reviews. Only the built-in model takes more than hashtags."""

import re
from functools import lru_cache
from math import inf, log

# It starts at the #, which is quick to search for. That of an address or of &#39; is passed over.
_HASHTAG = re.compile(r"#(?<![/&]#)(\w{3,60})\b")
_BETWEEN_WORDS = re.compile(r"_+|(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")

# An address starts only at the start of a word, which keeps the search linear in the text's length.
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.)\S*"
    r"|(?<![\w.+-])[\w.+-]+(?:@[\w-]+\.[\w.-]*\w|\.com/\S*)"  # ann@example.org  pic.example.com/1
    r"|(?<!\w)@\w+"
)
_MAYBE_SITE = re.compile(r"\.(?:com/|(?<=www\.))")  # One quick search, from each full stop.
_STRETCHED = re.compile(r"([a-z])\1\1+")
_SKIN_TONE = re.compile("(?<=.)[\U0001f3fb-\U0001f3ff]")

_BUT_IN_VERSION_2 = re.compile(r"but\b(?<!\wbut)[^.!?]*")
_BUT = re.compile(r"but\b(?<!\wbut)([^.!?\n]*)")
_COPIES = 3  # Further copies of what follows "but". By 1 + ln tf, it then counts 2.4 times.

# Asked what could be better, people write "nothing", and often no comma before their verdict.
_OPENING_NO = re.compile(
    r"""\s* (?: nothing | none | nope | nil | not\ much | not\ a\ thing
              | no(?=\ *[,.!]|\ (?:it|every\w+|all|i|we)\b)
              | (?:i\ )?(?:can'?t|cannot)\ think\ of\ any(?:thing)? )
    (?: \ (?: really | much | else | at\ all | whatsoever | honestly | in\ particular | so\ far
            | to\ (?:improve|change|add|dislike|report|fault) | (?:comes|springs)\ to\ mind
            | (?:that\ )?i\ can\ think\ of ) )*
    (?: \ *[-–—,.;:!]+\ + | \ +(?=  # What comes next cannot continue "nothing ...".
        (?:(?:just|absolutely|really|very|so|totally|overall|as|because)\ )?
        (?: every(?:thing|one|body) | all | it'?s? | the | this | my | our | your | keep | thanks?
          | staff | service | food | rooms? | hotel | team | app | product | delivery | had\ an?
          | loved? | enjoyed | happy | pleased | satisfied
          | perfect | excellent | fantastic | brilliant | lovely | superb | awesome
          | (?:great|good|amazing|wonderful|nice|friendly|helpful)
            \ (?:job|work|service|staff|team|stay|experience|place|hotel|food|app|product|value)
          | (?:i|we|you|they)(?:'m|'re|\ (?:am|are|was|were|guys|all|had\ an?|love|loved|enjoyed
              | really | think | thought ))
        )\b ) )
    (?=\w)""",
    re.VERBOSE,
)
# The commas of "was not, in my view, good" would end the negation.
_IN_COMMAS = (
    r",[ ](?:(?:by|in|at|on|to|for|as|after|with|despite|given|all|if|i)[ ][^,.!?\n]{1,40}"
    r"|however|ever|though|\w+ly),"
)
_ASIDE = re.compile(
    rf"""( (?:n't|\ (?<!\bif\ )(?<!\bor\ )not|\ never)
          (?:\ (?:\w+ly\ )?(?:say|think|believe|feel|call\ \w+))? )
    {_IN_COMMAS} | (never),(?=\ ever\b)""",
    re.VERBOSE,
)
# These two start with fixed characters, so they are far quicker to search for.
_MAYBE_CALLED = re.compile(r"call \w+,")
_MAYBE_ASIDE = re.compile(
    r",(?:(?<=(?:n't|not|say),)|(?<=feel,)|(?<=(?:never|think),)|(?<=believe,))"
    rf"(?= ever\b|{_IN_COMMAS.removeprefix(',')})"
)
# In a request, "kindly" only means "please".
_KINDLY = re.compile(r"(^|[^\w\s]|\n|\b(?:please|pls|i|we|you|so|and))( *)kindly\b(?! \w+ed\b)")


def informal_text(text: str, version: int) -> str:
    """Drop addresses and handles, set the bounds of negations, and stress what follows "but".

    >>> informal_text("@ann it wasn't, to be fair, slow https://example.org/awful", 3).split()
    ['it', "wasn't", 'slow']
    """
    text = without_addresses(text)
    if version < 3:
        return _BUT_IN_VERSION_2.sub(r"\g<0> \g<0>", text)
    if opening := _OPENING_NO.match(text):
        text = text[opening.end() :]
    if _MAYBE_ASIDE.search(text) or _MAYBE_CALLED.search(text):
        text = _ASIDE.sub(r"\1\2", text)
    if "kindly" in text:
        text = _KINDLY.sub(r"\1\2please", text)
    return _BUT.sub(_stressed, text)


def without_addresses(text: str) -> str:
    """Replace each web address, email address and handle by a space."""
    if "@" in text or (":" in text and "://" in text) or _MAYBE_SITE.search(text):
        return _ADDRESS.sub(" ", text)
    return text


def informal_word(word: str) -> str:
    """Cut a stretched letter down to two, and drop an emoji's skin tone.

    >>> informal_word("gooood"), informal_word("👍🏽")
    ('good', '👍')
    """
    if not word.isascii():
        return _SKIN_TONE.sub("", word)
    return _STRETCHED.sub(r"\1\1", word) if _STRETCHED.search(word) else word


def _stressed(match: re.Match[str]) -> str:
    """What follows "but" usually holds the verdict."""
    return match[0] + f"\n{match[1]}" * _COPIES


def split_hashtags(text: str, known_words: str = "") -> str:
    r"""Spell out each hashtag. A line break follows it, so that a negation ends with the tag.

    `known_words` are in lower case, commonest first, with spaces between them.

    >>> split_hashtags("#WorstAirlineEver"), split_hashtags("#neveragain", "a again never gain")
    ('#Worst Airline Ever\n', '#never again\n')
    """

    def spell_out(match: re.Match[str]) -> str:
        words = _BETWEEN_WORDS.split(match[1])
        if known_words:
            words = [word for run in words for word in _likeliest_words(run.lower(), known_words)]
        return f"#{' '.join(words)}\n" if len(words) > 1 else match[0]

    return _HASHTAG.sub(spell_out, text)


@lru_cache(maxsize=4096)
def _likeliest_words(letters: str, known_words: str) -> tuple[str, ...]:
    """Return the known words of least total cost that spell `letters`, or else `letters` whole."""
    costs = _costs(known_words)
    if letters in costs:
        return (letters,)
    best: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]  # For the first 0, 1, 2 ... letters.
    for end in range(1, len(letters) + 1):
        splits = [
            (cost + costs[word], (*words, word))
            for start, (cost, words) in enumerate(best)
            if (word := letters[start:end]) in costs
        ]
        best.append(min(splits, default=(inf, ())))
    return best[-1][1] if best[-1][0] < inf else (letters,)


@lru_cache(maxsize=4)
def _costs(known_words: str) -> dict[str, float]:
    """Return each word's −log probability. By Zipf's law, that of rank r is about 0.1 / r."""
    return {word: log(10 * rank) for rank, word in enumerate(known_words.split(), 1)}
