# snakemake --profile slurm
#
# Each rule states its own threads, memory and run time. A job asks for a GPU only if it would use one.
# On a cluster without GPUs, put `cluster: {gpus: false}` in the workflow's config.

executor: slurm
jobs: 50 # queued or running at once
cores: 64 # no job gets more threads than this
local-cores: 2 # for the short steps and downloads, which run where Snakemake does
retries: 2 # each attempt asks for more memory and time
latency-wait: 60 # seconds for a file to show up on the shared file system

# Short steps that follow one another wait in the queue once. `vectors` comes before them, so that they
# can ask for the memory that the vectors take.
groups:
  index_lexicon: prepare
  examples: prepare
  tagger_inputs: prepare

# Your account and partition. Without them, the cluster's defaults are used.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu

# Where the GPUs have a partition of their own, send there the rules that ask for one with your config.
# set-resources:
#   # Always: these train taggers.
#   tagger: {slurm_partition: gpu}
#   adapt: {slurm_partition: gpu}
#   distil: {slurm_partition: gpu}
#   # With `quantize: false` for a tagger's encoder; `vote` also with `fine_tune: true`.
#   encode: {slurm_partition: gpu}
#   vote: {slurm_partition: gpu}
#   # With `fine_tune: true`.
#   repair: {slurm_partition: gpu}
#   vote_held_out: {slurm_partition: gpu}
#   # With `quantize: false` for the linker's encoder; `linker` also with `method: paper`.
#   entity_vectors: {slurm_partition: gpu}
#   linker: {slurm_partition: gpu}
#   links: {slurm_partition: gpu}
#   link_scores: {slurm_partition: gpu}
