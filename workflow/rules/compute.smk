rule compute:
    """Compute one slow shard of an experiment of any kind."""
    input:
        # The key already holds each input's checksum, so a newer copy is no reason to recompute.
        lambda wildcards: [ancient(file) for file in shard_job(plan, wildcards).inputs],
    output:
        work.SHARD,
    log:
        work.log_of(work.SHARD),
    benchmark:
        work.benchmark_of(work.SHARD)
    wildcard_constraints:
        part=r"\w+",
        start=r"\d+",
        stop=r"\d+",
    priority: lambda wildcards: shard_job(plan, wildcards).priority
    resources:
        mem_mb=lambda wildcards, attempt: shard_job(plan, wildcards).megabytes(attempt),
        runtime=lambda wildcards, attempt: shard_job(plan, wildcards).minutes(attempt),
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        about=lambda wildcards: shard_job(plan, wildcards).about,
    message:
        "{params.about}"
    shell:
        "{params.job} compute {output:q} > {log:q} 2>&1"


rule compute_batch:
    """Compute several quick shards, and publish the experiments that need no others."""
    input:
        lambda wildcards: [ancient(file) for file in batch_job(plan, wildcards).inputs],
    output:
        work.BATCH,
    log:
        work.log_of(work.BATCH),
    benchmark:
        work.benchmark_of(work.BATCH)
    priority: lambda wildcards: batch_job(plan, wildcards).priority
    resources:
        mem_mb=lambda wildcards, attempt: batch_job(plan, wildcards).megabytes(attempt),
        runtime=lambda wildcards, attempt: batch_job(plan, wildcards).minutes(attempt),
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        about=lambda wildcards: batch_job(plan, wildcards).about,
    message:
        "{params.about}"
    shell:
        "{params.job} batch {output:q} > {log:q} 2>&1"
