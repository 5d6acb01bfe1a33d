"""`duanwen run`: Snakemake, on the packaged workflow."""

import logging
from pathlib import Path

import snakemake.cli

from duanwen.cli.init import write_project
from duanwen.pipeline.packaged import CONFIG, ROOT

logger = logging.getLogger(__name__)


def main(options: list[str]) -> None:
    given = snakemake.cli.get_argument_parser().parse_args(options)
    folder = Path(given.directory or ".")
    if not (given.configfile or given.config or given.profile or (folder / CONFIG).exists()):
        logger.warning("There is no %s and no --configfile, so this writes the example and runs it.", CONFIG)
        write_project(folder)
    cores = [] if given.cores or given.jobs or given.profile else ["--cores", "all"]
    snakemake.cli.main([*cores, "--snakefile", str(ROOT / "Snakefile"), *with_packaged_profile(options)])


def with_packaged_profile(options: list[str]) -> list[str]:
    """`--profile slurm` means ./slurm where there is one, and else the profile that comes with duanwen."""
    if Path("slurm").exists():
        return options
    return [
        option.removesuffix("slurm") + str(ROOT / "slurm")
        if option == "--profile=slurm" or (before, option) == ("--profile", "slurm")
        else option
        for before, option in zip(["", *options], options, strict=False)
    ]
