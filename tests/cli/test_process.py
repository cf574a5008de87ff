"""What only a real process can show."""

import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

import pytest
from typer.testing import CliRunner

from sentikit.cli.commands import app
from sentikit.cli.running import _run

HEAVY = {"numpy", "scipy", "sklearn", "numba", "nltk", "matplotlib", "datasets", "dask", "pandas"}


@contextmanager
def started(*arguments, flags=()):
    """Start sentikit with pipes on every side. One that hangs is ended, and so fails its test."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, *flags, "-m", "sentikit", *arguments], **pipes
    ) as process:
        (watchdog := Timer(120, process.kill)).start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def imported(*arguments):
    with started(*arguments, flags=["-X", "importtime"]) as process:
        log = process.communicate()[1].decode(errors="replace")
    assert process.returncode == 0, log
    return {line.split("|")[-1].strip().partition(".")[0] for line in log.splitlines()}


def test_help_imports_nothing_heavy():
    assert imported("--help") & {*HEAVY, "typer"} == {"typer"}


def test_predict_imports_only_what_scoring_needs(model_file):
    assert imported("predict", "-m", model_file, "-t", "good") & HEAVY == {"numpy"}


DEFAULT_RUNS = """
import sys
from sentikit.cli.commands import app

data, model = sys.argv[1:]
for command in (
    ["evaluate", data], ["train", data, "-o", model], ["predict", data, "-m", model],
    ["predict", data], ["summarise", data],
):
    assert not app(command, standalone_mode=False)
print("Loaded:", *{"numba", "pandas", "scipy.stats", "sklearn"}.intersection(sys.modules))
"""


def test_default_models_on_text_need_neither_scikit_learn_pandas_nor_scipy_stats(reviews, tmp_path):
    with (data := tmp_path / "reviews.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("text", "label"), *zip(reviews.samples, reviews.labels, strict=True)]
        )

    printed = subprocess.check_output([sys.executable, "-c", DEFAULT_RUNS, data, tmp_path / "m"])

    assert printed.splitlines()[-1] == b"Loaded: numba"


def test_lines_are_answered_as_they_arrive_and_a_closed_pipe_ends_it_quietly(model_file):
    with started("predict", "-m", model_file, "--json") as process:
        for line, label in ((b"good\n", "pos"), (b"bad\n", "neg")):
            os.write(process.stdin.fileno(), line)
            assert json.loads(process.stdout.readline())["label"] == label

        process.stdout.close()
        os.write(process.stdin.fileno(), b"unheard\n")

        assert process.wait() == 0
        assert b"Error" not in process.stderr.read()


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent as a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_stops_it_and_leaves_no_partial_output(model_file, tmp_path, stop):
    with started("predict", "-m", model_file, "-o", tmp_path / "out.csv") as process:
        process.stdin.write(b"good\n" * 100_000)  # More than a pipe holds, so it has begun.
        process.stdin.flush()
        assert len(list(tmp_path.iterdir())) == 1

        process.send_signal(stop)

        assert process.wait() == 130
        assert b"Traceback" not in process.stderr.read()
    assert list(tmp_path.iterdir()) == []


def test_a_loop_that_cannot_be_cached_still_runs_and_says_what_to_do(monkeypatch):
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    code = (  # Code from no file has nowhere to be cached, like that of a read-only installation.
        "from sentikit._support import compiled, progress; progress.switch_on();"
        "print(compiled.compiled(lambda x: 2 * x)(21))"
    )

    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert done.stdout == "42\n"
    assert "set NUMBA_CACHE_DIR" in done.stderr


LOOPS = """
import sys
from sentikit._support.compiled import _dispatcher, compiled
from sentikit._support import progress

@compiled
def double(x):
    return 2 * x

@compiled
def triple(x):
    return 3 * x

def hits(loop):
    return _dispatcher(loop.__wrapped__).stats.cache_hits

progress.switch_on()
exec(sys.argv[1])
"""


@pytest.fixture
def run_loops(tmp_path, monkeypatch):
    """Run code beside two compiled loops, in a new process with the test's own cache."""
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "loops.py").write_text(LOOPS)

    def run(code):
        command = [sys.executable, tmp_path / "loops.py", code]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stdout.strip(), done.stderr

    return run


def test_compiling_is_announced_once_and_a_damaged_cache_is_rebuilt(run_loops, tmp_path):
    both = "print(double(1), triple(1), *(len(hits(loop)) for loop in (double, triple)))"
    assert run_loops("print(double(1))")[1].count("Compiling") == 1
    assert run_loops(both) == ("2 3 1 0", "")

    next(tmp_path.rglob("*double*.nbi")).write_bytes(b"")
    next(tmp_path.rglob("*triple*.nbc")).write_bytes(b"damaged")
    assert [run_loops(both)[0] for _ in range(2)] == ["2 3 0 0"] * 2
    assert run_loops(both) == ("2 3 1 1", "")


@pytest.mark.skipif(os.name != "posix", reason="A limit on file size stands in for a full disk")
def test_a_full_disk_under_the_cache_costs_only_a_note(run_loops):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    printed, said = run_loops(f"{limit}; print(double(1), triple(1))")

    assert (printed, said.count("could not be used")) == ("2 3", 1)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("argument", ["--version", "--help"])  # Buffered, and flushed at once.
def test_a_full_disk_on_standard_output_is_not_called_a_bug(argument):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "sentikit", argument]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)

    assert done.returncode == 2
    assert done.stderr.startswith("Error: Cannot write") and len(done.stderr.splitlines()) == 2


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent as a POSIX signal")
@pytest.mark.parametrize("module", ["sentikit.cli.running", "typer"])
def test_ctrl_c_during_start_up_prints_no_traceback(module):
    code = f"""
import os, signal, sys, time
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(60)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
from sentikit.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert done.returncode == 130 and "Traceback" not in done.stderr


def test_redirected_standard_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "lines.txt").write_text("good\n")
    with path.open() as lines:
        command = [sys.executable, "-m", "sentikit", "predict", "-", "-o", path]
        done = subprocess.run(command, stdin=lines, capture_output=True, text=True)

    assert (done.returncode, path.read_text()) == (2, "good\n")
    assert "would replace an input" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="Only POSIX has an ASCII locale")
def test_arguments_and_folder_names_survive_an_ascii_locale(tmp_path, monkeypatch):
    for label in ("négatif", "好"):
        (tmp_path / label).mkdir()
        (tmp_path / label / "1.txt").write_text("café", "utf-8")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)

    with started("inspect", tmp_path, "--relabel", "好=très bien", "--json") as process:
        assert json.loads(process.communicate()[0])["classes"] == {"négatif": 1, "très bien": 1}


def test_the_shell_completes_commands_options_and_models():
    def completions(typed):
        asked = {"COMP_WORDS": f"sentikit {typed}", "COMP_CWORD": str(len(typed.split()))}
        env = asked | {"_SENTIKIT_COMPLETE": "complete_bash"}
        return CliRunner().invoke(app, env=env, prog_name="sentikit").stdout.split()

    assert completions("ev") == ["evaluate"]
    assert completions("evaluate --ng") == ["--ngrams"]
    assert completions("train -m log") == ["logistic"]


def test_a_refusal_ends_the_process_with_status_2():
    with started("inspect", "no-such-file.csv") as process:
        assert process.communicate()[1].startswith(b"Error: ")
    assert process.returncode == 2


def test_a_bug_of_ours_has_status_1_and_keeps_its_traceback(capsys):
    assert _run(lambda: 1 / 0) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
