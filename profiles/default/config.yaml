# Snakemake reads this on every run of the workflow.
rerun-incomplete: true # a job that was killed runs again
