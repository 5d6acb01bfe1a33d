from duanwen.knowledge.lexicon.compile import compile_lexicon
from duanwen.knowledge.tables import page_count, read_table
from duanwen.pipeline.jobs import job

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake):
    compile_lexicon(
        read_table(inputs.table),
        read_table(inputs.link_counts),
        outputs.lexicon,
        pages=page_count(inputs.table),
    )
