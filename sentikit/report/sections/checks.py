"""The checks: warnings in the main part, and all of them in the appendix."""

from collections import Counter

from sentikit.report.blocks import Blocks, Bullets, Table, Text, table
from sentikit.report.subject import Subject

_WORDS = {"pass": "passed", "warn": "warned", "skip": "skipped"}


def section(subject: Subject) -> Blocks:
    checks = subject.results.checks
    counts: Counter[str] = Counter(check.status for check in checks)
    tally = ", ".join(f"{counts[status]} {word}" for status, word in _WORDS.items())
    yield Text(f"Of {len(checks)} checks, {tally}. The appendix lists them all.")
    if warnings := [Text(c.message, f"{c.name}:") for c in checks if c.status == "warn"]:
        yield Bullets(warnings)


def in_full(subject: Subject) -> Blocks:
    rows = [[check.name, _WORDS[check.status], check.message] for check in subject.results.checks]
    yield Table("checks", "What each check found.", table(["Check", "Status", "Finding"], rows, 3))
