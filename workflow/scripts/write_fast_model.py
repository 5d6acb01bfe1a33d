from pathlib import Path

from duanwen import load
from duanwen.evaluation.recognition import read_scores
from duanwen.jobs import job
from duanwen.model.card import model_card, score_model
from duanwen.model.folder import write_model

with job(snakemake):
    parts, params = dict(snakemake.input), snakemake.params
    sentences, gold = parts.pop("sentences"), dict(zip(params.names, parts.pop("gold"), strict=True))
    scores = dict(zip(params.names, map(read_scores, parts.pop("scores")), strict=True))

    def card(folder: Path) -> str:
        own = {
            name: score_model(load(folder), path, params.settings["encoding"]) for name, path in gold.items()
        }
        summary = "Finds entities in short text: one small tagger and a lexicon, distilled from a full model."
        return model_card(summary, params.settings, sentences=sentences, scores=scores, own=own)

    write_model(parts, snakemake.output.model, root="results", thresholds=params.thresholds, card=card)
