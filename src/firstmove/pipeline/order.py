"""An order: all that the jobs of one experiment need to know, as a file."""

from pathlib import Path

from pydantic import BaseModel

from firstmove.basics.files import digest
from firstmove.basics.sources import source_digest
from firstmove.config.study import Arm
from firstmove.kinds.base import JOB_SECONDS, Shard
from firstmove.pipeline import work
from firstmove.store.manifest import StoredArm
from firstmove.store.publishing import Draft

LEAST_SECONDS = 0.05  # to set a shard up and to save it


class ArmOrder(BaseModel):
    keys: dict[str, str]  # for each part
    shards: list[Shard]
    files: dict[str, str]  # where each input is, by parameter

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
    stored = [
        StoredArm(
            swept=arm.swept,
            parameters=arm.parameters.model_dump(mode="json"),
            inputs={parameter: file.sha256 for parameter, file in arm.inputs.items()},
        )
        for arm in arms
    ]
    # Leaving out defaults means that a new option changes no version.
    definition = [
        (arm.parameters.model_dump(mode="json", exclude_defaults=True), kept.inputs, kept.swept)
        for arm, kept in zip(arms, stored, strict=True)
    ]
    kind = arms[0].parameters.kind
    orders = [_arm_order(arm, kept) for arm, kept in zip(arms, stored, strict=True)]
    return Order(
        draft=Draft(name=name, kind=kind, definition=digest(kind, definition), arms=stored),
        arms=orders,
        results=results,
        batches=_batches(arms, orders) if len(arms) > 1 else [],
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
        files={
            parameter: str(file.path or work.INPUT.format(name=file.name))
            for parameter, file in arm.inputs.items()
        },
    )
