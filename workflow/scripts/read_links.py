from duanwen.linking.detection import read_training, write_labelled
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_labelled(read_training(params.train, params.train.encoding), outputs.labelled)
