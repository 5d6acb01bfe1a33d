from duanwen.jobs import job
from duanwen.prediction.conll import write_predictions

with job(snakemake):
    inputs = snakemake.input
    write_predictions(inputs.file, inputs.entities, snakemake.output.predictions, snakemake.params.encoding)
