"""`duanwen init`: a folder to start from."""

import filecmp
import logging
import shlex
import shutil
from argparse import Namespace
from pathlib import Path

from duanwen.files import atomic
from duanwen.pipeline.packaged import ROOT

logger = logging.getLogger(__name__)

_NEXT = """\
The project is in {}. To train on your own data:

{}  $EDITOR config/config.yaml  # put your paths in the place of the example's
  duanwen run

Or first see every stage on the example, with `duanwen run --configfile config/tour.yaml`."""


def main(arguments: Namespace) -> None:
    folder = Path(arguments.folder)
    write_project(folder)
    print(
        _NEXT.format(folder.resolve(), "" if folder.samefile(".") else f"  cd {shlex.quote(str(folder))}\n")
    )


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
