"""What a config asks for, in terms of the paths of `layout`."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from duanwen.evaluation.sets import ScoredSet
from duanwen.formats.ccks import has_links
from duanwen.formats.labelled import is_labelled
from duanwen.formats.source import COMPRESSED, Source
from duanwen.pipeline import layout
from duanwen.pipeline.config import Config
from duanwen.pipeline.layout import RECOGNITION, Task, filled
from duanwen.pipeline.resources import megabytes
from duanwen.recognition.parts import Parts
from duanwen.recognition.templates.settings import TemplateSettings

_SCORE_PAGES = ("ablation", "types", "unseen", "precision_recall", "calibration", "coverage")


class Plan:
    def __init__(self, config: Config) -> None:
        self.config, self.recipes = config, config.recipes()
        data, linking = config.data, config.linking
        self.sets = {"recognition": data.sets if data else {}, "mentions": linking.sets if linking else {}}
        self.scored = {
            name: ScoredSet(source, filled(RECOGNITION.entities, name=name), filled(layout.SCORES, name=name))
            for name, source in self._with_labels("recognition", is_labelled).items()
        }
        self.link_scores = {
            name: filled(layout.LINK_SCORES, name=name)
            for name in self._with_labels("mentions", lambda source: has_links(source, source.encoding))
        }
        self.linking_encoder = linking.encoder if linking else None
        self.encoders = {
            key: one for recipe in self.recipes.values() for key, one in recipe.encoders().items()
        }
        self.encoders |= {one.key: one for one in filter(None, [self.linking_encoder])}
        # A part's table is named after its path, so that adding or reordering parts leaves the others alone.
        self.dump_parts = {sha256(s.path.encode()).hexdigest()[:12]: s for s in config.knowledge.wikidata}
        self.samples = {sample: filled(RECOGNITION.sample, sample=sample) for sample in config.adapt.samples}

    def _with_labels(self, task: str, has_labels: Callable[[Source], bool]) -> dict[str, Source]:
        return {
            name: source
            for name, source in self.sets[task].items()
            if Path(source).exists() and has_labels(source) and not self.config.is_trained_on(source)
        }

    def targets(self) -> list[Path]:
        """What users take away from a whole run."""
        named: dict[Path, Mapping[str, object]] = {
            layout.PREDICTIONS: self.sets["recognition"],
            layout.TAGGED: self.sets["recognition"],
            layout.SCORES: self.scored,
            layout.ABLATION: self.scored,
            layout.LINKS: self.sets["mentions"],
            layout.LINK_SCORES: self.link_scores,
        }
        return [
            *(filled(pattern, name=name) for pattern, names in named.items() for name in names),
            *(filled(layout.PAGE, page=page) for page in self.pages()),
            *([RECOGNITION.label_repairs, layout.FAST_MODEL] if self.config.data else []),
            layout.MODEL,
        ]

    def pages(self) -> list[str]:
        return [
            *(["importance", "templates"] if self.config.data else []),
            *(_SCORE_PAGES if self.scored else ()),
            *(f"errors/{name}" for name in self.scored),
            *(["linking"] if self.link_scores else []),
        ]

    def shards(self, task: str, name: str) -> list[Path]:
        """A predicted file's votes."""
        source = self.sets[task][name]
        size = megabytes([source]) * (5 if re.search(f"{COMPRESSED}$", source.path) else 1)
        count = max(1, math.ceil(size / self.config.cluster.shard_megabytes))
        count = (
            8 if source.path in self.config.downloads else count
        )  # its size is not known before it arrives
        return [filled(Task(task).votes, name=name, shard=shard, shards=count) for shard in range(count)]

    def type_map(self, task: str) -> dict[str, str]:
        return self.config.knowledge.type_map if task == "recognition" else {}

    def templates(self, task: str) -> TemplateSettings:
        """The settings that training reads."""
        return self.recipes[task].templates.model_copy(update={"from_predicted_text": False})

    def local_encoder(self, key: str) -> Path | None:
        folder = Path(self.encoders[key].name)
        return folder if folder.is_dir() else None

    def encoder(self, task: str, variant: str) -> Path | None:
        settings = self.recipes[task].encoder_of(variant)
        return filled(layout.ENCODER, key=settings.key) if settings else None

    def linker_encoders(self) -> dict[str, Path]:
        return {one.key: filled(layout.ENCODER, key=one.key) for one in filter(None, [self.linking_encoder])}

    def frozen_encoders(self, task: str, variants: Sequence[str] = ()) -> list[str]:
        """The keys of the shared encoders that some variants read: by default, all of them."""
        recipe = self.recipes[task]
        encoders = map(recipe.encoder_of, variants or recipe.taggers.variants)
        return [] if recipe.taggers.training.fine_tune else list({one.key: 0 for one in encoders if one})

    def states(self, task: str, variants: Sequence[str] = ()) -> dict[str, Path]:
        return {key: filled(Task(task).states, key=key) for key in self.frozen_encoders(task, variants)}

    def first_variant(self, task: str) -> list[str]:
        return list(self.recipes[task].taggers.variants)[:1]

    def voters(self, task: str, variants: Sequence[str] = (), *, adapted: bool = False) -> Parts:
        """A recogniser's parts as far as the vote: from the first training, or `adapted`."""
        paths, taggers = Task(task), self.recipes[task].taggers
        trained = self._trained(task, adapted)
        return Parts(
            taggers=[
                filled(trained.tagger, variant=variant, fold=fold)
                for variant in variants or taggers.variants
                for fold in range(taggers.folds)
            ],
            lexicon=paths.lexicon,
            name_counts=trained.name_counts,
            encoders={key: filled(layout.ENCODER, key=key) for key in self.frozen_encoders(task, variants)},
            vectors=paths.vectors if taggers.needing_vectors() else None,
        )

    def parts(self, task: str, *, adapted: bool = True) -> Parts:
        trained = self._trained(task, adapted)
        return self.voters(task, adapted=adapted)._replace(templates=trained.templates, ranker=trained.ranker)

    def _trained(self, task: str, adapted: bool) -> layout.Trained:
        return Task(task).adapted if adapted and task == "recognition" and self.samples else Task(task)

    def student(self) -> Parts:
        student = RECOGNITION.student
        taggers = [filled(student.tagger, variant="student", fold=0)]
        return Parts(taggers, RECOGNITION.lexicon, student.name_counts, {}, ranker=student.ranker)

    def learned_from(self, task: str) -> dict[str, Path]:
        """The tables of all text that a recogniser was trained on."""
        return {"sentences": Task(task).sentences, **(self.samples if task == "recognition" else {})}

    def model(self, *, fast: bool) -> Mapping[str, Any]:
        """What goes into a model folder. See `model.assemble.write_model`."""
        config = self.config
        parts = {"recognition": self.student()} if fast else {task: self.parts(task) for task in self.recipes}
        links = bool(config.linking) and not fast
        return {
            "recognisers": parts,
            "thresholds": {task: self.recipes[task].ranker.threshold for task in parts},
            "encoders": {key: path for one in parts.values() for key, path in one.encoders.items()}
            | (self.linker_encoders() if links else {}),
            "linker": layout.LINKER if links else None,
            "wikidata": layout.WIKIDATA_LINKER if config.knowledge.wikidata and not config.linking else None,
            "sentences": {task: Task(task).sentences for task in parts},
            "sets": self.scored,
            "settings": config.model_dump(mode="json", exclude={"cluster", "downloads"}),
            "fast": fast,
        }
