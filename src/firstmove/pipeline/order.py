"""An order: all that the jobs of one experiment need to know, as a file."""

from pathlib import Path

from pydantic import BaseModel

from firstmove.basics.files import digest
from firstmove.basics.sources import source_digest
from firstmove.config.study import Arm
from firstmove.kinds.base import JOB_SECONDS, Shard
from firstmove.pipeline import work
from firstmove.store.manifest import StoredArm, definition_digest
from firstmove.store.publishing import Draft
from firstmove.store.results import Results

LEAST_SECONDS = 0.05  # to set a shard up and to save it


class ArmOrder(BaseModel):
    keys: dict[str, str]  # for each part
    shards: list[Shard]
    files: dict[str, str]  # where each input is, by parameter
    checksums: dict[str, str]  # of those files

    def file_of(self, shard: Shard) -> str:
        return work.SHARD.format(key=self.keys[shard.part], **shard._asdict())


class Order(BaseModel):
    draft: Draft
    arms: list[ArmOrder]
    results: Path
    batches: list[list[tuple[int, Shard]]] = []  # quick shards that share a job, each with its arm

    def shard_files(self) -> list[str]:
        """Each once, though arms may share one."""
        return list(dict.fromkeys(arm.file_of(shard) for arm in self.arms for shard in arm.shards))

    def batch_files(self) -> list[list[str]]:
        return [[self.arms[arm].file_of(shard) for arm, shard in batch] for batch in self.batches]

    def shard_keys(self) -> set[str]:
        return {key for arm in self.arms for key in arm.keys.values()}


def make_order(name: str, arms: list[Arm], results: Path) -> Order:
    draft = _draft(name, arms, frozenset())
    orders = [_arm_order(arm, kept) for arm, kept in zip(arms, draft.arms, strict=True)]
    if any(file.aliases for arm in arms for file in arm.inputs.values()):
        for manifest in (version.manifest for version in Results(results).versions(name)):
            known = frozenset(sha256 for arm in manifest.arms for sha256 in arm.inputs.values())
            if (same := _draft(name, arms, known)).definition == manifest.definition:
                draft = same  # a stored version keeps its name
                break
    batches = _batches(arms, orders) if len(arms) > 1 else []
    return Order(draft=draft, arms=orders, results=results, batches=batches)


def _draft(name: str, arms: list[Arm], known: frozenset[str]) -> Draft:
    """An input goes by a known checksum, if one is its alias."""
    stored = [
        StoredArm(
            swept=arm.swept,
            parameters=arm.parameters.model_dump(mode="json"),
            inputs={
                key: min(it.aliases & known, default=it.sha256) for key, it in arm.inputs.items()
            },
        )
        for arm in arms
    ]
    kind, changes = arms[0].parameters.kind, [arm.parameters.changes() for arm in arms]
    return Draft(
        name=name, kind=kind, definition=definition_digest(kind, changes, stored), arms=stored
    )


def _batches(arms: list[Arm], orders: list[ArmOrder]) -> list[list[tuple[int, Shard]]]:
    batches: list[list[tuple[int, Shard]]] = []
    room, seen = 0.0, set()
    for index, (arm, order) in enumerate(zip(arms, orders, strict=True)):
        for shard in order.shards:
            seconds = arm.parameters.seconds_for(shard) + LEAST_SECONDS
            if seconds > JOB_SECONDS / 2 or (file := order.file_of(shard)) in seen:
                continue
            if seconds > room:
                batches.append([])
                room = JOB_SECONDS
            batches[-1].append((index, shard))
            room -= seconds
            seen.add(file)
    return [batch for batch in batches if len(batch) > 1]


def _arm_order(arm: Arm, stored: StoredArm) -> ArmOrder:
    experiment, shards = arm.parameters, arm.parameters.shards()
    source = source_digest(type(experiment).__module__, "firstmove.pipeline.pieces")
    keys = {}
    for part in dict.fromkeys(shard.part for shard in shards):
        # As text, because the order of a user's events or records is part of the result.
        parameters = experiment.model_dump_json(exclude=experiment.unused_by(part))
        keys[part] = f"{experiment.kind}-{digest(part, parameters, stored.inputs, source)}"
    return ArmOrder(
        keys=keys,
        shards=shards,
        checksums={key: file.file_sha256 or file.sha256 for key, file in arm.inputs.items()},
        files={
            parameter: str(file.path or work.INPUT.format(name=file.name))
            for parameter, file in arm.inputs.items()
        },
    )
