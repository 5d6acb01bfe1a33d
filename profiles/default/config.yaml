# Snakemake reads this on every run of the workflow.
rerun-incomplete: true # a job that was killed runs again
# The ledger knows settings, inputs and code by content, and marks the jobs that are due by a date.
rerun-triggers: [mtime]
