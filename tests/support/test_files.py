"""Files are replaced whole, keep their permissions, and leave nothing behind."""

import os
import stat
import subprocess
import sys

import pytest

from sentikit._support.files import replacing
from sentikit._support.protection import protecting_inputs
from sentikit.errors import InputError


def write(path, text):
    with replacing(path) as temporary:
        temporary.write_text(text)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_replacing_a_file_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "out.csv").touch()
    path.chmod(mode)
    write(path, "new")

    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_a_new_file_gets_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    write(tmp_path / "new", "")

    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_the_next_writer_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    code = (
        "import os, pathlib; from sentikit._support.files import replacing\n"
        "with replacing(pathlib.Path('killed.csv')): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    (tmp_path / ".sentikit-notes.part").touch()
    assert len(list(tmp_path.iterdir())) == 2

    with replacing(tmp_path / "slow.csv") as unfinished:
        unfinished.write_text("slow")
        write(tmp_path / "quick.csv", "quick")

    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == {".sentikit-notes.part": "", "quick.csv": "quick", "slow.csv": "slow"}


def test_a_file_that_is_read_during_the_writing_is_not_replaced(tmp_path):
    (path := tmp_path / "a.txt").write_text("mine")

    with (
        pytest.raises(InputError, match="would replace an input"),
        protecting_inputs(),
        replacing(path) as temporary,
    ):
        temporary.write_text(path.read_text().upper())

    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_a_program_may_replace_a_file_that_it_has_read(tmp_path):
    (path := tmp_path / "a.txt").write_text("mine")
    write(path, path.read_text().upper())

    assert path.read_text() == "MINE"
