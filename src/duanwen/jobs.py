"""What every workflow script does around its library call."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from hashlib import sha256
from pathlib import Path
from typing import Any

from duanwen.errors import DuanwenError
from duanwen.resume import hold_folder


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send progress to the rule's log, and show bad input as a message and not as a traceback."""
    hold_folder()
    os.environ["OMP_NUM_THREADS"] = str(snakemake.threads)
    with Path(snakemake.log[0]).open("w", encoding="utf-8", buffering=1) as log:
        logging.basicConfig(stream=log, format="%(asctime)s %(message)s", force=True)
        logger = logging.getLogger("duanwen")
        logger.setLevel(logging.INFO)
        console = logging.StreamHandler()
        console.setLevel(logging.WARNING)
        logger.addHandler(console)
        try:
            with redirect_stderr(log):
                yield
        except DuanwenError as error:
            logger.error("Error: %s", error)
            sys.exit(1)
        except Exception:
            logger.exception("The job failed")
            sys.exit(1)


def checkpoint_of(snakemake: Any) -> Path:
    """A place that outlives a killed job, and that a job with other inputs or settings does not find."""
    state = [list(snakemake.params), [(path, Path(path).stat().st_mtime_ns) for path in snakemake.input]]
    return Path(f"{snakemake.output[0]}.{sha256(repr(state).encode()).hexdigest()[:12]}.checkpoint")
