"""Running a study, and reading its results."""

import warnings
from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import overload

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.config.study import Study, load_study
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.running import carry_out, failure, profile_options
from firstmove.pipeline.summary import statuses, summary
from firstmove.store.results import Result, Results, listing
from firstmove.tables.estimates import with_estimates

Folder = str | Path


def list_results(results: Folder = "results") -> pl.DataFrame:
    """Each current result's name, kind, version and tables. One that can't be read is warned of."""
    if not (folder := Path(results).expanduser()).is_dir():
        raise UserError(f"There is no folder {folder.absolute()}. Name the one with the results.")
    found, faults = Results(folder).survey()
    for fault in faults:
        warnings.warn(fault, stacklevel=2)
    return listing(found)


@overload
def load(
    experiment: str,
    table: str,
    *,
    results: Folder = ...,
    version: str | None = ...,
    estimates: bool = ...,
) -> pl.DataFrame: ...
@overload
def load(
    experiment: str, *, results: Folder = ..., version: str | None = ..., estimates: bool = ...
) -> dict[str, pl.DataFrame]: ...
def load(
    experiment: str,
    table: str | None = None,
    *,
    results: Folder = "results",
    version: str | None = None,
    estimates: bool = False,
) -> pl.DataFrame | dict[str, pl.DataFrame]:
    """A stored table; or with no table, all of an experiment's, by name.

    `estimates` adds each share or mean, with the `low` and `high` of its 95% interval.
    """
    result = _opened(Results(Path(results).expanduser()), experiment, version)
    read = with_estimates if estimates else Result.table
    if table is None:
        return {name: read(result, name) for name in result.manifest.tables}
    return read(result, result.table_name(table))


def _opened(results: Results, experiment: str, version: str | None) -> Result:
    name = results.name_of(experiment)
    known = [path.name for path in results.version_folders(name)]
    if version is not None and version not in known:
        raise UserError(f"{name} has no version '{version}'. Choose from: {', '.join(known)}.")
    return results.open(name, version)


def run(
    config: Folder = "config.yaml",
    experiments: str | Sequence[str] = (),
    *,
    results: Folder = "results",
    cores: int | None = None,
    profile: Folder | None = None,
) -> pl.DataFrame:
    """Compute and store what a config asks for, as `firstmove run` does, and say how each went."""
    if cores is not None and (cores := whole("cores", cores)) < 1:
        raise UserError(f"cores must be at least 1, not {cores}.")
    names = [experiments] if isinstance(experiments, str) else experiments
    study = warned_of(load_study(Path(config).expanduser()).only(names))
    plan = Plan(study, Path(results).expanduser(), study.path.absolute().parent, recheck=not names)
    if not plan.is_done and not carry_out(study, plan, cores, profile_options(profile)):
        raise UserError("\n".join([*summary(plan), failure(plan)]))
    return pl.DataFrame(statuses(plan), ["experiment", "status", "detail"], orient="row")


def whole(name: str, number: float) -> int:
    """In a notebook, 1e3 is a natural way to write a thousand."""
    if not isinstance(number, Real) or number % 1:
        raise UserError(f"{name} must be a whole number, not {number!r}.")
    return int(number)


def warned_of(study: Study) -> Study:
    for warning in study.warnings:
        warnings.warn(warning, stacklevel=3)
    return study
