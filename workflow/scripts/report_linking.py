from duanwen.jobs import job
from duanwen.linking.scores import read_scores
from duanwen.report.linking import write_linking

with job(snakemake):
    scores = map(read_scores, snakemake.input.scores)
    write_linking(snakemake.output.page, dict(zip(snakemake.params.names, scores, strict=True)))
