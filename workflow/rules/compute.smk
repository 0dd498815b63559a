rule compute:
    """Compute one shard of an experiment of any kind."""
    input:
        # The key already holds each input's checksum, so a newer copy is no reason to recompute.
        lambda wildcards: [ancient(file) for file in plan.step_of[wildcards.key].retrieved_inputs],
    output:
        work.SHARD,
    log:
        work.log_of(work.SHARD),
    wildcard_constraints:
        part=r"\w+",
        start=r"\d+",
        stop=r"\d+",
    resources:
        mem_mb=lambda wildcards, attempt: for_shard(plan, wildcards, attempt).megabytes,
        runtime=lambda wildcards, attempt: for_shard(plan, wildcards, attempt).minutes,
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        order=lambda wildcards: plan.step_of[wildcards.key].order_file,
        experiment=lambda wildcards: plan.step_of[wildcards.key].name,
    message:
        "{params.experiment}: {wildcards.part} {wildcards.start} to {wildcards.stop}"
    shell:
        "{params.job} compute {params.order:q} {wildcards.key} {wildcards.part}"
        " {wildcards.start} {wildcards.stop} > {log:q} 2>&1"


rule compute_batch:
    """Compute several quick shards of a sweep, or those of them that are missing."""
    input:
        lambda wildcards: [ancient(f) for f in plan.steps[wildcards.experiment].retrieved_inputs],
    output:
        work.BATCH,
    log:
        work.log_of(work.BATCH),
    wildcard_constraints:
        number=r"\d+",
    resources:
        mem_mb=lambda wildcards, attempt: for_batch(plan, wildcards, attempt).megabytes,
        runtime=lambda wildcards, attempt: for_batch(plan, wildcards, attempt).minutes,
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        order=lambda wildcards: plan.steps[wildcards.experiment].order_file,
    message:
        "{wildcards.experiment}: batch {wildcards.number}"
    shell:
        "{params.job} batch {params.order:q} {wildcards.number} {output:q} > {log:q} 2>&1"
