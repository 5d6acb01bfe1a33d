from duanwen.files import write_text
from duanwen.model.assemble import write_model
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake) as running:
    running.published += write_model(params.folder, **params.contents)
    write_text(outputs.receipt, "")
