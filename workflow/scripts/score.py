from duanwen.corpus.sentences import read_sentences
from duanwen.evaluation.predictions import Predictions
from duanwen.evaluation.recognition import score_set, write_scores
from duanwen.jobs import job

with job(snakemake):
    scores = score_set(
        Predictions(snakemake.input.gold, snakemake.input.entities, snakemake.params.encoding),
        training=read_sentences(snakemake.input.training),
        lexicon=snakemake.input.lexicon,
        type_map=snakemake.params.type_map,
    )
    write_scores(scores, snakemake.output.scores, ablation=snakemake.output.ablation)
