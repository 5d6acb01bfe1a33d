from duanwen.pipeline.jobs import job
from duanwen.recognition.tagger.held_out import StoredExamples
from duanwen.recognition.tagger.repair import repair_labels

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    stored = StoredExamples.open(inputs.examples, params.states, params.parts)
    repair_labels(stored, params.parts, outputs.examples, outputs.changes)
