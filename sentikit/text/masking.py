"""Find and mask e-mail addresses, phone numbers and card numbers.

Phone numbers differ too much between countries to list their forms. So any run of seven digits or
more counts as one, unless it has the form of something else: a date, a price, a range or an id.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

__all__ = ["is_private", "mask", "mask_ids", "redact", "term_masker"]

EMAIL, NUMBER = "[e-mail]", "[number]"
FEWEST_DIGITS = 7
_NOT_DIGITS = bytes(set(range(128)) - set(b"0123456789"))

_AT = r"(?:[@＠]|%40|\ ?[(\[]at[)\]]\ ?)"
_DOT = r"(?:\ dot\ |\ ?[(\[]dot[)\]]\ ?)"
_PROVIDER = r"(?:gmail|googlemail|hotmail|outlook|yahoo|icloud|aol|gmx|proton(?:mail)?)"
_EMAIL = re.compile(
    rf"""(?<![\w+-]) \w[\w.%+'’-]{{0,63}}
    (?: {_AT} [\w-]{{1,63}} (?:(?:\.|{_DOT})[\w-]{{1,63}}){{0,5}} (?:\.|{_DOT}) [^\W\d_]{{2,}}
      | \ at\  (?!the\b) [\w-]{{1,63}} (?:{_DOT}(?:com|org|net|edu|\w\w)\b)+   # In words.
      | \ ?@\ ? {_PROVIDER}\b (?:\ ?[.,]\ ?(?:com|co|uk)\b|\.\w+)*      # jo @ gmail . com
      | \ at\  {_PROVIDER} (?:\.\w+)+
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_HINTS_OF_EMAIL = (
    "@", "＠", "%40", "(at)", "[at]", " dot ", "dot)", "dot]", "mail.", "outlook.", "yahoo.",
    "icloud.", "aol.", "gmx.", "proton.",
)  # fmt: skip

_GAP = r"(?:[^\S\n]{0,2}[-‐-―][^\S\n]{0,2}|[^\S\n]{1,2}|\.)"
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d"
_DIGITS = re.compile(
    rf"""(?=[\d+(])
    (?: (?:{_DAY}[-./]{_DAY}[-./](?:{_YEAR}|\d\d) | {_YEAR}[-./]{_DAY}[-./]{_DAY}) (?![-./]?\d)
      | \d\d?:\d\d (?::\d\d(?:\.\d+)?)? (?!\d)                          # A date, or else a time.
      | (?P<number> \(?\+?\(? (?:0\d{{1,5}}\ ?/\ ?(?=\d{{3}}))? \d+     # As in 030/1234567.
          (?: (?:{_GAP} | \){_GAP}?\(? | {_GAP}?\((?=\d+\))) (?!\d\d?[/:]\d) \d+ )* )
    )""",
    re.VERBOSE,
)
_NOT_A_PHONE = re.compile(
    rf"""{_YEAR}(?:{_GAP}{_YEAR})+                  # Years.
    | \d+00{_GAP}\d+00                              # A range of round numbers.
    | [1-9]\d{{0,2}}(?:[. ]\d{{3}})*[. ]000         # A round number, in thousands.
    | \d+\.\d+ (?:{_GAP}\d+\.\d\d?)*                # Decimals.
    | [1-9]\d?(?:{_GAP}[1-9]\d?)+                   # A list of ratings or sizes.
    | {_YEAR}[01]\d[0-3]\d | {_YEAR}-\d+            # A date with no separators; a year's serial.
    """,
    re.VERBOSE,
)
_BEFORE_AN_ID = re.compile(
    r"(?:[$£€¥₹] ?|\b(?:order|invoice|ref|ticket|id|isbn|sku|row)\W{0,3}(?:no|number)?\W{0,3})$",
    re.IGNORECASE,
)
_CODE_PREFIX = re.compile(r"(?:[^\W\d]|\w[-_/]|#)$")
_AFTER_AN_ID = re.compile(r" ?[$£€¥₹%]|,\d\d ?[$£€]|[-_]?[a-z]+\d", re.IGNORECASE)


def mask(text: str, email: str = EMAIL, number: str = NUMBER) -> str:
    """Replace each e-mail address, phone number and card number.

    >>> mask("Ring 07700 900123 or jo@example.org about the £1,250.00 paid on 12/03/2024.")
    'Ring [number] or [e-mail] about the £1,250.00 paid on 12/03/2024.'
    """
    # Most texts hold neither, which is much quicker to see without the full patterns.
    if any(map(text.lower().__contains__, _HINTS_OF_EMAIL)):
        text = _EMAIL.sub(email, text)
    if text.isascii() and len(text.encode().translate(None, _NOT_DIGITS)) < FEWEST_DIGITS:
        return text
    return "".join(_masked_pieces(text, number))


def mask_ids(ids: Iterable[str], rows: Iterable[int]) -> list[str]:
    """Mask the private ids. Each gains its row's number from 1, so that it stays unique.

    >>> mask_ids(["jo@example.org", "r2"], [0, 1])
    ['[e-mail] #1', 'r2']
    """
    pairs = zip(ids, rows, strict=True)
    return [id if (masked := mask(id)) == id else f"{masked} #{row + 1}" for id, row in pairs]


def term_masker(texts: Sequence[str]) -> Callable[[str], str]:
    """Return a function that masks the words of a term that `texts` have only in contact details.

    `mask` would miss them, since tokenising cuts a phone number or an address into pieces.

    >>> masked = term_masker(["Rude. Ring 07700 900123", "Ring me", "Write to jo@example.org"])
    >>> masked("ring 07700"), masked("jo"), masked("rude")
    ('ring [private]', '[private]', 'rude')
    """
    redacted = list(map(redact, texts))
    private = "\n".join(a for a, b in zip(texts, redacted, strict=True) if a != b).lower()
    public = "\n".join(redacted).lower() if private else ""

    def masked(word: re.Match[str]) -> str:
        return "[private]" if word[0] in private and word[0] not in public else word[0]

    return lambda term: re.sub(r"[^\W_]+", masked, term)


def redact(text: str) -> str:
    """Put a space in place of all that `mask` would replace."""
    return mask(text, " ", " ")


def is_private(text: str) -> bool:
    """Say whether `text` holds anything that `mask` replaces."""
    return mask(text) != text


def _masked_pieces(text: str, number: str) -> Iterator[str]:
    done = 0
    for match in _DIGITS.finditer(text):
        if match["number"] and _is_phone_or_card(match):
            bracketed = match[0].count("(") > match[0].count(")")  # As in "(555 0123)".
            yield text[done : match.start() + bracketed]
            yield number
            done = match.end()
    yield text[done:]


def _is_phone_or_card(match: re.Match[str]) -> bool:
    number, text = match[0].lstrip("("), match.string
    digits = [int(character) for character in number if character.isdecimal()]
    if len(digits) < FEWEST_DIGITS:
        return False
    if number.startswith("+") or _is_card(digits):
        return True
    before = text[max(0, match.start() - 24) : match.start()]
    if _NOT_A_PHONE.fullmatch(number) or _AFTER_AN_ID.match(text, match.end()):
        return False
    if _BEFORE_AN_ID.search(before):
        return False
    if number.isdecimal() and len(digits) > 16:
        return False
    if _CODE_PREFIX.search(before) or (number.isdecimal() and number == text.strip()):
        # Alone or in a code, it may be a row's id, so it must be a whole national number.
        # None starts with 000, and ten digits that start with 1 are a timestamp.
        return 10 <= len(digits) <= 13 and any(digits[:3]) and (digits[0], len(digits)) != (1, 10)
    return True


def _is_card(digits: list[int]) -> bool:
    """Apply Luhn's check (ISO/IEC 7812-1): double every second digit from the right."""
    doubled = [sum(divmod(2 * digit, 10)) for digit in digits[-2::-2]]
    has_card_form = 13 <= len(digits) <= 19 and 2 <= digits[0] <= 6
    return has_card_form and (sum(digits[::-2]) + sum(doubled)) % 10 == 0
