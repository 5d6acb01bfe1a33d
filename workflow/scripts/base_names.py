from duanwen.jobs import job
from duanwen.linking.detection import write_lexicon

with job(snakemake):
    write_lexicon(
        snakemake.input.kb or None,
        snakemake.output.lexicon,
        snakemake.output.link_counts,
        snakemake.params.encoding,
    )
