from snakemake.utils import min_version

from firstmove.pipeline import work
from firstmove.pipeline.resources import for_batch, for_checking, for_publishing, for_shard
from firstmove.pipeline.workflow import begin, conclude, job_command, plan_workflow

min_version("9.27")

plan = plan_workflow(
    workflow.config_settings.config,
    workflow.config_settings.configfiles,
    main=workflow.is_main_process,
)

# Paths reach the rules as functions, so that Snakemake looks for no wildcards in them.
command = lambda wildcards: job_command(workflow.deployment_settings.deployment_method)


include: "workflow/rules/retrieve.smk"
include: "workflow/rules/compute.smk"
include: "workflow/rules/publish.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        plan.stamps,
        list(plan.checks.values()),
        plan.claims,


onstart:
    begin()


onsuccess:
    conclude(plan)


onerror:
    conclude(plan)
