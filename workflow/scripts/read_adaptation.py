from duanwen.adapt.domain import covered_types, read_unlabelled
from duanwen.corpus.conll import read_labelled
from duanwen.corpus.labels import types_of
from duanwen.corpus.sentences import read_sentences, write_sentences
from duanwen.jobs import job

with job(snakemake):
    inputs, params = snakemake.input, snakemake.params
    if inputs.get("labelled"):
        labelled = read_labelled(inputs.labelled, params.encoding)
        covered_types(
            labelled, params.labelled_types, types_of(read_sentences(inputs.training))
        )  # may refuse
        write_sentences(labelled, snakemake.output.labelled)
    if inputs.get("unlabelled"):
        write_sentences(
            read_unlabelled(inputs.unlabelled, params.encoding, params.seed), snakemake.output.unlabelled
        )
