from pathlib import Path

from duanwen import load
from duanwen.jobs import job
from duanwen.model.card import model_card, score_model
from duanwen.model.folder import write_model

with job(snakemake):
    parts, params = dict(snakemake.input), snakemake.params
    sentences, files = parts.pop("sentences"), dict(zip(params.names, parts.pop("gold"), strict=True))

    def card(folder: Path) -> str:
        model = load(folder)
        scores = {name: score_model(model, path, params.settings["encoding"]) for name, path in files.items()}
        summary = "Finds entities in short text: one small tagger and a lexicon, distilled from a full model."
        return model_card(summary, params.settings, sentences=sentences, scores=scores)

    write_model(parts, snakemake.output.model, root="results", card=card)
