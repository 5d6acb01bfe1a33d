from duanwen.pipeline.jobs import job
from duanwen.recognition.prediction.conll import write_predictions

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_predictions(params.file, inputs.entities, outputs.predictions, params.file.encoding)
