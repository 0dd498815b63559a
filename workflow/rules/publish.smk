rule publish:
    """Merge an experiment's shards into a version.

    The output is a stamp, because Snakemake deletes a job's outputs before it starts.
    """
    input:
        lambda wildcards: plan.needs(plan.steps[wildcards.experiment]),
    output:
        work.STAMP,
    log:
        work.log_of(work.STAMP),
    priority: 1
    resources:
        mem_mb=lambda wildcards, attempt: for_publishing(plan, wildcards, attempt).megabytes,
        runtime=lambda wildcards, attempt: for_publishing(plan, wildcards, attempt).minutes,
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        order=lambda wildcards: plan.steps[wildcards.experiment].order_file,
    message:
        "{wildcards.experiment}: publishing"
    shell:
        "{params.job} publish {params.order:q} {output:q} > {log:q} 2>&1"
