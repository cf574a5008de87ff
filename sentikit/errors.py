"""Mistakes the user can fix. Anything else is our bug and keeps its traceback."""

import re
from collections.abc import Iterable

# In characters. However large the input, a message stays readable.
_LONGEST_MESSAGE = 600
_LONGEST_LIST = 400
_LONGEST_NAME = 100

# An option's value is quoted, holds a digit, = or :, or is a placeholder or a known name.
_NAMES = "english|multilingual|stratified|round-robin|characters|tfidf|mae|dmy|mdy|ymd|local|none"
_NAMES += "|counts|labels|published|shuffled|presence|macro-f1"
_VALUE = rf"""(?:'[^']*'|"[^"]*"|[^\s]*[0-9=:]\S*?(?=[.,;]?(?:\s|$))|(?:[A-Z]{{2,}}|{_NAMES})\b)"""
_OPTION = re.compile(
    r"""(?<!\w)'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|"""
    rf"(?<![^\s(])(?P<flag>--[a-z]+(?:-[a-z]+)*|-[mot])(?![\w-]|\.\w)"
    rf"(?: {_VALUE}(?: (?P=flag) {_VALUE})*)?"
)
_PLURAL_IN_PYTHON = ("--feature-column", "--ignore-column", "--topic", "--ignore-topic", "--term")
_LONG_FLAGS = {"-m": "--model", "-o": "--output"}
_REWORDED = {"-t": "a list", "--report": "write_report", "--scheduler": "`client`"}


class InputError(ValueError):
    """Says what is wrong and where, then what to do about it."""

    def __init__(self, problem: str, fix: str) -> None:
        self.problem = abridged(problem)
        self.fix = abridged(fix)
        super().__init__(self.problem, self.fix)  # Both in args, so it survives a worker process.

    def __str__(self) -> str:
        """Word it for Python. The CLI prints `problem` and `fix`, which name its options."""
        return _OPTION.sub(_as_keyword, f"{self.problem}\n{self.fix}")


def keyword_of(flag: str) -> str:
    """Return the keyword that stands for an option in Python.

    >>> keyword_of("--min-df"), keyword_of("--topic")
    ('min_df', 'topics')
    """
    return flag.lstrip("-").replace("-", "_") + ("s" if flag in _PLURAL_IN_PYTHON else "")


def _as_keyword(match: re.Match[str]) -> str:
    """Reword an option, with any values, as an argument. Quoted text is left alone.

    >>> _OPTION.sub(_as_keyword, "Use --folds 3, --relabel 1=a --relabel 2= or --lines on '-m'.")
    "Use folds=3, relabel=['1=a', '2='] or `lines` on '-m'."
    """
    if not (flag := match["flag"]):
        return match[0]
    if flag in _REWORDED:
        return _REWORDED[flag]
    name = keyword_of(_LONG_FLAGS.get(flag, flag))
    if name.startswith("no_"):
        return f"{name[3:]}=False"
    values = [value.strip().strip("'\"") for value in match[0].split(flag)[1:]]
    key, _, value = values[0].partition("=")
    if not values[0]:
        return f"`{name}`"
    if name == "relabel":
        return f"{name}={values}"
    if value and name in ("precision", "topics", "tune", "vary"):
        return f"{name}={{{key!r}: {value if name == 'precision' else value.split(',')}}}"
    return f"{name}={values[0] if re.fullmatch('[0-9.]+', values[0]) else repr(values[0])}"


def abridged(text: str, length: int = _LONGEST_MESSAGE) -> str:
    """Cut out the middle of a text that is longer than `length`.

    >>> abridged("abcdefghij", 5)
    'ab…ij'
    """
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def quoted(value: object) -> str:
    """Quote a value for a message, abridged if it is long."""
    return abridged(repr(value), _LONGEST_NAME)


def some(names: Iterable[object], most: int = 12) -> str:
    """List the first few `names` for a message.

    >>> some("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    listed = list(names)
    shown = [quoted(name) for name in listed[:most]]
    while len(", ".join(shown)) > _LONGEST_LIST:
        shown.pop()
    left_out = len(listed) - len(shown)
    return ", ".join(shown) + (f" and {left_out:,} more" if left_out else "")


def suggest(typed: object, choices: Iterable[object]) -> str:
    """Return the fix for a name that is not among `choices`.

    >>> suggest("cubic", ["poly2", None])
    "Choose from 'poly2', or leave it out."
    """
    from difflib import get_close_matches

    known = list(choices)
    values = [choice for choice in known if choice is not None]
    names, start = [str(value) for value in values], str(typed)[:_LONGEST_MESSAGE]
    similar = get_close_matches(start, names, n=1)
    similar = similar or [name for name in names if typed and name.startswith(start)]
    if similar:
        return f"Did you mean {similar[0]!r}?"
    ending = ", or leave it out." if len(values) < len(known) else "."
    return f"Choose from {some(values, 20)}{ending}"


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    """Refuse a `value` of the setting `name` that is not among `choices`."""
    known = list(choices)
    if value not in known:
        raise InputError(f"{name} cannot be {quoted(value)}.", fix=suggest(value, known))
