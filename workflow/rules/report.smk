rule claims:
    """Set the published figures beside the current results."""
    input:
        plan.stamps,
    output:
        report(work.CLAIMS, category="Claims"),
    log:
        work.log_of(work.CLAIMS),
    localrule: True
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
        results=lambda wildcards: str(plan.results.folder),
    message:
        "Checking the published claims"
    shell:
        "{params.job} claims {params.results:q} {output:q} > {log:q} 2>&1"
