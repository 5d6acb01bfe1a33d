from duanwen.jobs import job
from duanwen.linking.wikidata import compile_items

with job(snakemake):
    compile_items(snakemake.input.table, snakemake.output.linker, type_map=snakemake.params.type_map)
