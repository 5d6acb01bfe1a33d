from duanwen.knowledge.lexicon.index import Lexicon
from duanwen.pipeline.jobs import job
from duanwen.recognition.ranker.table import write_candidates
from duanwen.recognition.tagger.vote import Votes
from duanwen.text.sentences import read_sentences

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_candidates(
        read_sentences(inputs.examples),
        Votes.read(inputs.votes),
        Lexicon(inputs.lexicon),
        outputs.candidates,
        **dict(params),
    )
