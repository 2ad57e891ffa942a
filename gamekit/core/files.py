"""Reading files as people save them, and writing files so that nothing is lost. No file ever runs code."""

import codecs
import os
import re
import tomllib
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gamekit.core.errors import FileFormatError, GamekitError, LimitError, quoted
from gamekit.core.settings import checked_int, checked_name, name_key, typed_float

MAX_BYTES = 1_000_000
MAX_NESTING = 12

FilePath = str | os.PathLike[str]

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

# One piece of TOML at a time, so that `_mended` never touches what stands in a comment or a proper string.
# No text is searched twice: a string that is never closed runs to the end, and a curly one stops at the next quote.
_PIECES = r"""
    (?P<comment> \#.* )
  | (?P<string> \"\"\"(?:[^\\]|\\[\s\S]?)*?(?:\"{3,5}|\Z) | \'\'\'[\s\S]*?(?:'{3,5}|\Z)
              | "(?:[^"\\\n]|\\.?)*+"? | '[^'\n]*+'? )
  | [“”„](?P<double>[^“”„"\n]*+)[”“"] | [‘’‚](?P<single>[^‘’‚\n]*+)[’‘]
  | (?P<truth> (?<![\w-]) (?i:true|false) (?![\w-]) (?![ \t]*+[=.]) )
  | (?P<space> [^\S\n\t ] | [\u200b\ufeff] )
"""
_PIECE = re.compile(_PIECES, re.VERBOSE)
# A proper string may hold a curly quote, so one is taken to close a straight one only if the file is not valid else.
_MIXED_PIECE = re.compile(
    r"""(?: "(?P<mixed_double>[^“”„"\n]*+)[”“] | ['‘’‚](?P<mixed_single>[^'‘’‚\n]*+)['’‘] )
        (?=[ \t]*+(?:[]}=.,\#\n]|\Z)) |"""
    + _PIECES,
    re.VERBOSE,
)


def shipped(folder: str) -> Path:
    """Our `data` or `notebooks` folder: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "shipped" / folder if (package / "shipped").is_dir() else package.parent / folder


def locate(source: FilePath, pattern: str, what: str) -> Path:
    """The file that a user means. A bare name that is no file here is one of ours, among `pattern` in data/."""
    if not isinstance(source, str) or not re.fullmatch(r"[\w -]{1,100}", source) or Path(source).is_file():
        return Path(os.path.expanduser(source))  # noqa: PTH111  # Path.expanduser raises for an unknown user
    ours = {file.stem: file for file in sorted(shipped("data").glob(pattern))}
    with naming(f"There is no file {source}"):
        return ours[checked_name(source, ours, f"shipped {what}")]


def decode(data: bytes) -> str:
    """The text in `data`, whichever of UTF-8, UTF-16, UTF-32 and Windows-1252 it is in."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text
    raise FileFormatError("This is not a plain text file. Save it as text, in UTF-8.")


def read_text(path: FilePath, *, limit: int = MAX_BYTES) -> str:
    """The text of a user's file."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:  # the last two: a NUL in the name, and ~ of no user
        raise FileFormatError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    with naming(path):
        if len(data) > limit:
            raise LimitError(f"The file is larger than the limit of {limit:,} bytes.")
        return decode(data)


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put `place`, such as a file's name or 'Turn 3', in front of any of our errors raised inside."""
    try:
        yield
    except GamekitError as error:
        vars(error).setdefault("reason", str(error))  # the message without its places
        error.args = (f"{place}: {error}",)
        raise


def _with_plain_line_ends(text: str) -> str:
    if len(text) > MAX_BYTES:
        raise LimitError(f"The text is longer than the limit of {MAX_BYTES:,} characters.")
    return re.sub(r"\r\r\n|\r\n?", "\n", text).rstrip("\x1a")


def lines(text: str) -> list[tuple[int, str]]:
    """The lines that say something, each with its number, without # comments and invisible marks."""
    every = re.sub("[\u200b\ufeff]", "", _with_plain_line_ends(text)).split("\n")
    said = (line.partition("#")[0].strip() for line in every)
    return [(number, line) for number, line in enumerate(said, start=1) if line]


def check_format(table: Mapping[str, Any], newest: int, what: str) -> None:
    """Refuse a file from a later gamekit by its `format`, before anything else in it is called a mistake."""
    version = next((value for key, value in table.items() if name_key(str(key)) == "format"), newest)
    if checked_int(version, "format", 1, 10**6) > newest:
        raise FileFormatError(f"This {what} is in format {version}, from a newer gamekit. Upgrade to open it.")


def parse_toml(text: str) -> dict[str, Any]:
    """TOML, forgiving any line ending, curly quotes, odd spaces, and `True` for `true`."""
    typed = _with_plain_line_ends(text)
    try:
        table = _parsed(_PIECE.sub(_mended, typed), typed)
    except FileFormatError:
        table = _parsed(_MIXED_PIECE.sub(_mended, typed), typed)
    level: list[Any] = [table]
    for _ in range(MAX_NESTING + 1):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise _too_deep()
    return table


def _parsed(text: str, typed: str) -> dict[str, Any]:
    if any(part.count(".") > 10 * MAX_NESTING for part in re.split("[\n,=]", _bare(text))):
        raise _too_deep()  # such a key is slow to parse, so refuse it first
    try:
        return tomllib.loads(text, parse_float=typed_float)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise FileFormatError(_explained(str(error), text, typed)) from None


def _too_deep() -> LimitError:
    return LimitError(f"Tables and lists are nested deeper than the limit of {MAX_NESTING}.")


def _mended(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "double" | "mixed_double" as kind:
            return f'"{piece[kind]}"'
        case "single" | "mixed_single" as kind:
            return f"'{piece[kind]}'"
        case "truth":
            return piece[0].lower()
        case "space":
            return " " if piece[0].isspace() else ""
    return piece[0]


def _bare(text: str) -> str:
    """TOML without its comments, and with its strings emptied."""
    return _PIECE.sub(lambda piece: {"comment": "", "string": '""'}.get(str(piece.lastgroup), piece[0]), text)


def _explained(problem: str, text: str, typed: str) -> str:
    """The parser's complaint about `text`, with the line as it was typed and the likely cause."""
    at = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", problem)
    if at is None:
        return f"This is not valid TOML: {problem[:200]}"
    lines = text.rstrip("\n").split("\n")
    number = min(int(at[1] or len(lines)), len(lines))
    line, shown = (
        _PIECE.sub(lambda piece: "" if piece["comment"] else piece[0], version.strip()[:200]).strip()
        for version in (lines[number - 1], typed.split("\n")[number - 1])
    )
    bare = _bare(line)
    odd_name = r"^\[[^\]]*[^A-Za-z0-9_.\s\[\]\"-]|[^\x00-\x7f][\w -]*=|^[\w. -]*[^\x00-\x7f].*="
    hints = (
        (r"^```", line, "Delete the lines that begin with ```. They only frame the text on a web page."),
        (r"=\s*\"[^\"]*\\", line, "Write a path with / or in 'single quotes'."),
        (odd_name, bare, 'Put a name that has accents or signs in "quotes", like [variants."größer"].'),
        (r"=\s*-?\d+[, .']\d", line, "Write numbers like 10000 or 0.5, with no comma or space."),
        (r"^[^\"']*(\"[^\"]*\"[^\"']*)*(\"[^\"]*|'[^']*)$", line, "A quotation mark is missing."),
        (r"=\s*[^\W\d]", bare, 'Put text in "quotes". A switch is true or false.'),
        (r"^\[[^\"']*\w \w|^[\w-]+ \w.*=", bare, 'Put a name that has spaces in "quotes".'),
        (r"^[^=\[]*$", bare, "A setting is written name = value, and a comment starts with #."),
    )
    hint = next((f" {advice}" for pattern, where, advice in hints if re.search(pattern, where)), "")
    return f"Line {number}, {quoted(shown)}: {problem[: at.start()][:200]}.{hint}"


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a temporary path to write. It becomes `path` in one step, so a failure never leaves half a file."""
    target = Path(path).expanduser()
    draft = target.parent / f".{uuid.uuid4().hex}.draft"
    try:
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise FileFormatError(f"Cannot write {path}: {cause}.") from error


def write_text(path: FilePath, text: str, *, overwrite: bool = False) -> None:
    """Write UTF-8 text in one step. A file that holds something else is kept, unless `overwrite` is set."""
    data = text.encode()
    with replacing(path) as draft:
        target = Path(path).expanduser()
        if not overwrite and target.exists() and target.read_bytes() != data:
            raise FileFormatError(f"{path} already exists. Choose another name, or pass overwrite=True.")
        draft.write_bytes(data)
