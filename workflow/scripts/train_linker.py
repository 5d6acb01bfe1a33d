from duanwen.jobs import job
from duanwen.linking.detection import read_training
from duanwen.linking.settings import DisambiguationSettings
from duanwen.linking.train import train_linker, train_paper_linker

with job(snakemake):
    inputs, params, folder = snakemake.input, snakemake.params, snakemake.output.linker
    documents, settings = (
        read_training(inputs.train, params.encoding),
        DisambiguationSettings(**params.disambiguation),
    )
    if settings.method == "paper":
        train_paper_linker(documents, folder, base=inputs.base, settings=settings, seed=params.seed)
    else:
        train_linker(
            documents,
            folder,
            base=inputs.base,
            vectors=inputs.vectors,
            encoder=inputs.encoder,
            seed=params.seed,
        )
