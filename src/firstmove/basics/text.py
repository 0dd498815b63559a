"""Text files as people save them."""

import codecs
import unicodedata
from pathlib import Path

from firstmove.basics.errors import UserError


def read_text(path: Path) -> str:
    """A file's text from UTF-8, UTF-16 or Windows-1252, with plain newlines and whole accents."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    return as_text(raw, str(path))


def as_text(raw: bytes, source: str) -> str:
    """The same for bytes, such as those piped in."""
    text = _decode(raw)
    if text is None or "\0" in text:
        raise UserError(f"{source} is not plain text. Save it as UTF-8.")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str | None:
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if wide else ["utf-8-sig", "cp1252"]:
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None
