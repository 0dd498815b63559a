"""Finding the result that answers a claim: by what was run, never by an experiment's name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from firstmove.kinds.base import Experiment
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Estimate, Exact

Kind = TypeVar("Kind", bound=Experiment)


class NotRunError(Exception):
    """No result has the setting that a claim is about."""


@dataclass(frozen=True)
class Trend:
    """A statement about several estimates, and the p-value of the evidence against it."""

    holds: bool
    p_value: float
    detail: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, ("yes" if self.holds else "no", self.detail)))


Figure = Exact | Estimate | Trend


def yes_or_no(holds: bool) -> Exact:
    return Exact("yes" if holds else "no")


@dataclass
class Evidence:
    results: Sequence[Result]
    used: list[str] = field(default_factory=list)  # the results behind the latest measurement
    _runs: dict[type[Experiment], list[Run[Any]]] = field(default_factory=dict)
    used_runs: list[Run[Any]] = field(default_factory=list)  # the arms of those, where known

    def run(self, kind: type[Kind], fits: Callable[[Run[Kind]], bool]) -> Run[Kind]:
        """Of the runs that fit, the one with the most games."""
        if kind not in self._runs:
            self._runs[kind] = runs(self.results, kind)
        by_size = sorted(self._runs[kind], key=lambda run: -getattr(run.parameters, "games", 0))
        for run in by_size:
            if fits(run):
                self.used.append(run.arm.result.name)
                self.used_runs.append(run)
                return run
        raise NotRunError
