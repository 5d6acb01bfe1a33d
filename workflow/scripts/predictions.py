from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.files import write_predictions

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_predictions(params.file, inputs.texts, inputs.entities, **dict(outputs))
