"""Run a command in its own process, and measure it. Peak memory needs a POSIX system."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

Command = list[object]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    accuracy: float | None = None

    def __str__(self) -> str:
        accuracy = "" if self.accuracy is None else f", {self.accuracy:.2%}"
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB{accuracy}"


def sentikit(*arguments: object) -> Command:
    return [Path(sys.executable).with_name("sentikit"), *arguments]


def job(*arguments: object) -> Command:
    """A function of jobs.py."""
    return [sys.executable, Path(__file__).with_name("jobs.py"), *arguments]


def run(command: Command) -> Run:
    """Time the whole process, unless it prints JSON that times a part of itself."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        measured = Run(time.perf_counter() - start, usage.ru_maxrss / 1024)
        process.returncode = status
        out.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        printed = out.read()
    said = json.loads(printed) if printed.startswith(b"{") else {}
    said = said["models"][0] if "models" in said else said
    return replace(measured, **{key: said[key] for key in ("seconds", "accuracy") if key in said})


def in_turn(commands: dict[str, Command], rounds: int) -> dict[str, Run]:
    """Run the commands in turn, after warming the first; keep each one's median run."""
    run(next(iter(commands.values())))
    runs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: replace(runs[0][name], seconds=median(each[name].seconds for each in runs))
        for name in commands
    }
