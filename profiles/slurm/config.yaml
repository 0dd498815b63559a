# `firstmove run --profile slurm`, or `snakemake --profile profiles/slurm`. See docs/clusters.md.
# Each job asks for one core, and for the memory and time that its experiment's kind estimates.

executor: slurm
jobs: 100                # at once; see what your cluster allows
retries: 2               # each with twice the memory and time
latency-wait: 60         # for a file to show on a shared file system

# The plugin asks sacct how jobs are doing. Only if your cluster keeps no accounts:
# slurm-status-command: squeue

# default-resources:
#   slurm_account: my-account
#   slurm_partition: short
