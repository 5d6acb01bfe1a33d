"""Turn the knowledge tables into the folder that `Lexicon` opens."""

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from duanwen.files import StrPath, atomic_folder
from duanwen.knowledge.lexicon.index import LexiconInfo, entry_dtype
from duanwen.knowledge.lexicon.names import NameSet


def compile_lexicon(lexicon: pa.Table, link_counts: pa.Table, folder: StrPath, *, pages: int) -> None:
    lexicon = lexicon.sort_by("name")
    typed, sourced, hinted = (_flatten(lexicon[column]) for column in ("types", "sources", "hints"))
    hint_types = pc.struct_field(hinted[1], "type")
    info = LexiconInfo(
        types=_distinct(typed[1], hint_types, link_counts["type"]),
        sources=_distinct(sourced[1]),
        pages=pages,
        names=len(lexicon),
    )
    entries = np.zeros(len(lexicon), entry_dtype(info))
    entries["types"][typed[0], _positions(typed[1], info.types)] = 1
    entries["sources"][sourced[0], _positions(sourced[1], info.sources)] = 1
    shares = pc.struct_field(hinted[1], "share").to_numpy()
    entries["hints"][hinted[0], _positions(hint_types, info.types)] = shares.round(2)
    linked = pc.index_in(link_counts["name"], lexicon["name"]).to_numpy()
    entries["links"][linked, _positions(link_counts["type"], info.types)] = link_counts["links"].to_numpy()
    for count in ("documents", "inlinks", "sitelinks"):
        entries[count] = lexicon[count].to_numpy()
    entries["qualifiers"] = pc.list_value_length(lexicon["qualifiers"]).to_numpy()
    names = lexicon["name"].to_pylist()
    entries["extensions"] = _extensions(names)
    distinct, values = np.unique(entries.view(f"V{entries.itemsize}"), return_inverse=True)
    with atomic_folder(folder) as scratch:
        (scratch / "lexicon.json").write_bytes(msgspec.json.encode(info))
        np.save(scratch / "entries.npy", distinct.view(entries.dtype))
        NameSet.build(names, values).save(scratch)


def _flatten(lists: pa.ChunkedArray) -> tuple[np.ndarray, pa.ChunkedArray]:
    return pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists)


def _distinct(*columns: pa.ChunkedArray) -> list[str]:
    return sorted({value for column in columns for value in pc.unique(column).to_pylist()})


def _positions(column: pa.ChunkedArray, values: list[str]) -> np.ndarray:
    return pc.index_in(column, pa.array(values, pa.string())).to_numpy()


def _extensions(sorted_names: list[str]) -> np.ndarray:
    counts = np.zeros(len(sorted_names), np.int32)
    prefixes: list[int] = []
    for position, name in enumerate([*sorted_names, ""]):
        while prefixes and not name.startswith(sorted_names[prefixes[-1]]):
            closed = prefixes.pop()
            counts[closed] = position - closed - 1
        prefixes.append(position)
    return counts
