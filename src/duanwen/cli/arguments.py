"""Every option of every subcommand."""

import argparse

from duanwen import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="duanwen", description="Find, type and link entities in short Chinese text."
    )
    parser.add_argument("--version", action="version", version=f"duanwen {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    init = command("init", "write a commented config, the example and the slurm profile")
    init.add_argument("folder", metavar="DIR", nargs="?", default=".", help="default: the current folder")

    command("run", "run the workflow in the current folder; takes any option of snakemake")

    tag = command("tag", "find entities: a text a line gives JSON Lines, and a .conll file gives CoNLL")
    _add_prediction_options(tag, "conll", "conll for a name that ends in .conll, .bio or .bmes")

    link = command("link", "find and link entities: a text a line, or CCKS JSON Lines, gives JSON Lines")
    _add_prediction_options(link, "ccks", "ccks if the first line is a JSON object")

    score = command("score", "score a file of predictions: CoNLL, or CCKS JSON Lines")
    score.add_argument("gold", metavar="GOLD", help="the labelled file")
    score.add_argument("predicted", metavar="PREDICTED", help="the predictions, or - for standard input")
    score.add_argument("--input", choices=["conll", "ccks"], help="default: ccks if GOLD is .json or .jsonl")
    score.add_argument("--json", action="store_true", help="print the scores as JSON")
    _add_encoding(score)
    return parser


def _add_prediction_options(parser: argparse.ArgumentParser, layout: str, rule: str) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="plain or compressed; default: standard input")
    add("--model", metavar="DIR", default="results/model", help="the model folder; default: %(default)s")
    add("--input", choices=["text", layout], help=f"the format of FILE; default: {rule}, else text")
    add("--highlight", action="store_true", help="show each text with its entities marked, for people")
    add(
        "--threshold",
        type=_probability,
        metavar="P",
        help="the confidence that an entity must exceed; default: the one chosen in training",
    )
    add(
        "--add-names",
        metavar="FILE",
        action="append",
        default=[],
        help="names to find, on each line a name, a tab and its type; may be repeated",
    )
    add(
        "--block-names",
        metavar="FILE",
        action="append",
        default=[],
        help="names never to return, one a line; may be repeated",
    )
    _add_encoding(parser)


def _add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default="utf-8",
        help="of the input, such as gb18030; default: %(default)s. Output is always UTF-8",
    )


def _probability(value: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")


def _encoding(value: str) -> str:
    try:
        "a".encode(value)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{value!r} is no text encoding; try gb18030 or utf-16") from None
    return value
