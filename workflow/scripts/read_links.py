from duanwen.jobs import job
from duanwen.linking.detection import read_training, write_labelled

with job(snakemake):
    write_labelled(read_training(snakemake.input.train, snakemake.params.encoding), snakemake.output.labelled)
