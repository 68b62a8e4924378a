"""Reading and writing users' files, and how the command ends when the machine lets it down."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.files import MIB, read_bytes, read_text, replacing, write_atomically

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")


@settings(derandomize=True, max_examples=40)
@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_text_reads_the_same_however_windows_saved_it(tmp_path_factory, lines, encoding, ending):
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(ending.join(lines).encode(encoding))
    assert read_text(path) == "\n".join(lines)


def test_an_old_code_page_is_refused(tmp_path):
    (tmp_path / "old").write_bytes("Zoë has 3 pears".encode("cp1252"))
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        read_text(tmp_path / "old")


def test_a_file_may_reach_its_limit_but_not_pass_it(tmp_path):
    (tmp_path / "full").write_bytes(bytes(MIB))
    assert len(read_bytes(tmp_path / "full", MIB)) == MIB
    with pytest.raises(InputError, match="too large"):
        read_bytes(tmp_path / "full", MIB - 1)


@on_linux
def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="the limit is 2 MiB"):
        read_bytes(Path("/dev/zero"), 2 * MIB)


@on_linux
def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "marks.csv"
    path.touch(0o600)
    write_atomically(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "key.txt"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), [file.name for file in tmp_path.iterdir()]) == ("old", ["key.txt"])


@on_linux
def test_a_full_disk_behind_stdout_is_reported():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "mwpgen", "standards"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"mwpgen: Cannot finish writing: No space left on device.\n")


@on_linux
def test_being_told_to_stop_while_writing_leaves_nothing_behind(tmp_path):
    code = f"""
import os, pathlib, sys, mwpgen.cli.standards, mwpgen.files
def run(args):
    with mwpgen.files.replacing(pathlib.Path({str(tmp_path / "out")!r})):
        os.kill(os.getpid(), {signal.SIGTERM.value})
mwpgen.cli.standards.run = run
sys.exit(mwpgen.cli.main())"""
    done = subprocess.run([sys.executable, "-c", code, "standards"], capture_output=True)
    assert (done.returncode, done.stderr, [file.name for file in tmp_path.iterdir()]) == (
        130,
        b"mwpgen: interrupted\n",
        [],
    )


def test_running_out_of_memory_is_reported(monkeypatch, capsys):
    monkeypatch.setattr("mwpgen.cli.standards.run", lambda args: bytes(2**60))
    assert main(["standards"]) == 2
    assert "not enough memory" in capsys.readouterr().err


def test_a_killed_command_s_half_file_is_cleared_once_it_is_old(tmp_path):
    for name in (".mwpgen-old.part", ".mwpgen-new.part", ".other.part"):
        (tmp_path / name).touch()
        if "new" not in name:
            os.utime(tmp_path / name, (0, 0))
    write_atomically(tmp_path / "sheet.txt", "text")
    assert {file.name for file in tmp_path.iterdir()} == {".mwpgen-new.part", ".other.part", "sheet.txt"}
