rule verify:
    """Check the certificates of a deep result, which this run does not compute."""
    output:
        work.CHECK,
    log:
        work.log_of(work.CHECK),
    priority: 1
    resources:
        mem_mb=lambda wildcards, attempt: for_checking(attempt).megabytes,
        runtime=lambda wildcards, attempt: for_checking(attempt).minutes,
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        results=lambda wildcards: str(plan.results.folder),
    message:
        "{wildcards.experiment}: checking its certificates"
    shell:
        "{params.job} verify {params.results:q} {wildcards.experiment:q} {output:q} > {log:q} 2>&1"
