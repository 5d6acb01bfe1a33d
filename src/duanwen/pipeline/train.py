"""The workflow as a function."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from duanwen.encoder.settings import EncoderSettings
from duanwen.errors import DuanwenError
from duanwen.files import StrPath
from duanwen.formats.config_file import read_config
from duanwen.formats.source import Source
from duanwen.model.model import Model, load
from duanwen.pipeline import layout
from duanwen.pipeline.config import parse_config
from duanwen.pipeline.display import console_for
from duanwen.pipeline.driver import drive
from duanwen.pipeline.packaged import find_profile
from duanwen.pipeline.summary import print_scores
from duanwen.settings import listed


def train(
    config: Mapping[str, Any] | StrPath,
    folder: StrPath,
    *,
    cores: int | None = None,
    profile: StrPath | None = None,
    quiet: bool = False,
) -> Model:
    """Run the workflow in `folder`, as `duanwen run` does, and return the model in its `results/model`.

    >>> model = duanwen.train({"data": {"train": "train.conll", "dev": "dev.conll"}}, "my-run")
    >>> [entity.text for entity in model.predict(["北京明天天气怎么样"])[0]]
    ['北京']

    Relative paths start from the current folder. Those in a config file that lies inside `folder` start from
    there, as they do for `duanwen run`. Only what has changed since the last call is made again.

    By default all `cores` are used, and a Snakemake `profile` such as "slurm" sends the jobs to a cluster.
    Progress and scores go to standard error, or only warnings if `quiet`. A failure raises `DuanwenError`.
    """
    folder = Path(folder).expanduser().resolve()
    if isinstance(config, Mapping):
        files, values = [], to_jsonable_python(dict(config), fallback=_plain)
    else:
        files = [Path(config).expanduser()]
        values = read_config(files[0])
    if folder != Path.cwd() and not any(file.parent.resolve().is_relative_to(folder) for file in files):
        values = _anchored(values, parse_config(values, files))
        if downloads := values.get("downloads"):
            values["downloads"] = {_absolute(path): source for path, source in downloads.items()}
    options = [f"--profile={find_profile(os.fspath(profile), folder)}"] if profile else []
    options += [f"--cores={cores or 'all'}"] if cores or not profile else []
    status = drive(values, folder, options, files=files, show="warnings" if quiet else "progress")
    if not quiet:
        print_scores(console_for(sys.stderr), status, folder)
    return load(folder / layout.MODEL)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise DuanwenError(
        f"The config holds a {type(value).__name__}. Save the data to a file, and give its path instead."
    )


def _anchored(given: Any, parsed: Any) -> Any:
    """The config as it was given, with an absolute path wherever parsing found a file or a folder."""
    if isinstance(parsed, Source):
        return (given if isinstance(given, dict) else {}) | {"path": _absolute(parsed.path)}
    if isinstance(parsed, EncoderSettings) and given and Path(parsed.name).expanduser().is_dir():
        return given | {"name": _absolute(parsed.name)}
    if isinstance(parsed, list) and parsed and isinstance(parsed[0], Source):
        return [_anchored(*pair) for pair in zip(listed(given), parsed, strict=True)]
    if isinstance(given, dict) and isinstance(parsed, BaseModel | dict):
        return {key: _anchored(value, dict(parsed).get(key)) for key, value in given.items()}
    return given


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())
