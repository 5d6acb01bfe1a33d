from duanwen.linking.detection import write_lexicon
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_lexicon(params.kb, outputs.lexicon, outputs.link_counts)
