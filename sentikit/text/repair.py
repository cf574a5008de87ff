r"""Undo what exports and keyboards do to text. Version 2 of the token rule begins with this.

    a written escape        \n  \t  \"  \u2019          the character that it stands for
    an HTML entity          &#39;  &lt;  &amp;quot;     the same
    UTF-8 read as Windows   isnâ€™t  cafÃ©              the same
    another apostrophe      isn´t  isn`t  isn‘t         '
    a detached n't          isn 't  isn ' t  isn''t     isn't

A quick test guards each repair, so that ordinary text costs little.
"""

import re
from html import unescape
from html.entities import html5

_ESCAPE = re.compile(r"""\\\\?([nrt"']|u[0-9a-fA-F]{4}(?:\\u[dD][c-fC-F][0-9a-fA-F]{2})?)""")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[A-Za-z]")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,31};)")

# Each byte that can continue a UTF-8 character, as Latin-1 and Windows-1252 show it.
_BYTE_OF = {
    shown: byte
    for byte in range(0x80, 0xC0)
    for shown in chr(byte) + bytes([byte]).decode("cp1252", "ignore")
}
_NEXT = f"[{''.join(_BYTE_OF)}]"
# Only Western letters, punctuation and emoji: other first bytes occur in sound text, as in CAFÉ”.
_MOJIBAKE = re.compile(f"[ÂÃ]{_NEXT}|â{_NEXT}{{2}}|ï[¸»¿]{_NEXT}|ð[Ÿ\x9f]{_NEXT}{{2}}")
_APOSTROPHES = "’‘‛´ʼʹ′＇\x91\x92"  # The last two are Windows quotes, read as Latin-1.

# It starts at the apostrophe, which is far quicker to search for than a word.
_MAYBE_DETACHED = re.compile(r"'(?:[ ']|(?<= '))[tT]\b")
_DETACHED = re.compile(
    r"\b((?:ai|are|ca|could|did|do|does|had|has|have|is|must|need|should|was|were|wo|would)n)"
    r" ?''? ?t\b",
    re.IGNORECASE,
)


def repair(text: str, line_break: str = "\n") -> str:
    """Return `text` as its writer meant it. A line break written as an escape becomes `line_break`.

    >>> repair("It isn&#39;t bad, it isn´t dear and it doesn 't leak")
    "It isn't bad, it isn't dear and it doesn't leak"
    """
    if "\\" in text:
        text = _ESCAPE.sub(lambda match: _unescaped(match[1], line_break), text)
    if "&" in text:
        text = _ENTITY.sub(_entity_character, text)
    if not text.isascii():
        if "â" in text or "Ã" in text or "Â" in text or "ð" in text or "ï" in text:
            text = _MOJIBAKE.sub(_decoded, text)
        for apostrophe in _APOSTROPHES:
            text = text.replace(apostrophe, "'")
    if "`" in text:
        text = text.replace("`", "'")
    if "'" in text and _MAYBE_DETACHED.search(text):
        text = _DETACHED.sub(r"\1't", text)
    return text


def without_colour_codes(text: str) -> str:
    """Remove the codes that colour a terminal's text, which would stick to the next word."""
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def _unescaped(escape: str, line_break: str) -> str:
    if escape[0] == "u":  # JSON writes an emoji as two UTF-16 halves.
        return bytes.fromhex(escape[1:].replace("\\u", "")).decode("utf-16-be", "replace")
    return {"n": line_break, "r": line_break, "t": " "}.get(escape, escape)


def _entity_character(match: re.Match[str]) -> str:
    name = match[1]  # `unescape` alone would find the entity &not in "this&nothing;".
    return unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def _decoded(match: re.Match[str]) -> str:
    return bytes(_BYTE_OF.get(shown, ord(shown)) for shown in match[0]).decode()
