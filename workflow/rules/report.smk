rule claims:
    """Set the published figures beside the current results."""
    input:
        lambda wildcards: goals(plan, workflow.dag_settings),
    output:
        report(work.CLAIMS, category="Claims"),
    log:
        work.log_of(work.CLAIMS),
    localrule: True
    conda:
        "../envs/firstmove.yaml"
    params:
        job=command,
    message:
        "Checking the published claims"
    shell:
        "{params.job} claims {output:q} > {log:q} 2>&1"
