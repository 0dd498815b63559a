rule retrieve:
    """Fetch a built-in word list and check its hash."""
    output:
        work.INPUT,
    log:
        work.log_of(work.INPUT),
    localrule: True
    priority: 4
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
    shell:
        "{params.job} retrieve {output:q} > {log:q} 2>&1"
