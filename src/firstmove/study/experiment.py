"""What an experiment kind provides."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import polars as pl

from firstmove.basics.fields import Model
from firstmove.basics.files import digest
from firstmove.games.own.code import Coded
from firstmove.games.own.reading import Files
from firstmove.subjects import Registry, modules

if TYPE_CHECKING:  # a kind with no players does not depend on their source
    from firstmove.players.roster import Roster

Tables = dict[str, pl.DataFrame]

JOB_SECONDS = 10.0  # about how long a job should last
MAX_GAMES = 10**12
# A shard's table of what befell it, with the column `note`. That can depend on where the shard was
# cut, so it is told to the user, and is no part of a result.
INCIDENTS = "incidents"


class Table(NamedTuple):
    """What a kind says of one of its tables."""

    about: str
    basis: Literal["exact", "proved", "estimated", "record"]
    # If its `games` column is a sample to take shares of: the columns that part it into wholes.
    shares_within: tuple[str, ...] | None = None
    is_optional: bool = False  # whether an experiment may have no such table


class Shard(NamedTuple):
    """One job's share of an experiment: a range of the games, or of whatever `part` numbers."""

    part: str
    start: int = 0
    stop: int = 1

    def holds(self, piece: "Shard") -> bool:
        """Whether another shard lies within this one."""
        return piece.part == self.part and self.start <= piece.start < piece.stop <= self.stop


class Demand(NamedTuple):
    """About the most that a shard takes, beyond what any job does."""

    seconds: float
    megabytes: int = 0


class Input(NamedTuple):
    """A file that an experiment reads."""

    name: str
    sha256: str  # of what it says, however it is saved
    path: Path | None  # None for a built-in list, which the pipeline retrieves
    warning: str | None = None
    file_sha256: str | None = None  # to notice an edit during a run
    aliases: frozenset[str] = frozenset()  # checksums that a stored version may know it by
    code_files: Files = {}  # noqa: RUF012 (for code: all that its checksum covers)
    behaviour: str = ""  # for code: where it is and what it does, which its shards go by too


class Experiment(Model):
    """A subclass is a kind; its fields are the parameters that the config can set or sweep."""

    kind: ClassVar[str]
    tables: ClassVar[dict[str, Table]]
    is_certified: ClassVar[bool] = False  # whether it stores certificates of what it says
    roster: ClassVar["Roster[Any] | None"] = None  # who can be in `players`, if it has that key
    unset: ClassVar[dict[str, str]] = {}  # what to call a parameter that is left out

    def inputs(self, folder: Path) -> dict[str, Input]:
        """The files to read, by the parameter that names each. Paths start from `folder`."""
        return {
            key: Input(
                coded.file,
                coded.source,
                coded.path,
                file_sha256=coded.code.files[str(coded.path)],
                code_files=coded.code.files,
                behaviour=digest(str(coded.path), coded.behaviour()),
            )
            for key, coded in self.code().items()
            if coded.path
        }

    def read_in_play(self) -> Files:
        """The files that its code has read so far, beyond those that its inputs cover."""
        read: Files = {}
        for coded in self.code().values():
            read |= coded.code.read_in_play()
        return read

    def code(self) -> dict[str, Coded]:
        """Its games and players that are a user's code, by where they are named."""
        named = dict(vars(self))
        for seat, player in enumerate(named.get("players", ()), 1):
            named[f"players.{seat}"] = player
        return {key: value for key, value in named.items() if isinstance(value, Coded)}

    def changes(self) -> dict[str, Any]:
        """The parameters not at their defaults, so that a new option changes no version."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def check_ahead(self) -> None:
        """Make any check that needs an engine. It runs once, when the config is read."""

    def phrase(self, path: str, value: int | str | None) -> str | None:
        """A swept value in words, if its parameter's name and the value would read badly."""
        return None

    def move_names(self) -> list[str] | None:
        """The names of the moves that a table's column `opening` numbers from 1."""
        return None

    def sized(self, play: Callable[[Shard], Tables]) -> Self:
        """The experiment with its number of games settled. For any pilot, `play` gives a shard."""
        return self

    def remarks(self, tables: Tables) -> Tables:
        """Any tables about the finished ones, each with a `note` for the run to print."""
        return {}

    def side_notes(self, tables: Tables) -> list[str]:
        """Sentences for a command to add to what the finished tables say. They are not stored."""
        return []

    def shards(self) -> list[Shard]:
        """The pieces of its work, which can be computed in any order and by different jobs."""
        return [Shard("exact")]

    def seconds_for(self, shard: Shard) -> float:
        """Roughly how long a shard takes. Quick ones share a job, which takes a second to start."""
        return JOB_SECONDS

    def demand(self, shard: Shard) -> Demand:
        """The most that a shard takes, which sets what its job asks of a cluster."""
        return Demand(self.seconds_for(shard))

    def piece_size(self, part: str) -> int | None:
        """The most to compute at once, or None unless this part's shards can be cut anywhere."""
        return None

    def unused_by(self, part: str) -> set[str]:
        """The parameters that a part's shards never read. Changing one keeps those shards."""
        return set()

    @abstractmethod
    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        """Compute one shard."""

    def combine(self, tables: Tables) -> Tables:
        """Shrink the stacked tables of several shards. It may be applied to its own output."""
        return tables

    def finish(self, tables: Tables) -> Tables:
        """The tables to publish, from those of all shards, combined."""
        return tables


def frame(rows: Iterable[Sequence[Any]], **columns: type[int] | type[str]) -> pl.DataFrame:
    """A table of whole numbers and text. A column with a number past 64 bits becomes text."""
    values_by_column = list(zip(*rows, strict=True)) or [()] * len(columns)
    series = []
    for (name, kind), values in zip(columns.items(), values_by_column, strict=True):
        if kind is int and all(value is None or abs(value) < 2**63 for value in values):
            series.append(pl.Series(name, values, pl.Int64))
        else:
            texts = [None if value is None else str(value) for value in values]
            series.append(pl.Series(name, texts, pl.String))
    return pl.DataFrame(series)


def narrowed(table: pl.DataFrame) -> pl.DataFrame:
    """A table with its 128-bit sums as `frame` would hold them: in 64 bits, or else as text."""
    wide_columns = (column for column in table if column.dtype == pl.Int128)
    return table.with_columns(
        column.cast(pl.Int64 if (column.abs() < 2**63).all() else pl.String)
        for column in wide_columns
    )


def add_up(table: pl.DataFrame, *counts: str) -> pl.DataFrame:
    """Sum these columns over the rows that agree in all others, and sort by those."""
    keys = [column for column in table.columns if column not in counts]
    return table.group_by(keys).agg(pl.col(counts).sum()).sort(keys).select(table.columns)


def in_order(table: pl.DataFrame, column: str, order: Sequence[str], *then: str) -> pl.DataFrame:
    """Sort by where a column's value stands in `order`, then by other columns."""
    return table.sort(pl.col(column).cast(pl.Enum(order)), *then)


def stack(parts: Iterable[Tables]) -> Tables:
    """Tables of the same name, one under the other."""
    pieces: dict[str, list[pl.DataFrame]] = {}
    for tables in parts:
        for name, table in tables.items():
            pieces.setdefault(name, []).append(table)
    return {name: pl.concat(same, how="vertical_relaxed") for name, same in pieces.items()}


KINDS = Registry(Experiment, "kinds", "kind")


def built_in_inputs() -> dict[str, str]:
    """The SHA-256 of each file that an experiment can name without having it."""
    return {
        name: file.sha256 for module in modules("inputs") for name, file in module.BUILT_IN.items()
    }


def retrieve(name: str) -> Path:
    """Where a built-in input is. It is downloaded into the cache if need be."""
    provider = next(module for module in modules("inputs") if name in module.BUILT_IN)
    return Path(provider.retrieve(name))
