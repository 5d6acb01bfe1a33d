from duanwen.jobs import job
from duanwen.knowledge.lexicon import Outputs, build_lexicon

with job(snakemake):
    build_lexicon(
        Outputs(*snakemake.output),
        types=snakemake.params.types,
        exclude=snakemake.params.exclude,
        entities=snakemake.input.entities,
        articles=snakemake.input.articles,
        name_lists=snakemake.input.name_lists,
        encoding=snakemake.params.encoding,
        threads=snakemake.threads,
        # The database's limit leaves out Python's own memory, and the tables on their way to the files.
        memory_mb=snakemake.resources.mem_mb * 2 // 3,
    )
