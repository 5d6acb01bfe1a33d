from duanwen.jobs import job
from duanwen.model.card import model_card
from duanwen.model.folder import write_model

with job(snakemake):
    inputs = dict(snakemake.input)
    card = model_card(
        snakemake.params.settings, sentences=inputs.pop("sentences"), scores=inputs.pop("scores")
    )
    write_model(inputs, snakemake.output.model, root="results", card=card)
