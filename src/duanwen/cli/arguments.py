"""Every option of every subcommand."""

import argparse
import re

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

    tag = command("tag", "find entities in lines of text, a table's column or a .conll file")
    _add_prediction_options(tag, "conll", "conll for a name that ends in .conll, .bio, .bmes or the like")

    link = command("link", "find and link entities in lines of text, a table's column or CCKS JSON")
    _add_prediction_options(link, "ccks", "ccks if the first line is a JSON object")

    score = command("score", "score a file of predictions: CoNLL or spans in any mix, or CCKS JSON")
    score.add_argument("gold", metavar="GOLD", help="the labelled file")
    score.add_argument("predicted", metavar="PREDICTED", help="the predictions, or - for standard input")
    score.add_argument(
        "--input",
        choices=["conll", "ccks"],
        help="conll is for spans too; default: ccks if GOLD has mention_data",
    )
    score.add_argument("--json", action="store_true", help="print the scores as JSON")
    _add_encoding(score)
    return parser


def _add_prediction_options(parser: argparse.ArgumentParser, layout: str, rule: str) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", nargs="?", default="-", help="plain or compressed; default: standard input")
    add("--model", metavar="DIR", default="results/model", help="the model folder; default: %(default)s")
    kind, result = parser.add_mutually_exclusive_group(), parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--input", choices=["text", layout], help=f"the format of FILE; default: {rule}, else a table or text"
    )
    kind.add_argument(
        "--column",
        type=_column,
        metavar="NAME",
        help="a table's column of texts; default: text. In a table with no header, its number from 1",
    )
    add("--sheet", metavar="NAME", help="a workbook's sheet, or its number from 1; default: the first")
    result.add_argument(
        "--output",
        metavar="FILE",
        help="write the rows and their entities as .csv, .tsv, .xlsx, .parquet or .jsonl; "
        "default: JSON Lines on standard output",
    )
    result.add_argument("--highlight", action="store_true", help="show each text with its entities marked")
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
        help="names to find: a table or list with a type for each; may be repeated",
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
        help="of input that is not Unicode, such as gb18030; default: detected. Output is always UTF-8",
    )


def _column(value: str) -> str | int:
    return int(value) if re.fullmatch("[1-9][0-9]?", value) else value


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
