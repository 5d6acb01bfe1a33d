from duanwen.corpus.sentences import read_sentences
from duanwen.jobs import job
from duanwen.lexicon.index import Lexicon
from duanwen.tagger.examples import store_inputs
from duanwen.tagger.inputs import WordVectors

with job(snakemake):
    store_inputs(
        read_sentences(snakemake.input.examples),
        snakemake.params.inputs,
        Lexicon(snakemake.input.matcher),
        WordVectors.load(snakemake.input.vectors),
        snakemake.output.inputs,
    )
