"""What the kinds that store certificates share."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Annotated

import polars as pl
from pydantic import Field

from firstmove.basics.fields import Whole
from firstmove.certificates.checker import InvalidError, Json, check
from firstmove.certificates.statements import read_certificate
from firstmove.kinds.base import Experiment, Table, Tables, frame

CERTIFICATES = Table("Each proof as JSON, for `firstmove verify`.", "proved")

NODES_A_SECOND = 3_000_000  # roughly

Nodes = Annotated[Whole, Field(ge=1, le=10**13)]
Megabytes = Annotated[Whole, Field(ge=1, le=32_768)]


def certificates_table(rows: Iterable[tuple[str, str]]) -> pl.DataFrame:
    return frame(rows, name=str, certificate=str)


class Certified(Experiment):
    """Its table `certificates` must prove what its other tables say."""

    @abstractmethod
    def claims_made(self, tables: Mapping[str, pl.DataFrame]) -> dict[str, Json]:
        """What the tables say is proved, by the name of the certificate that should prove it."""

    def verify(self, tables: Mapping[str, pl.DataFrame]) -> dict[str, Json]:
        """The claims, each of them checked. Any fault is an `InvalidError`."""
        stored, claims = dict(tables["certificates"].rows()), self.claims_made(tables)
        for name, claim in claims.items():
            try:
                if name not in stored:
                    raise InvalidError("it is missing")
                check(certificate := read_certificate(stored[name]))
                if certificate["claim"] != claim:
                    raise InvalidError("it is for another game or length than the tables give")
            except InvalidError as error:
                raise InvalidError(f"certificate {name}: {error}") from error
        return claims

    def finish(self, tables: Tables) -> Tables:
        """Nothing is published unchecked."""
        self.verify(tables)
        return tables
