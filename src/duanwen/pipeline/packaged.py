"""Where the workflow's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

ROOT = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]
"""The folder of the Snakefile: inside the package when installed from a wheel, or else the checkout."""

CONFIG = Path("config/config.yaml")
CONFIG_FILES_VARIABLE = "DUANWEN_CONFIG_FILES"
"""The driver gives Snakemake a copy of the config, and lists here the files that the user wrote."""


def find_profile(name: str, folder: Path) -> str:
    """`slurm` is the one in the current folder, or in the run's, or else the one that comes with duanwen."""
    if name != "slurm":
        return name
    return str(next(place / name for place in (Path.cwd(), folder, ROOT) if (place / name).exists()))
