"""Text files as people save them."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from pathlib import Path
from typing import NamedTuple

from firstmove.basics.errors import UserError

MAX_MEGABYTES = 200
WINDOWS = "cp1252"

CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_GZIP = b"\x1f\x8b"
_CODE_FENCE = re.compile(r"\A(\s*)```\w* *(\n.*\n)```\s*\Z", re.DOTALL)


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_text(path: Path, most_megabytes: int = MAX_MEGABYTES) -> str:
    """A file's text from UTF-8, UTF-16 or Windows-1252, with plain newlines and whole accents."""
    return read_decoded(path, most_megabytes).text


def read_decoded(path: Path, most_megabytes: int = MAX_MEGABYTES) -> Decoded:
    """The same, with the encoding. The file may be gzipped."""
    most = most_megabytes * 10**6
    try:
        with path.open("rb") as file:
            raw = file.read(most + 1)
        if raw.startswith(_GZIP) and len(raw) <= most:
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(most + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path} is a damaged gzip file. Copy or download it again.") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > most:
        raise UserError(f"{path} is too large; the limit is {most_megabytes} MB of text.")
    return _decoded(raw, str(path))


def as_text(raw: bytes, source: str) -> str:
    """The same for bytes, such as those piped in."""
    return _decoded(raw, source).text


def _decoded(raw: bytes, source: str) -> Decoded:
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if wide else ["utf-8-sig", WINDOWS]:
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
            return Decoded(_CODE_FENCE.sub(r"\1\2", text), encoding)  # lines keep their numbers
    raise UserError(f"{source} is not plain text. Save it as UTF-8.")


def plain_text(text: str) -> str:
    """Lines without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)


def counted(number: int, things: str) -> str:
    """Such as 1 game, or 2,000 games."""
    one = {"plies": "ply"}.get(things, things.removesuffix("s"))
    return f"{number:,} {one if number == 1 else things}"
