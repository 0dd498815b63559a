cores: all
scheduler: greedy        # every job takes one core, so there is nothing to optimise
keep-going: true         # one experiment's failure leaves the others to finish
rerun-triggers: mtime    # paths hold digests of the parameters and the source
nolock: true             # the Snakefile takes its own lock, which a killed run cannot leave behind

# An output is whole or absent, so one that a stopped run left is finished work.
keep-incomplete: true
ignore-incomplete: true
rerun-incomplete: true   # --report and --summary would otherwise refuse such a file
