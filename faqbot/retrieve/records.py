"""A list of JSON objects on disk, read one at a time, so that processes share its pages."""

import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Record = dict[str, Any]


def write_records(records: Iterable[Record], file: Path) -> None:
    offsets = array("q", [0])
    with file.open("wb") as lines:
        for record in records:
            line = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
            offsets.append(offsets[-1] + lines.write(line))
    np.save(file.with_suffix(".offsets.npy"), np.asarray(offsets))


class Records:
    def __init__(self, file: Path):
        self._offsets = np.asarray(np.load(file.with_suffix(".offsets.npy"), mmap_mode="r"))
        self._bytes = np.asarray(np.memmap(file, mode="r")) if len(self) else np.zeros(0, np.uint8)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> Record:
        return json.loads(self._bytes[self._offsets[number] : self._offsets[number + 1]].tobytes())

    def __iter__(self) -> Iterator[Record]:
        return map(self.__getitem__, range(len(self)))
