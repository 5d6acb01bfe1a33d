from duanwen.corpus.sentences import read_strings
from duanwen.jobs import job
from duanwen.knowledge.vectors import filter_vectors

with job(snakemake):
    filter_vectors(
        snakemake.input.vectors,
        snakemake.output.vectors,
        lexicon=snakemake.input.lexicon,
        texts=read_strings(snakemake.input.labelled),
        encoding=snakemake.params.encoding,
    )
