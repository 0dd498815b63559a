"""Checks certificates, in results and in files."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.basics.text import read_text
from firstmove.certificates.checker import InvalidError, Json, check
from firstmove.certificates.statements import read_certificate
from firstmove.kinds.certified import Certified
from firstmove.kinds.registry import KINDS
from firstmove.store.results import Result

MAX_MEGABYTES = 20  # of a file; Qubic's certificate has 4


class Verified(NamedTuple):
    name: str  # unique in its result, and fit for a file's name
    claim: Json
    text: str


def is_certified(result: Result) -> bool:
    return not result.unknown and issubclass(KINDS[result.kind], Certified)


def verify_result(result: Result) -> list[Verified]:
    """Raise unless it is whole, and its certificates prove what its tables say."""
    result.check()
    found = []
    for number, arm in enumerate(result.arms, 1):
        experiment = arm.experiment
        assert isinstance(experiment, Certified)
        tables = {name: arm.table(name) for name in experiment.tables}
        try:
            claims = experiment.verify(tables)
        except InvalidError as error:
            raise UserError(f"{result.name} is not proved: {error}.") from error
        texts, prefix = dict(tables["certificates"].rows()), f"{number}-" * (len(result.arms) > 1)
        found += [Verified(prefix + name, claim, texts[name]) for name, claim in claims.items()]
    return found


def verify_file(path: Path, megabytes: int = MAX_MEGABYTES) -> list[Verified]:
    """One certificate as JSON, or a table of them."""
    found = []
    for name, text in _certificates_in(path, megabytes):
        try:
            check(certificate := read_certificate(text))
        except InvalidError as error:
            which = f", certificate {name}," if path.suffix == ".parquet" else ""
            raise UserError(f"{path}{which} proves nothing: {error}.") from error
        found.append(Verified(re.sub(r"[^\w-]", "_", name), certificate["claim"], text))
    return found


def _certificates_in(path: Path, megabytes: int) -> list[tuple[str, str]]:
    def allow(size: float) -> None:
        if size > megabytes * 10**6:
            raise UserError(
                f"{path} is too large; the limit is {megabytes} MB of text. Checking takes about "
                "20 times that in memory: if you have it, raise --max-size-mb."
            )

    allow(path.stat().st_size if path.is_file() else 0)
    if path.suffix != ".parquet":
        return [(path.name.partition(".")[0], read_text(path, megabytes))]
    import pyarrow.parquet as pq  # Polars does not tell a file's size once unpacked

    try:
        layout = pq.read_metadata(content := io.BytesIO(path.read_bytes()))
        sizes = (layout.row_group(n).total_byte_size for n in range(layout.num_row_groups))
        allow(sum(sizes) + 100 * layout.num_rows)
        texts = pl.col("name", "certificate").cast(pl.String).fill_null("")
        table = pl.read_parquet(content.getvalue(), columns=["name", "certificate"]).select(texts)
        allow(sum(table.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0)))
        rows = table.rows()
    except UserError:
        raise
    except (pl.exceptions.PolarsError, ValueError) as error:
        raise UserError(f"{path} is not a table of certificates.") from error
    repeats = len(dict(rows)) < len(rows)  # as the arms of a sweep do
    return [(f"{n}-" * repeats + name, text) for n, (name, text) in enumerate(rows, 1)]


def count_phrase(certificates: int) -> str:
    return f"{certificates:,} {'certificate' if certificates == 1 else 'certificates'}"
