from duanwen.linking.train import train_configured
from duanwen.pipeline.jobs import job

inputs, outputs, params = snakemake.input, snakemake.output, snakemake.params

with job(snakemake):
    train_configured(
        params.train,
        outputs.linker,
        base=inputs.base,
        vectors=inputs.vectors,
        encoder=inputs.encoder,
        settings=params.settings,
        seed=params.seed,
    )
