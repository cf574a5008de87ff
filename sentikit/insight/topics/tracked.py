"""Read the topics that a user asks to track."""

from collections.abc import Mapping, Sequence

from sentikit.errors import InputError, quoted

Topics = Mapping[str, str | Sequence[str]] | Sequence[str]


def read_topics(topics: Topics) -> dict[str, list[str]]:
    """Read a mapping, or items such as "NAME=WORD,WORD". A name alone is its own word."""
    if isinstance(topics, Mapping):
        given = list(topics.items())
    else:
        items = [topics] if isinstance(topics, str) else topics
        given = [(item.partition("=")[0], item.split("=", 1)[-1]) for item in items]
    tracked: dict[str, list[str]] = {}
    for name, listed in given:
        words = listed.split(",") if isinstance(listed, str) else listed
        words = [word.strip() for word in words if word.strip()]
        if not (words and name.strip()) or (":" in name and listed == name):
            raise InputError(
                f"The topic {quoted(name)} needs a name and some words, joined by =.",
                fix='Write it as in --topic "delivery=courier,parcel,next day".',
            )
        if pattern := next((word for word in words if "*" in word or "|" in word), None):
            raise InputError(
                f"The topic {quoted(name)} has {quoted(pattern)}, but only whole words match.",
                fix='List each form, as in --topic "shipping=ship,shipped,shipping".',
            )
        tracked.setdefault(name.strip(), []).extend(words)
    return tracked
