from duanwen.evaluation.report.linking import write_linking
from duanwen.linking.scores import read_scores
from duanwen.pipeline.jobs import job

outputs, params = snakemake.output, snakemake.params

with job(snakemake):
    write_linking(outputs.page, {name: read_scores(path) for name, path in params.scores.items()})
