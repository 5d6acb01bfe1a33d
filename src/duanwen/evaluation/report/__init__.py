"""The pages of `snakemake --report`: plain HTML that needs no network."""
