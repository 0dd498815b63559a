rule publish:
    """Merge an experiment's shards into a version.

    The output is a stamp, because Snakemake deletes a job's outputs before it starts.
    """
    input:
        lambda wildcards: publish_job(plan, wildcards).inputs,
    output:
        work.STAMP,
    log:
        work.log_of(work.STAMP),
    benchmark:
        work.benchmark_of(work.STAMP)
    priority: lambda wildcards: publish_job(plan, wildcards).priority
    resources:
        mem_mb=lambda wildcards, attempt: publish_job(plan, wildcards).megabytes(attempt),
        runtime=lambda wildcards, attempt: publish_job(plan, wildcards).minutes(attempt),
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
    message:
        "{wildcards.experiment}: publishing"
    shell:
        "{params.job} publish {wildcards.experiment:q} > {log:q} 2>&1"
