from duanwen.pipeline.jobs import job
from duanwen.recognition.ranker.train import train_ranker

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    train_ranker(inputs.candidates, outputs.ranker, outputs.importance, **dict(params))
