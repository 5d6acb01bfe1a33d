"""The whole config, validated."""

import filecmp
import os
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path, PurePath
from typing import Any, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.config_file import key_lines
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


def parse_config(values: Mapping[str, Any], files: Sequence[StrPath] = ()) -> Config:
    """`files` are those that the values were read from, so that a mistake is given with its line."""
    places = {key: f"{file}, line {line}: " for file in files for key, line in key_lines(file).items()}
    try:
        return Config.model_validate(_with_plain_paths(values))
    except ValidationError as error:
        problems = "\n".join(f"  {places.get(key, '')}{text}" for key, text in map(_explain, error.errors()))
        raise DuanwenError(f"The config cannot be used:\n{problems}") from None


def _with_plain_paths(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_with_plain_paths(key): _with_plain_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_plain_paths, value))
    is_path = isinstance(value, PurePath) or (isinstance(value, str) and value.startswith("~"))
    return os.path.expanduser(value) if is_path else value  # noqa: PTH111, which would refuse `~draft.txt`


def _explain(problem: Mapping[str, Any]) -> tuple[str, str]:
    """The dotted key that is at fault, and what is wrong with it."""
    *section, name = [*map(str, problem["loc"])] or [""]
    place, message = ".".join([*section, name]), problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "missing" and (close := get_close_matches(name, map(str, problem["input"]), n=1)):
        place = ".".join([*section, close[0]])
        message = f"there is no `{name}`. Did you mean {name!r}?"
    elif problem["type"] == "extra_forbidden":
        message = f"unknown key. {_suggestion(section, name)}"
    elif problem["type"] not in ("value_error", "missing"):
        message += f", not {problem['input']!r}"
    return place or message.partition(":")[0], f"{place}: {message}" if place else message


def _suggestion(section: list[str], name: str) -> str:
    """The key that is spelt most like it, and of those the one that is nearest."""
    keys = list(_all_keys(Config))
    if not (close := get_close_matches(name, {key[-1] for key in keys}, n=1)):
        return "See docs/configuration.md."
    alike = (key for key in keys if key[-1] == close[0])
    *home, meant = max(alike, key=lambda key: (sum(map(str.__eq__, key, section)), -len(key)))
    is_here = meant != name and (home == section or "*" in home)
    return f"Did you mean {meant if is_here else '.'.join([*home, meant])!r}?"


def _all_keys(kind: Any) -> Iterator[list[str]]:
    """`*` stands for a name of the user's, or a place in a list."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield [name]
            yield from ([name, *key] for key in _all_keys(field.annotation))
    for inner in get_args(kind):
        is_collection = get_origin(kind) in (dict, list) or inner is Source
        yield from (["*", *key] if is_collection else key for key in _all_keys(inner))
