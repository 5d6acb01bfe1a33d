"""The `duanwen` command. Each subcommand imports what it needs only when it runs."""

import logging
import signal
import sys
from importlib import import_module

from duanwen.cli.arguments import build_parser
from duanwen.errors import DuanwenError


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        if sys.argv[1:2] == ["run"]:
            # Its options are Snakemake's, and it has jobs to stop on Ctrl-C.
            import_module("duanwen.cli.run").main(sys.argv[2:])
            return
        arguments = build_parser().parse_args()
        # As for any filter, Ctrl-C or a reader that leaves ends the process at once and in silence.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        logging.basicConfig(format="duanwen: %(message)s")
        import_module(f"duanwen.cli.{arguments.command}").main(arguments)
    except (DuanwenError, OSError) as error:
        sys.exit(f"duanwen: {error}")
