rule verify:
    """Check the certificates of a deep result, which this run does not compute."""
    output:
        work.CHECK,
    log:
        work.log_of(work.CHECK),
    benchmark:
        work.benchmark_of(work.CHECK)
    priority: CHECKING.priority
    resources:
        mem_mb=lambda wildcards, attempt: CHECKING.megabytes(attempt),
        runtime=lambda wildcards, attempt: CHECKING.minutes(attempt),
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
    message:
        "{wildcards.experiment}: checking its certificates"
    shell:
        "{params.job} verify {wildcards.experiment:q} > {log:q} 2>&1"
