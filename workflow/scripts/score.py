from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.recognition import score_set, write_scores
from duanwen.pipeline.jobs import job
from duanwen.text.sentences import read_sentences

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    scores = score_set(
        Predictions(params.gold, inputs.entities),
        training=[sentence for path in inputs.training for sentence in read_sentences(path)],
        lexicon=inputs.table,
        type_map=params.type_map,
    )
    write_scores(scores, outputs.scores, ablation=outputs.ablation)
