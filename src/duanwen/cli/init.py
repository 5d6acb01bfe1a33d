"""`duanwen init`: a folder to start from."""

import filecmp
import logging
import shlex
import shutil
from argparse import Namespace
from pathlib import Path

from duanwen.files import atomic
from duanwen.pipeline.packaged import CONFIG, ROOT

logger = logging.getLogger(__name__)


def main(arguments: Namespace) -> None:
    folder = Path(arguments.folder)
    write_project(folder)
    print(f"To run the example: cd {shlex.quote(str(folder))} && duanwen run")
    print(f"For your own data, change the paths in {folder / CONFIG}.")


def write_project(folder: Path) -> None:
    """Copy the configs, the example and the cluster profile. A file that is there already is kept."""
    sources = (path for part in ("config", "example", "slurm") for path in sorted((ROOT / part).rglob("*")))
    for source in filter(Path.is_file, sources):
        target = folder / source.relative_to(ROOT)
        if not target.exists():
            with atomic(target) as scratch:
                shutil.copyfile(source, scratch)
        elif not filecmp.cmp(source, target):
            logger.warning("Kept your %s. Delete it first to get the packaged one.", target)
