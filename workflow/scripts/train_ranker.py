from duanwen.jobs import job
from duanwen.ranker.settings import RankerSettings
from duanwen.ranker.train import train_ranker

with job(snakemake):
    train_ranker(
        snakemake.input.candidates,
        snakemake.output.ranker,
        snakemake.output.importance,
        settings=RankerSettings(**snakemake.params.ranker),
        type_map=snakemake.params.type_map,
        seed=snakemake.params.seed,
    )
