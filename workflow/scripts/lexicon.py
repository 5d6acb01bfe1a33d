from duanwen.knowledge.build import Outputs, build_lexicon
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    build_lexicon(
        Outputs(*outputs),
        types=params.types,
        exclude=params.exclude,
        entities=inputs.entities,
        articles=inputs.articles,
        name_lists=params.name_lists,
        threads=snakemake.threads,
        memory_mb=snakemake.resources.mem_mb,
    )
