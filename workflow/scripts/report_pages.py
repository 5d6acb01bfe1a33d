from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.recognition import read_scores
from duanwen.jobs import job
from duanwen.report.errors import write_errors
from duanwen.report.model import write_importance, write_templates
from duanwen.report.scores import write_score_pages

inputs, pages, names = snakemake.input, snakemake.output, snakemake.params.names

with job(snakemake):
    write_importance(pages.importance, inputs.importance)
    write_templates(pages.templates, inputs.templates)
    if names:
        write_score_pages(pages, dict(zip(names, map(read_scores, inputs.scores), strict=True)))
        for name, gold, entities, page in zip(names, inputs.gold, inputs.entities, pages.errors, strict=True):
            write_errors(page, name, Predictions(gold, entities, snakemake.params.encoding))
