"""Time sentikit beside other tools, and write docs/performance.md.

    python benchmarks/speed.py [PART]... [--one-in N]

With parts, or with only one in N of the reviews, the page is printed and not written.
"""

import argparse
import compileall
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from string import Template

from measuring import Command, Run, in_turn, job, run, sentikit

from corpora import imdb_folder, polarity_folder, scratch

HERE = Path(__file__).parent
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
NBSVM = "-m", "nbsvm", "--ngrams", "1-2"


@dataclass
class Bench:
    """The data to run on, and the rows of the page's tables."""

    one_in: int
    imdb: Path
    polarity: Path
    work: Path
    races: list[list[str]] = field(default_factory=list)
    costs: list[list[str]] = field(default_factory=list)
    profiles: dict[str, str] = field(default_factory=dict)

    def race(
        self, name: str, ours: Run, peers: dict[str, tuple[Run, float]], command: Command
    ) -> None:
        """Set `ours` against each peer's run and the ratio aimed at. Profile it if it misses."""
        own = [name, str(ours), f"{ours.processor / ours.seconds / CORES:.0%}"]
        for peer, (theirs, target) in peers.items():
            ratio = theirs.seconds / ours.seconds
            aim = verdict(f"{target:g}", ratio >= target) if target else ""
            self.races.append([*own, f"{peer}: {theirs}", f"{int(100 * ratio) / 100:.2f}", aim])
            own = [""] * len(own)
            if ratio < target and name not in self.profiles:
                self.profiles[name] = profile(command)

    def made(self, name: str, *arguments: object) -> Path:
        """Return a file that a function of jobs.py makes from IMDB. Later runs reuse it."""
        if not (file := scratch() / f"{self.one_in}-{name}").exists():
            run(job(*arguments, self.imdb / "train", self.work / name))
            (self.work / name).rename(file)
        return file


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else 'missed'}"


def profile(command: Command) -> str:
    if command[:3] == sentikit():
        command = [sys.executable, HERE / "stages.py", *command[3:], "--jobs", 1]
    else:
        command = [*command, "profile"]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return done.stdout.strip()


def start_up(bench: Bench) -> None:
    """This comes first, since it also fills the cache of compiled loops."""
    command = sentikit("evaluate", bench.polarity)
    os.environ["NUMBA_CACHE_DIR"] = str(bench.work / "compiled")
    first, second = run(command), run(command)
    extra = f"Adds {first.seconds - second.seconds:.1f} s"
    bench.costs.append(["The first `evaluate`, which compiles its loops", extra, ""])
    one = sentikit("predict", "-t", "not bad at all")
    blob = "from textblob import TextBlob; print(TextBlob('not bad at all').sentiment)"
    ours, theirs, helping = in_turn(one, [sys.executable, "-c", blob], sentikit("--help"))
    bench.race("`predict -t TEXT`", ours, {"TextBlob": (theirs, 0)}, one)
    bench.costs.append(["`sentikit --help`", f"{helping.seconds:.2f} s", ""])


def polarity(bench: Bench) -> None:
    command = sentikit("evaluate", bench.polarity)
    report = [*command, "--report", bench.work / "report"]
    ours, reported, theirs = in_turn(command, report, job("four_pipelines", bench.polarity))
    peers = {"scikit-learn's pipelines, `n_jobs=-1`": (theirs, 13)}
    bench.race("`evaluate` on polarity: four models, ten folds", ours, peers, command)
    bench.costs.append(
        ["`--report`, on polarity", f"Adds {reported.seconds - ours.seconds:.1f} s", ""]
    )


def imdb(bench: Bench) -> None:
    command = sentikit("evaluate", bench.imdb, *NBSVM, "--json")
    run(sentikit("evaluate", "sample", *NBSVM))  # It compiles.
    peers = (job(name, bench.imdb) for name in ("fasttext_train", "linear_svc", "vowpal_wabbit"))
    ours, fasttext, svc, wabbit = in_turn(command, *peers)
    theirs = {
        "fastText with bigrams": (fasttext, 3),
        "Tf-idf with `LinearSVC`": (svc, 7),
        "Vowpal Wabbit with bigrams": (wabbit, 1),
    }
    bench.race("`evaluate aclImdb -m nbsvm --ngrams 1-2`", ours, theirs, command)


def vectoriser(bench: Bench) -> None:
    for longest, name, target in ((1, "1-grams", 8), (2, "1-2-grams", 0)):
        commands = [
            job("vectorise", side, bench.imdb / "train", longest) for side in ("ours", "theirs")
        ]
        ours, theirs = in_turn(*commands)
        peers = {"`CountVectorizer`": (theirs, target)}
        bench.race(f"`Vectoriser` on IMDB's training set, {name}", ours, peers, commands[0])
        if target:
            aim = verdict(f"`CountVectorizer`'s {theirs.added:.0f} MB", ours.added <= theirs.added)
            bench.costs.append(
                ["`Vectoriser`'s memory, on 1-grams", f"Adds {ours.added:.0f} MB", aim]
            )


def predict(bench: Bench) -> None:
    test, files = bench.imdb / "test", [bench.work / name for name in ("nbsvm", "auto", "fasttext")]
    run(sentikit("train", "sample", "-o", files[1]))  # These two compile.
    run(sentikit("predict", bench.polarity, "-m", files[1]))
    run(sentikit("train", bench.imdb, *NBSVM, "-o", files[0]))
    training = run(sentikit("train", bench.imdb, "-o", files[1]))
    bench.costs.append(["`train` on IMDB, with `auto`", str(training), ""])
    run(job("fasttext_train", bench.imdb, files[2]))
    commands = [sentikit("predict", test), *(sentikit("predict", test, "-m", f) for f in files[:2])]
    *ours, theirs = in_turn(*commands, job("fasttext_predict", files[2], test))
    names = "the built-in model", "NBSVM on 1-2-grams", "`auto`'s blend"
    for name, own, command, target in zip(names, ours, commands, (1.5, 1.5, 1), strict=True):
        bench.race(
            f"`predict` on IMDB's test set: {name}", own, {"fastText": (theirs, target)}, command
        )


def sizes(bench: Bench) -> None:
    rows = bench.made("reviews.xlsx", "write_workbook")
    labelled = run(sentikit("predict", rows, "-o", bench.work / "labelled.xlsx"))
    name = f"`predict -o` on a workbook of {100_000 // bench.one_in:,} reviews"
    bench.costs.append([name, str(labelled), verdict("700 MB", labelled.megabytes <= 700)])
    model = bench.work / "classes"
    run(sentikit("train", bench.made("classes.csv", "write_classes", bench.one_in), "-o", model))
    size = model.stat().st_size / 1e6
    name = f"A model of {4000 // bench.one_in:,} short texts in {200 // bench.one_in} classes"
    bench.costs.append([name, f"{size:.1f} MB", verdict("25 MB", size <= 25)])


def scaling(bench: Bench) -> None:
    files = [bench.made(f"reviews-{times}.csv", "write_reviews", times) for times in (1, 10)]
    for name, *options in (["evaluate", "--folds", 3], ["predict"], ["cluster", "--clusters", 2]):
        run(sentikit(name, "sample", *options))  # It compiles.
        usual, large = (run(sentikit(name, file, *options)) for file in files)
        slower, larger = large.seconds / usual.seconds, large.megabytes / usual.megabytes
        shown = " ".join(map(str, [name, *options]))
        bench.costs.append([
            f"`{shown}` on {250_000 // bench.one_in:,} reviews, against a tenth of them",
            f"{large}: {slower:.1f} times the time, and {larger:.1f} times the memory",
            verdict("10 times", slower <= 10),
        ])  # fmt: skip


def sampled(folder: Path, one_in: int, work: Path) -> Path:
    """Copy one in every few of the reviews in `folder`."""
    if one_in == 1:
        return folder
    for label in (*folder.glob("**/neg"), *folder.glob("**/pos")):
        (copy := work / label.relative_to(folder.parent)).mkdir(parents=True)
        for file in sorted(label.iterdir())[::one_in]:
            shutil.copy(file, copy)
    return work / folder.name


def page(bench: Bench) -> str:
    def table(rows: list[list[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text() if about.exists() else "")
    return Template((HERE / "performance.template.md").read_text("utf-8")).substitute(
        machine=f"{CORES} {named[1] if named else platform.machine()} cores",
        software=f"Python {platform.python_version()}, numba {version('numba')} and "
        f"scikit-learn {version('scikit-learn')}",
        races=table(bench.races),
        costs=table(bench.costs),
        profiles=table(list(map(list, bench.profiles.items())) or [["None", ""]]),
    )


def main() -> None:
    every = start_up, polarity, imdb, vectoriser, predict, sizes, scaling
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--one-in", type=int, default=1, metavar="N")
    given = parser.parse_args()
    compileall.compile_dir(Path(find_spec("sentikit").origin).parent, quiet=1)  # As pip does.
    with tempfile.TemporaryDirectory(dir=scratch()) as work:
        folders = (sampled(f(), given.one_in, Path(work)) for f in (imdb_folder, polarity_folder))
        bench = Bench(given.one_in, *folders, Path(work))
        for name in given.parts or parts:
            start, done = time.perf_counter(), (len(bench.races), len(bench.costs))
            parts[name](bench)
            rows = map(" | ".join, bench.races[done[0] :] + bench.costs[done[1] :])
            took = f"{name} took {time.perf_counter() - start:.0f} s"
            print(took, *rows, sep="\n  ", file=sys.stderr, flush=True)
    if given.parts or given.one_in > 1:
        print(page(bench))
    else:
        (HERE.parent / "docs" / "performance.md").write_text(page(bench), "utf-8")


if __name__ == "__main__":
    main()
