"""The whole config, validated."""

import filecmp
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duanwen.errors import DuanwenError
from duanwen.formats.source import Encoding, Source, Sources
from duanwen.knowledge.settings import Download, KnowledgeSettings
from duanwen.linking.settings import LinkingSettings
from duanwen.recognition.adapt.settings import AdaptSettings
from duanwen.recognition.distil.settings import DistilSettings
from duanwen.recognition.recipe import Recipe
from duanwen.settings import Settings, check_set_name, find_all


class DataSettings(Settings):
    """Every key but `train` names a set: a CoNLL file to be predicted."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Source]

    train: Sources = Field(min_length=1)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.sets:
            check_set_name(name)
        return self

    @property
    def sets(self) -> dict[str, Source]:
        return self.__pydantic_extra__


class ClusterSettings(Settings):
    gpus: bool = True
    """Whether the neural rules ask for a GPU."""
    shard_megabytes: float = Field(default=2.0, gt=0)
    """How much of a file to be predicted goes to one job."""


class Config(Recipe):
    data: DataSettings | None = None
    knowledge: KnowledgeSettings = KnowledgeSettings()
    adapt: AdaptSettings = AdaptSettings()
    linking: LinkingSettings | None = None
    distil: DistilSettings = DistilSettings()
    cluster: ClusterSettings = ClusterSettings()
    downloads: dict[str, Download] = Field(default_factory=dict)
    """Input paths that are fetched when they are missing."""
    encoding: Encoding = "utf-8"
    """Of each file that names none of its own."""
    seed: int = Field(default=0, ge=0, lt=2**31)

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not self.data and not self.linking:
            raise ValueError("there is nothing to train on: set `data.train`, or `linking`")
        if self.adapt.samples and not self.data:
            raise ValueError("`adapt` fits the recogniser that `data` trains, and there is no `data`")
        for task, recipe in self.recipes().items():
            if (name := recipe.taggers.needing_vectors()) and not self.knowledge.word_vectors:
                raise ValueError(
                    f"the {task} variant {name!r} reads word vectors: set knowledge.word_vectors"
                )
        for key, source in find_all(self, Source):
            if not Path(source).is_file() and source.path not in self.downloads:
                raise ValueError(
                    f"{key.removesuffix('.0')}: there is no file {source.path!r} (from {Path.cwd()})"
                )
            if "encoding" not in source.model_fields_set:
                # Frozen for everyone else: nothing has seen the source yet.
                object.__setattr__(source, "encoding", self.encoding)
        return self

    def recipes(self) -> dict[str, Recipe]:
        """The recognisers to be trained, by task."""
        recipes = {"recognition": self.data and self, "mentions": self.linking and self.linking.detection}
        return {
            task: recipe.with_word_sets() if self.knowledge.word_vectors else recipe
            for task, recipe in recipes.items()
            if recipe
        }

    def is_trained_on(self, source: Source) -> bool:
        """Whether a file, under whatever name, is training data. Its scores would mean nothing."""
        trained = [*(self.data.train if self.data else []), self.adapt.labelled]
        trained += [self.linking.train] if self.linking else []
        return any(
            other and Path(other).exists() and filecmp.cmp(source, other, shallow=False) for other in trained
        )


def parse_config(values: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        problems = "\n".join(f"  {_explain(problem)}" for problem in error.errors())
        raise DuanwenError(f"The config cannot be used:\n{problems}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(str(problem["loc"][-1]), _all_keys(Settings), n=1)
        close = [key for key in close if key != problem["loc"][-1]]
        return f"{place}: unknown key. " + (
            f"Did you mean {close[0]!r}?" if close else "See docs/configuration.md."
        )
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] not in ("value_error", "missing"):
        message += f", not {problem['input']!r}"
    return f"{place}: {message}" if place else message


def _all_keys(section: type[BaseModel]) -> set[str]:
    return set(section.model_fields).union(*map(_all_keys, section.__subclasses__()))
