"""Where everything is under `results/`. Braces are the rules' wildcards."""

from pathlib import Path

RESULTS = Path("results")
LEDGER = RESULTS / ".ledger"
OUTDATED = RESULTS / "outdated"
LOGS = RESULTS / "logs"

MODEL, FAST_MODEL = RESULTS / "model", RESULTS / "model-fast"
CARD = "README.md"
ENCODER = RESULTS / "encoders/{key}"
PAGE = RESULTS / "report/{page}.html"

PREDICTIONS, TAGGED = RESULTS / "{name}_preds.conll", RESULTS / "{name}_preds.jsonl"
SCORES, ABLATION = RESULTS / "{name}_scores.json", RESULTS / "{name}_ablation.tsv"
LINKS, LINK_SCORES = RESULTS / "{name}_links.jsonl", RESULTS / "{name}_link_scores.json"

_KNOWLEDGE = RESULTS / "knowledge"
DUMP_PART, ARTICLES = _KNOWLEDGE / "wikidata/{part}.parquet", _KNOWLEDGE / "articles.parquet"
ITEMS, ROOTS = _KNOWLEDGE / "items.parquet", _KNOWLEDGE / "roots.parquet"

_LINKING = RESULTS / "linking"
KNOWLEDGE_BASE, ENTITY_VECTORS = _LINKING / "base", _LINKING / "vectors.npy"
LINKER, WIKIDATA_LINKER = _LINKING / "linker", _LINKING / "wikidata"


def filled(pattern: Path, **wildcards: object) -> Path:
    return Path(str(pattern).format(**wildcards))


def log(name: str) -> Path:
    return LOGS / f"{name}.log"


def receipt(folder: Path) -> Path:
    """Stands for a model folder among a rule's outputs, which Snakemake deletes before it runs the rule."""
    return LEDGER / f"{folder.name}.written"


class Trained:
    """The parts of a recogniser that adaptation and distillation make anew."""

    def __init__(self, folder: Path) -> None:
        self.tagger = folder / "taggers/{variant}/{fold}"
        self.name_counts, self.templates = folder / "name_counts", folder / "templates.parquet"
        self.ranker = folder / "ranker/model"


class Task(Trained):
    """One recogniser: that of `recognition`, or that of `mentions` for linking."""

    def __init__(self, name: str) -> None:
        folder, train, predicted = (RESULTS / name / part for part in ("", "train", "sets/{name}"))
        super().__init__(folder)
        tables = _KNOWLEDGE if name == "recognition" else folder
        self.lexicon_table, self.link_counts = tables / "lexicon.parquet", tables / "link_counts.parquet"
        self.lexicon, self.vectors = folder / "index", folder / "vectors.parquet"
        self.labelled, self.sentences = folder / "labelled.parquet", train / "sentences.parquet"
        self.examples, self.repaired = train / "examples.parquet", train / "repaired.parquet"
        self.states, self.inputs = train / "states/{key}.npy", train / "inputs/{variant}.npy"
        self.held_out_votes, self.candidates = train / "votes.parquet", train / "candidates.parquet"
        self.label_repairs, self.importance = folder / "label_repairs.tsv", folder / "ranker/importance.tsv"
        self.texts, self.entities = predicted / "texts.parquet", predicted / "entities.parquet"
        self.votes = predicted / "votes/{shard}-of-{shards}.parquet"
        self.adapted, self.sample = Trained(folder / "adapted"), folder / "adapted/{sample}.parquet"
        self.student = Trained(folder / "student")


TASK, RECOGNITION, MENTIONS = Task("{task}"), Task("recognition"), Task("mentions")
