from duanwen.evaluation.recognition import read_scores
from duanwen.jobs import job
from duanwen.model.card import model_card
from duanwen.model.folder import write_model

with job(snakemake):
    parts, params = dict(snakemake.input), snakemake.params
    scores = dict(zip(params.names, map(read_scores, parts.pop("scores")), strict=True))
    summary = "Finds entities in short text: taggers, a lexicon, templates and a ranker."
    card = model_card(summary, params.settings, sentences=parts.pop("sentences"), scores=scores)
    write_model(
        parts, snakemake.output.model, root="results", thresholds=params.thresholds, card=lambda _: card
    )
