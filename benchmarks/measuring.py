"""Run a command in its own process, and measure it. This needs a POSIX system."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

Command = list[object]

ROUNDS = 3
ENOUGH_SECONDS = 12  # A command that has taken this long in all is not run again.


@dataclass(frozen=True)
class Run:
    seconds: float
    processor: float  # Seconds, summed over the threads.
    megabytes: float  # The process's peak.
    added: float | None = None  # What the timed part added to that peak.
    accuracy: float | None = None

    def __str__(self) -> str:
        added = "" if self.added is None else f", of which it adds {self.added:,.0f}"
        accuracy = "" if self.accuracy is None else f", {self.accuracy:.1%} right"
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB{added}{accuracy}"


def sentikit(*arguments: object) -> Command:
    return [sys.executable, "-m", "sentikit", *arguments]


def job(*arguments: object) -> Command:
    """A function of jobs.py."""
    return [sys.executable, Path(__file__).with_name("jobs.py"), *arguments]


def run(command: Command) -> Run:
    """Time the whole process, unless it prints JSON that times a part of itself."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        out.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        printed = out.read()
    measured = Run(seconds, usage.ru_utime + usage.ru_stime, megabytes(usage.ru_maxrss))
    said = json.loads(printed) if printed.startswith(b"{") else {}
    said = {"accuracy": said["models"][0]["accuracy"]} if "models" in said else said
    return replace(measured, **said)


def megabytes(peak: int) -> float:
    """Convert `ru_maxrss`, which is in bytes on macOS and in kilobytes elsewhere."""
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_turn(*commands: Command) -> list[Run]:
    """Run the commands in turn, for a few rounds. Return each one's median run."""
    for folder in {part for command in commands for part in command if isinstance(part, Path)}:
        for file in folder.rglob("*.txt"):  # Or whichever ran first would wait for the disk.
            file.read_bytes()
    runs: list[list[Run]] = [[] for _ in commands]
    spent = [0.0] * len(commands)
    for _ in range(ROUNDS):
        for place, command in enumerate(commands):
            if spent[place] < ENOUGH_SECONDS or len(runs[place]) == 2:  # Two have no median.
                start = time.perf_counter()
                runs[place].append(run(command))
                spent[place] += time.perf_counter() - start
    return [sorted(own, key=lambda each: each.seconds)[len(own) // 2] for own in runs]
