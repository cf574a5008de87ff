"""A report is written whole, the same each time, and over nothing but its own files."""

import hashlib
import os
import runpy
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

import sentikit
from sentikit._support.report_folder import check_folder, write_folder

REPORTS = Path(__file__).parents[2] / "reports"


@pytest.fixture(scope="module")
def baseline(sample):
    return sentikit.evaluate(sample, "majority", folds=2)


def test_the_same_command_gives_the_same_bytes_whatever_the_date_and_style(tmp_path, read):
    command = "sentikit evaluate sample -m multinomial-nb --folds 2 --report there"
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.size: 30\nsavefig.bbox: tight")
    env = os.environ | {"PYTHONHASHSEED": "1", "SOURCE_DATE_EPOCH": "0"}
    subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, env=env, check=True)
    evaluation = sentikit.evaluate("sample", "multinomial-nb", folds=2)
    evaluation.write_report(tmp_path / "here", command=command)
    here, there = (read(tmp_path / name) for name in ("here", "there"))

    assert here.files() == there.files()
    assert command in there.page


def test_writing_again_removes_our_stale_files_and_no_others(sketch, reviews, baseline):
    report = sketch(reviews)
    theirs = {"essay.md": b"mine", "figures/mine.png": b"mine too", "tables/notes.csv": b"a,b"}
    for name, content in theirs.items():
        (report.folder / name).write_bytes(content)
    theirs["my-text.md"] = report.files()["my-text.md"]
    assert "figures/thresholds.pdf" in report.files()

    assert sketch(baseline, report.folder).files() == sketch(baseline).files() | theirs


@pytest.mark.parametrize(
    "name", ["report.md", "predictions.csv", "figures/confusion.png", "tables"]
)
def test_a_file_that_we_did_not_write_is_never_replaced(sketch, baseline, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(sentikit.InputError, match=Path(name).name):
        sketch(baseline, tmp_path)

    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize("name", ["report.md", "figures/shared.png", "tables/old.csv"])
def test_a_file_that_the_user_has_edited_is_refused_and_nothing_changes(tmp_path, read, name):
    write_folder(tmp_path, version("old"))
    (tmp_path / name).write_text("old, with my discussion")
    before = read(tmp_path).files()

    with pytest.raises(sentikit.InputError, match="Rename it to keep your changes"):
        write_folder(tmp_path, version("old"))
    assert read(tmp_path).files() == before


def test_an_edited_file_that_the_new_report_lacks_is_kept(tmp_path):
    write_folder(tmp_path, version("old"))
    (tmp_path / "tables/old.csv").write_text("mine now")
    write_folder(tmp_path, version("new"))

    assert (tmp_path / "tables/old.csv").read_text() == "mine now"


def test_a_read_only_page_is_refused(tmp_path):
    write_folder(tmp_path, version("old"))
    (tmp_path / "report.html").chmod(0o444)

    with pytest.raises(sentikit.InputError, match="read-only"):
        check_folder(tmp_path)


def test_a_manifest_cannot_name_other_files_for_removal(sketch, baseline, tmp_path):
    report = sketch(baseline, tmp_path / "report")
    precious = [tmp_path / "a.png", report.folder / "essay.md"]
    for path in precious:
        path.write_text("mine")
    with (report.folder / ".sentikit-report").open("a") as manifest:
        for name in ("../a.png", "figures/../../a.png", precious[0], "essay.md"):
            print(name, hashlib.sha256(b"mine").hexdigest(), file=manifest)
    sketch(baseline, report.folder)

    assert [path.read_text() for path in precious] == ["mine", "mine"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges on Windows")
def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "report").mkdir()
    (tmp_path / "report" / "figures").symlink_to(tmp_path)

    with pytest.raises(sentikit.InputError, match="it is a link"):
        check_folder(tmp_path / "report")


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(28, "No space left"), sentikit.InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_midway_changes_nothing(sketch, reviews, baseline, monkeypatch, fault, raised):
    report, write_bytes = sketch(baseline), Path.write_bytes
    before = report.files()

    def failing(path, content):
        if content.startswith(rb"\begin{tabular}"):
            raise fault
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", failing)
    for folder in (report.folder, report.folder / "new"):
        with pytest.raises(raised):
            sketch(reviews, folder)

    assert report.files() == before
    assert not (report.folder / "new").exists()


def version(word):
    names = ("report.md", "report.html", "figures/shared.png", f"tables/{word}.csv")
    return dict.fromkeys(names, word.encode())


@pytest.mark.parametrize("fault", [KeyboardInterrupt, PermissionError])
@pytest.mark.parametrize("step", range(10))  # Five files leave and five arrive.
def test_a_failure_during_the_renames_restores_the_old_report(
    tmp_path, read, monkeypatch, fault, step
):
    write_folder(tmp_path, version("old"))
    before, replace, calls = read(tmp_path).files(), Path.replace, count()

    def failing(source, destination):
        replace(source, destination)
        if next(calls) == step:
            raise fault

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((KeyboardInterrupt, sentikit.InputError)):
        write_folder(tmp_path, version("new"))

    assert read(tmp_path).files() == before


@pytest.mark.parametrize("step", [3, 7])
def test_a_kill_during_the_renames_mixes_nothing_and_the_next_run_recovers(tmp_path, read, step):
    write_folder(tmp_path / "clean", version("next"))
    write_folder(folder := tmp_path / "killed", version("old"))
    code = f"""
import itertools, os, pathlib
from sentikit._support.report_folder import write_folder
replace, calls = pathlib.Path.replace, itertools.count()
pathlib.Path.replace = lambda *paths: os._exit(9) if next(calls) == {step} else replace(*paths)
write_folder(pathlib.Path(), {version("new")})
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=folder).returncode == 9
    visible = [content for name, content in read(folder).files().items() if name[0] != "."]
    assert len({content[:3] for content in visible}) == 1

    write_folder(folder, version("next"))
    assert read(folder).files() == read(tmp_path / "clean").files()


def test_reports_written_at_once_leave_one_whole_report(tmp_path, read):
    words = ["one", "two", "three", "four"]
    for word in words:
        write_folder(tmp_path / word, version(word))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: write_folder(tmp_path / "all", version(word)), words * 5))

    assert read(tmp_path / "all").files() in [read(tmp_path / word).files() for word in words]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_a_replaced_page_keeps_its_mode(tmp_path):
    write_folder(tmp_path, version("old"))
    (tmp_path / "report.md").chmod(0o600)
    write_folder(tmp_path, version("new"))

    assert (tmp_path / "report.md").stat().st_mode & 0o777 == 0o600


def test_checking_a_place_leaves_nothing_and_refuses_one_below_a_file(tmp_path):
    check_folder(tmp_path / "a" / "b")
    assert not list(tmp_path.iterdir())

    (tmp_path / "a").touch()
    for folder in (tmp_path / "a", tmp_path / "a" / "b"):
        with pytest.raises(sentikit.InputError, match="Cannot write"):
            check_folder(folder)


def test_checking_a_place_does_not_import_matplotlib():
    code = "import sys, sentikit._support.report_folder; print('matplotlib' in sys.modules)"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_each_example_report_was_written_by_its_command_in_the_readme():
    commands = runpy.run_path(str(REPORTS / "rebuild.py"))["commands"]()

    assert set(commands) == {page.parent.name for page in REPORTS.glob("*/report.md")}
    del commands["customers"]  # A manager's page shows no command, and its texts are our own.
    for name, words in commands.items():
        assert "--no-excerpts" in words
        assert shlex.join(words) in (REPORTS / name / "report.md").read_text(encoding="utf-8")
