# snakemake --profile slurm
#
# Each rule states its own threads, memory and run time. Only the neural rules ask for a GPU, one each.
# On a cluster without GPUs, put `cluster: {gpus: false}` in the workflow's config.

executor: slurm
jobs: 50 # queued or running at once
cores: 64 # no job gets more threads than this
local-cores: 2 # for the short steps and downloads, which run where Snakemake does
retries: 2 # each attempt asks for more memory and time
latency-wait: 60 # seconds for a file to show up on the shared file system

# Short steps that follow one another wait in the queue once.
groups:
  index_lexicon: prepare
  examples: prepare
  vectors: prepare
  tagger_inputs: prepare

# Your account and partition. Without them, the cluster's defaults are used.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu

# Where the GPUs have a partition of their own, send the neural rules there.
# set-resources:
#   encode: {slurm_partition: gpu}
#   tagger: {slurm_partition: gpu}
#   repair: {slurm_partition: gpu}
#   vote_held_out: {slurm_partition: gpu}
#   vote: {slurm_partition: gpu}
#   entity_vectors: {slurm_partition: gpu}
#   linker: {slurm_partition: gpu}
#   links: {slurm_partition: gpu}
#   link_scores: {slurm_partition: gpu}
#   adapt: {slurm_partition: gpu}
#   distil: {slurm_partition: gpu}
