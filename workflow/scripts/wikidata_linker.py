from duanwen.linking.wikidata import compile_items
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    compile_items(inputs.table, outputs.linker, type_map=params.type_map)
