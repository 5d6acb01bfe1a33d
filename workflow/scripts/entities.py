from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.entities import write_entities
from duanwen.recognition.recogniser import Recogniser
from duanwen.recognition.tagger.vote import Votes
from duanwen.text.sentences import read_strings

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_entities(
        read_strings(inputs.texts),
        Votes.join([Votes.read(path) for path in inputs.votes]),
        Recogniser.load(params.parts),
        outputs.entities,
        templates=params.templates,
        threshold=params.threshold,
        learned_from=params.learned_from,
    )
