"""Extra steps for tweets and short reviews, which the built-in English model takes."""

import re

# An address starts only at the start of a word, which keeps the search linear in the text's length.
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.)\S*"
    r"|(?<![\w.+-])[\w.+-]+(?:@[\w-]+\.[\w.-]*\w|\.com/\S*)"  # ann@example.org  pic.example.com/1
    r"|(?<!\w)@\w+"
)
_CONTRAST = re.compile(r"but\b(?<!\wbut)[^.!?]*")
_STRETCHED = re.compile(r"([a-z])\1\1+")
_SKIN_TONE = re.compile("(?<=.)[\U0001f3fb-\U0001f3ff]")


def informal_text(text: str) -> str:
    """Drop addresses and handles. Repeat what follows "but", since it usually holds the verdict.

    >>> informal_text("@ann slow but fun. see https://example.org/awful").split()
    ['slow', 'but', 'fun', 'but', 'fun.', 'see']
    """
    text = without_addresses(text)
    return _CONTRAST.sub(_twice, text) if "but" in text else text


def without_addresses(text: str) -> str:
    """Replace each web address, email address and handle by a space."""
    if "@" in text or ("/" in text and ("://" in text or ".com/" in text)) or "www." in text:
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


def _twice(match: re.Match[str]) -> str:
    return f"{match[0]} {match[0]}"
