"""Snakemake as the driver's child process: it ends with the driver, and takes its local jobs along."""

import logging
import os
import signal
import threading
import time
from contextlib import suppress

import psutil

from duanwen.pipeline.events import Forwarder


def _interrupt(*_: object) -> None:
    # Ctrl-C comes from the terminal and again from the driver. The second must not stop the cleaning up.
    signal.signal(signal.SIGINT, lambda *_: None)
    for job in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            job.terminate()
    raise KeyboardInterrupt


def _watch(driver: int) -> None:
    while os.getppid() == driver:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_watch, args=[os.getppid()], daemon=True).start()
    for handler in (Forwarder(), logging.StreamHandler()):
        logging.getLogger("duanwen").addHandler(handler)

    import snakemake.cli

    snakemake.cli.main()
