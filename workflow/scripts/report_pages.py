from duanwen.evaluation.report.recognition import write_pages
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    write_pages(dict(outputs), params.sets, importance=inputs.importance, templates=inputs.templates)
