from duanwen.corpus.conll import read_labelled
from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import write_sentences
from duanwen.jobs import job

with job(snakemake):
    sentences = [s for path in snakemake.input.files for s in read_labelled(path, snakemake.params.encoding)]
    types_of(sentences)  # refuses a corpus with no entities
    write_sentences(sentences, snakemake.output.labelled)
