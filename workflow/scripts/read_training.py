from duanwen.pipeline.jobs import job
from duanwen.recognition.examples.training import read_training
from duanwen.text.sentences import write_sentences

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_sentences(read_training(params.train), outputs.labelled)
