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
    params:
        job=JOB,
        order=lambda wildcards: plan.steps[wildcards.experiment].order_file,
    message:
        "{wildcards.experiment}: publishing"
    shell:
        "{params.job} publish {params.order:q} {output:q} > {log:q} 2>&1"
