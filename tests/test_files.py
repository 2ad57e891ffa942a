"""The one place that reads and writes users' files."""

import codecs
import errno

import pytest

from gamekit import FileFormatError, LimitError
from gamekit.core import files

TEXT = '# Übung – für Montag\nname = "Café # True “x”"\n\n[table]\non = true\n'
TABLE = {"name": "Café # True “x”", "table": {"on": True}}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_and_line_end(tmp_path, encoding, newline):
    path = tmp_path / "file.toml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert files.parse_toml(files.read_text(path)) == TABLE


def test_what_word_processors_and_python_habits_bring():
    text = "a\u00a0= “x”\nb = ‘y’\nc = True\nd = [FALSE]\nTrue = 1\n"
    assert files.parse_toml(text) == {"a": "x", "b": "y", "c": True, "d": [False], "True": 1}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("game = tunnelz", "quotes"),
        ("games = 10,000", "no comma"),
        ('cubes = "C:\\Users\\me.toml"', "Write a path"),
        ("[variants.with timer]", "has spaces"),
        ("games: 5", "name = value"),
        ("seed = 2", "overwrite"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(line, advice):
    with pytest.raises(FileFormatError, match=f"Line 3.*{advice}"):
        files.parse_toml(f"seed = 1\n\n{line}\n")


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 20 + "]" * 20, "a = " + "[" * 100_000, "a." * 100_000 + "a = 1", "#" * 1_000_001],
    ids=["nested", "very nested", "dotted", "long"],
)
def test_limits(text):
    with pytest.raises(LimitError, match="limit"):
        files.parse_toml(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\0\0", "not a plain text"),
        (codecs.BOM_UTF16_LE + b"a", "not a plain text"),
        (b" " * 10**7, "limit"),
    ],
    ids=["zip", "cut", "large"],
)
def test_what_is_not_a_users_text_file(tmp_path, data, cause):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(ValueError, match=f"file: .*{cause}"):
        files.read_text(tmp_path / "file")


@pytest.mark.parametrize("name", ["missing", ".", "nul\0"])
def test_what_is_not_a_file(tmp_path, name):
    with pytest.raises(FileFormatError, match="Cannot read"):
        files.read_text(tmp_path / name)


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(FileFormatError, match="No space left"), files.replacing(path) as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, "full")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
