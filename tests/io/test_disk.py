import gzip
import os
import stat
import tracemalloc

import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError, OptionError
from pycorelearn.io import disk
from pycorelearn.io.tables.spreadsheet import as_csv


@pytest.mark.parametrize("name", ["bomb.csv.gz", "bomb.rds", "bomb.arff.gz"])
def test_a_file_that_unpacks_beyond_the_limit_is_refused_in_little_memory(tmp_path, monkeypatch, name):
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 2**25)
    (tmp_path / name).write_bytes(gzip.compress(bytes(2**20)) * 4096)
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="limit of 33,554,432 bytes"):
            cl.read_table(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_a_small_file_has_a_lower_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_ALWAYS_ALLOWED", 1000)
    size = (tmp_path / "bomb.csv").write_bytes(gzip.compress(b"0" * 2**20))
    with pytest.raises(DataError, match=f"limit of {500 * size:,} bytes"):
        cl.read_table(tmp_path / "bomb.csv")


def test_a_plain_file_beyond_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 10)
    (tmp_path / "big.csv").write_text("x,y\n1,2\n3,4\n")
    with pytest.raises(DataError, match="limit of 10 bytes"):
        cl.read_table(tmp_path / "big.csv")


@pytest.mark.parametrize("read", [cl.read_table, cl.load, cl.loadRF, lambda path: cl.paramCoreIO("rf", path)])
def test_paths_that_name_no_file(tmp_path, read):
    with pytest.raises(DataError, match="There is no file") as raised:
        read(tmp_path / "absent")
    assert isinstance(raised.value, FileNotFoundError)
    with pytest.raises(DataError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(OptionError, match="by its path"):
        read(0)


def test_replacing_keeps_the_permissions_and_follows_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o600)
    link.symlink_to(real)
    with disk.replacing(link) as file:
        file.write(b"new")
        assert real.read_bytes() == b"old"
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode), link.is_symlink()) == (b"new", 0o600, True)
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as other_end:
        with disk.replacing(tmp_path / "pipe") as file:
            file.write(b"rows")
        assert other_end.read() == b"rows"


@pytest.mark.parametrize("mode", ["ab", "r+b"])
@pytest.mark.parametrize("linked", [False, True])
def test_an_open_descriptor_keeps_what_it_has(tmp_path, mode, linked):
    (tmp_path / "log").touch()
    with (tmp_path / "log").open(mode, buffering=0) as log:
        (tmp_path / "link").symlink_to(path := f"/dev/fd/{log.fileno()}")
        log.write(b"before ")
        with disk.replacing(tmp_path / "link" if linked else path) as file:
            file.write(b"cows")
            file.seek(0)
            file.write(b"r")
        log.write(b" after")
    assert (tmp_path / "log").read_bytes() == b"before rows after"


def test_a_failure_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent.model\.pcl"), disk.replacing(tmp_path / "absent/model.pcl"):
        pass


def test_text_cannot_become_a_formula():
    labels = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "a;=1", "01", "-1"]
    text = as_csv(pd.DataFrame({"=name": pd.Categorical(labels), "x": -1.5}))
    assert text.split("\n")[:-1] == [
        '"\'=name","x"',
        *(f'"\'{label}",-1.5' for label in labels[:6]),
        *(f'"{label}",-1.5' for label in labels[6:]),
    ]
