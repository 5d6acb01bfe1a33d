"""The whole config, validated."""

import filecmp
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from duanwen.adapt.settings import AdaptSettings
from duanwen.distil.settings import DistilSettings
from duanwen.errors import DuanwenError
from duanwen.knowledge.settings import Download, KnowledgeSettings, Paths
from duanwen.linking.settings import LinkingSettings
from duanwen.recipe import Recipe
from duanwen.settings import Settings, check_set_name


class DataSettings(Settings):
    """Every key but `train` names a set: a CoNLL file to be predicted."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]

    train: Paths = Field(min_length=1)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.sets:
            check_set_name(name)
        return self

    @property
    def sets(self) -> dict[str, str]:
        return self.__pydantic_extra__

    def paths(self) -> dict[str, str]:
        return {f"train.{number}": path for number, path in enumerate(self.train)} | self.sets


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
    encoding: str = "utf-8"
    seed: int = Field(default=0, ge=0, lt=2**31)

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, value: str) -> str:
        try:
            "a".encode(value)
        except LookupError:
            raise ValueError(f"{value!r} is not a text encoding, such as utf-8 or gb18030") from None
        return value

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not self.data and not self.linking:
            raise ValueError("there is nothing to train on: set `data.train`, or `linking`")
        if self.adapt.paths() and not self.data:
            raise ValueError("`adapt` fits the recogniser that `data` trains, and there is no `data`")
        for task, recipe in self.recipes().items():
            if (name := recipe.taggers.needing_vectors()) and not self.knowledge.word_vectors:
                raise ValueError(
                    f"the {task} variant {name!r} reads word vectors: set knowledge.word_vectors"
                )
        for key, path in self.paths().items():
            if not Path(path).is_file() and path not in self.downloads:
                raise ValueError(f"{key.removesuffix('.0')}: there is no file {path!r} (from {Path.cwd()})")
        return self

    def paths(self) -> dict[str, str]:
        """Every input file, by its dotted key."""
        sections = {name: getattr(self, name) for name in ("data", "knowledge", "adapt", "linking")}
        return {
            f"{name}.{key}": path
            for name, part in sections.items()
            if part
            for key, path in part.paths().items()
        }

    def recipes(self) -> dict[str, Recipe]:
        """The recognisers to be trained, by task."""
        recipes = {"recognition": self.data and self, "mentions": self.linking and self.linking.detection}
        return {
            task: recipe.with_word_sets() if self.knowledge.word_vectors else recipe
            for task, recipe in recipes.items()
            if recipe
        }

    def is_trained_on(self, path: str) -> bool:
        """Whether a file, under whatever name, is training data. Its scores would mean nothing."""
        trained = [*(self.data.train if self.data else []), *filter(None, [self.adapt.labelled])]
        trained += [self.linking.train] if self.linking else []
        present = [other for other in trained if Path(other).exists() and Path(path).exists()]
        return path in trained or any(filecmp.cmp(path, other, shallow=False) for other in present)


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
