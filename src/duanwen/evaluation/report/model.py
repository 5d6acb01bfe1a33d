"""The pages on what the recogniser learnt."""

import pandas as pd

from duanwen.evaluation.report.pages import Section, write_page
from duanwen.files import StrPath

_TOP = 100


def write_importance(path: StrPath, importance: StrPath) -> None:
    table = pd.read_csv(importance, sep="\t", keep_default_na=False)
    table = table[table["gain"] > 0].sort_values("gain", ascending=False)
    table = table[["feature"]].assign(**{"share of gain": table["gain"] / table["gain"].sum()})
    write_page(path, "Feature importance", [Section("The features that the ranker uses", table)])


def write_templates(path: StrPath, templates: StrPath) -> None:
    table = pd.read_parquet(templates, columns=["pattern", "support", "precision"])
    top = table.sort_values(["support", "precision", "pattern"], ascending=[False, False, True]).head(_TOP)
    write_page(path, "Templates", [Section(f"The {len(top)} most frequent of {len(table):,}", top)])
