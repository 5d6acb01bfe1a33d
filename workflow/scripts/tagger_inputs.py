from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.pipeline.jobs import job
from duanwen.recognition.tagger.inputs import WordVectors
from duanwen.recognition.tagger.stored_inputs import store_inputs
from duanwen.text.sentences import read_sentences

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    store_inputs(
        read_sentences(inputs.examples),
        params.inputs,
        Lexicon(inputs.lexicon),
        WordVectors.load(inputs.vectors),
        outputs.inputs,
    )
