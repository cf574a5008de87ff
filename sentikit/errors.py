"""Mistakes the user can fix. Anything else is our bug and keeps its traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Says what is wrong and where, then what to do about it."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem, fix)  # Both in args, so it survives a worker process.
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.problem}\n{self.fix}"


def some(names: Iterable[object], most: int = 12) -> str:
    """List the first few `names` for a message.

    >>> some("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(map(repr, listed[:most])) + rest


def suggest(typed: object, choices: Iterable[object]) -> str:
    """Return the fix for a name that is not among `choices`."""
    known = list(choices)
    similar = get_close_matches(str(typed), [str(choice) for choice in known], n=1)
    similar = similar or [str(c) for c in known if typed and str(c).startswith(str(typed))]
    return f"Did you mean {similar[0]!r}?" if similar else f"Choose from {some(known, 20)}."


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    """Refuse a `value` of the setting `name` that is not among `choices`."""
    known = list(choices)
    if value not in known:
        raise InputError(f"{name} cannot be {value!r}.", fix=suggest(value, known))
