"""Which files a study needs. Every path holds a digest, so Snakemake only asks what is missing."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import ValidationError

from firstmove.basics.files import SCRATCH, checksum, digest, write_atomically
from firstmove.basics.locations import PACKAGE
from firstmove.basics.sources import source_digest
from firstmove.config.study import Study
from firstmove.oski.wordlists import BUILT_IN
from firstmove.pipeline import work
from firstmove.pipeline.order import Order, make_order
from firstmove.pipeline.shard_files import is_whole
from firstmove.pipeline.verifying import is_certified
from firstmove.store.publishing import Publication
from firstmove.store.results import DEEP, Results, UnreadableError


@dataclass(frozen=True)
class Step:
    """One experiment's part of a plan."""

    order: Order
    order_file: str
    stamp: str
    batches: tuple[str, ...] = ()  # for each batch: the file that says that its shards are there

    @property
    def name(self) -> str:
        return self.order.draft.name

    @cached_property
    def lone_shards(self) -> list[str]:
        """Those that are a job each."""
        batched = {file for files in self.order.batch_files() for file in files}
        return [file for file in self.order.shard_files() if file not in batched]

    @cached_property
    def retrieved_inputs(self) -> list[str]:
        files = {path for arm in self.order.arms for path in arm.files.values()}
        return sorted(path for path in files if path.startswith(work.WORK))


def _ledger_digest() -> str:
    data = sorted((PACKAGE / "claims" / "data").glob("*.yaml"))
    return digest(source_digest("firstmove.claims.ledger"), *map(checksum, data))


class Plan:
    def __init__(self, study: Study, results: Path, root: Path, *, recheck: bool = True) -> None:
        """`root` is the folder that Snakemake runs in.

        With `recheck`, the certificates of deep results that the study leaves alone are checked.
        """
        self.root, self.results = root, Results(results.resolve())
        self._config = work.UsedConfig(str(study.path.absolute()), study.seed)
        source = source_digest("firstmove.pipeline.merging", "firstmove.store.publishing")
        self.steps: dict[str, Step] = {}
        for name, arms in study.experiments.items():
            order = make_order(name, arms, self.results.folder)
            work_to_do = order.model_dump_json(exclude={"arms": {"__all__": {"checksums"}}})
            names = {"experiment": name, "key": digest(work_to_do, source)}
            batches = (work.BATCH.format(**names, number=n) for n in range(len(order.batches)))
            self.steps[name] = Step(
                order, work.ORDER.format(**names), work.STAMP.format(**names), tuple(batches)
            )
        self._lone_shards = {file for step in self.steps.values() for file in step.lone_shards}
        self.stamps = [step.stamp for step in self.steps.values()]
        self.claims = work.CLAIMS.format(key=digest(self.stamps, _ledger_digest()))
        self.step_of = {
            key: step for step in self.steps.values() for key in step.order.shard_keys()
        }
        self.experiment_of = {
            key: arm.parameters
            for name, step in self.steps.items()
            for arm, order in zip(study.experiments[name], step.order.arms, strict=True)
            for key in order.keys.values()
        }
        self.checks = self._checks() if recheck else {}
        self.pending = [step for step in self.steps.values() if not self.publication(step)]

    @property
    def is_done(self) -> bool:
        reports = self.claims, *self.checks.values()
        return not self.pending and all((self.root / file).exists() for file in reports)

    def _checks(self) -> dict[str, str]:
        """By result: the file that says that the checker has passed it, as it now stands."""
        found = {}
        for name in self.results.names():
            if name.startswith(DEEP) and name not in self.steps:
                with suppress(UnreadableError):
                    if is_certified(result := self.results.open(name)):
                        files = map(checksum, sorted(result.folder.glob("*.*")))
                        key = digest(source_digest("firstmove.pipeline.verifying"), *files)
                        found[name] = work.CHECK.format(experiment=name, key=key)
        return found

    def needs(self, step: Step) -> list[str]:
        """The jobs to wait for. Another experiment's job may be rewriting a batched shard."""
        shards = (file for file in step.order.shard_files() if file in self._lone_shards)
        return [*shards, *step.batches]

    def publication(self, step: Step) -> Publication | None:
        """What a step's stamp says, if that version is still there, whole, and current."""
        try:
            stamped = Publication.model_validate_json((self.root / step.stamp).read_bytes())
        except (OSError, ValidationError):
            return None
        current = self.results.current_version(step.name) == stamped.version
        return stamped if current and self.results.intact(step.name, stamped.version) else None

    def prepare(self) -> None:
        """Write the orders, and drop whatever would wrongly tell Snakemake that work is done."""
        work.prepare(self.root)
        work.note_config(self.root, self._config)
        for step in self.steps.values():
            order, written = self.root / step.order_file, step.order.model_dump_json().encode()
            if not order.exists() or order.read_bytes() != written:
                write_atomically(order, written)
            for scratch in (self.results.folder / step.name).glob(f".*{SCRATCH}"):
                shutil.rmtree(scratch) if scratch.is_dir() else scratch.unlink()
        for step in self.pending:
            (self.root / step.stamp).unlink(missing_ok=True)
            for shard in (self.root / file for file in step.order.shard_files()):
                if shard.exists() and not is_whole(shard):
                    shard.unlink()
            for done, files in zip(step.batches, step.order.batch_files(), strict=True):
                if not all((self.root / file).exists() for file in files):
                    (self.root / done).unlink(missing_ok=True)
        for name, wanted in BUILT_IN.items():
            copy = self.root / work.INPUT.format(name=name)
            if copy.exists() and checksum(copy) != wanted.sha256:
                copy.unlink()
