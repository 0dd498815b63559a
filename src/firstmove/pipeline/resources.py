"""The memory and time that each job asks of a cluster. A retry asks for twice as much."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from firstmove.kinds.base import JOB_SECONDS, Demand, Shard
from firstmove.pipeline.plan import Plan

BASE_MEGABYTES = 1_500  # Python with its libraries, the compiler, a word list, and Snakemake
BASE_MINUTES = 10  # to start, and to compile on a cold cache
MOST_MINUTES = 24 * 60  # few clusters allow more
CAUTION = 5  # estimates are rough, and a cluster's cores may be slow


class Allowance(NamedTuple):
    megabytes: int
    minutes: int


def _allowance(demand: Demand, attempt: int) -> Allowance:
    megabytes = BASE_MEGABYTES + math.ceil(1.25 * demand.megabytes)
    minutes = BASE_MINUTES + math.ceil(CAUTION * demand.seconds / 60)
    return Allowance(megabytes << (attempt - 1), min(minutes << (attempt - 1), MOST_MINUTES))


def for_shard(plan: Plan, job: Mapping[str, str], attempt: int) -> Allowance:
    """`job` is its wildcards, here and below."""
    shard = Shard(job["part"], int(job["start"]), int(job["stop"]))
    return _allowance(plan.experiment_of[job["key"]].demand(shard), attempt)


def for_batch(plan: Plan, job: Mapping[str, str], attempt: int) -> Allowance:
    order = plan.steps[job["experiment"]].order
    shards = ((order.arms[arm].keys[it.part], it) for arm, it in order.batches[int(job["number"])])
    seconds, megabytes = zip(*(plan.experiment_of[k].demand(it) for k, it in shards), strict=True)
    return _allowance(Demand(sum(seconds), max(megabytes)), attempt)


def for_publishing(plan: Plan, job: Mapping[str, str], attempt: int) -> Allowance:
    arms = plan.steps[job["experiment"]].order.arms
    return _allowance(Demand(0.02 * sum(len(arm.shards) for arm in arms), len(arms)), attempt)


def for_checking(attempt: int) -> Allowance:
    return _allowance(Demand(6 * JOB_SECONDS, 500), attempt)
