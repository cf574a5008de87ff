"""Say where a command's processor time goes: python benchmarks/stages.py evaluate DATA --jobs 1

A timer interrupts the main thread, and charges the time since the last one to the stage at work.
"""

import gc
import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import FrameType

# The innermost frame whose module starts with one of these names decides.
STAGES = {
    "sentikit.data": "reading",
    "sentikit.model.opening": "opening the model",
    "sentikit.text.tokeniser": "tokenising",
    "sentikit.text.counting": "counting",
    "sentikit.text.matching": "looking up terms",
    "sentikit.features.duplicates": "finding duplicates",
    "sentikit.features": "making each part's matrix",
    "sentikit.classifiers": "fitting and scoring",
    "sklearn.cluster": "k-means",
}
_LEAST_SHARE = 0.03


def stage_of(frame: FrameType | None) -> str:
    modules = []
    while frame is not None:
        modules.append(frame.f_globals.get("__name__", ""))
        frame = frame.f_back
    if any(module.startswith("numba") for module in modules):
        return "loading numba"
    if any("importlib._bootstrap" in module for module in modules):
        return "other imports"
    found = (stage for each in modules for name, stage in STAGES.items() if each.startswith(name))
    return next(found, "")


@contextmanager
def profiling() -> Iterator[None]:
    """Print each stage's processor time, in a line."""
    spent, clock = Counter[str](), [time.process_time()]

    def charge(_: int, frame: FrameType | None) -> None:
        spent[stage_of(frame)] += time.process_time() - clock[0]
        clock[0] = time.process_time()

    signal.signal(signal.SIGPROF, charge)
    signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    total = spent.total()
    shown = {name: t for name, t in spent.most_common() if name and t >= _LEAST_SHARE * total}
    shown["the rest"] = total - sum(shown.values())
    print(", ".join(f"{name} {seconds:.2f}" for name, seconds in shown.items()))


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # These two are as the command sets them.
    gc.set_threshold(2_000_000)
    with profiling():
        from sentikit.cli.commands import app

        app(sys.argv[1:], standalone_mode=False)
