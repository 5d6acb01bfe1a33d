"""Where the workflow's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

ROOT = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]
"""The folder of the Snakefile: inside the package when installed from a wheel, or else the checkout."""

CONFIG = Path("config/config.yaml")
