"""Where the parts of a recogniser are."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Parts(NamedTuple):
    """Voting needs no templates or ranker."""

    taggers: Sequence[Path]
    lexicon: Path
    name_counts: Path
    encoders: Mapping[str, Path]
    """The shared encoders that the taggers read, by key."""
    vectors: Path | None = None
    templates: Path | None = None
    ranker: Path | None = None

    def map(self, change: Callable[[Any], Any]) -> "Parts":
        """With each path changed."""

        def changed(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {key: change(path) for key, path in value.items()}
            return list(map(change, value)) if isinstance(value, list) else value and change(value)

        return Parts(*map(changed, self))

    def with_paths(self, paths: Mapping[str, Any]) -> "Parts":
        """With some of the parts somewhere else."""
        return self._replace(**paths).map(Path)
