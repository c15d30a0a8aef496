"""What every job shares: the corpus and its matrices, a timer, and the call to our side."""

import functools
import gzip
import json
import os
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer

T = TypeVar("T")
Record = dict[str, Any]

THREADS = os.cpu_count() or 1
# Either side runs a job again, up to `Bench.runs` times, until it has spent this many seconds.
PATIENCE = 8.0


@dataclass
class Result:
    """One tool's time on one job, and the quality that it reached. Ours is named `patlas`."""

    job: str
    tool: str
    seconds: float | None = None
    quality: dict[str, Any] = field(default_factory=dict)


def read_records(path: Path) -> list[Record]:
    """The records of a JSON Lines file, gzipped or not."""
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
        return [json.loads(line) for line in lines]


def text_of(record: Record) -> str:
    return f"{record.get('title', '')}. {record.get('abstract', '')}"


def stemming_analyzer() -> Callable[[str], list[str]]:
    """The fastest stemming analyzer known for scikit-learn. Each starts with an empty cache."""
    stem = functools.cache(Stemmer.Stemmer("english").stemWord)
    words = re.compile("[a-z]{3,}").findall
    return lambda text: [stem(w) for w in words(text.lower()) if w not in ENGLISH_STOP_WORDS]


def read_array(path: str) -> NDArray[np.float32]:
    """An array that our side handed over."""
    return np.fromfile(path, np.float32, offset=16).reshape(np.fromfile(path, np.uint64, 2))


def read_matrix(path: str) -> sparse.csr_matrix:
    """A sparse matrix that our side handed over."""
    with open(path, "rb") as file:
        shape = np.fromfile(file, np.int64, 2)
        offsets = np.fromfile(file, np.int64, shape[0] + 1)
        columns = np.fromfile(file, np.int32, offsets[-1])
        return sparse.csr_matrix((np.fromfile(file, np.float32), columns, offsets), tuple(shape))


@dataclass
class Bench:
    corpus: list[Path]
    """The JSON Lines files that the speed jobs run on."""
    data: Path
    """The folder of the labelled sets, for the jobs that need them."""
    program: Path
    folder: Path
    runs: int
    peers: bool
    """Whether to run the peers too. A job skips them if not."""

    @functools.cached_property
    def records(self) -> list[Record]:
        return [record for path in self.corpus for record in read_records(path)]

    @functools.cached_property
    def texts(self) -> list[str]:
        return [text_of(record) for record in self.records]

    @functools.cached_property
    def counts(self) -> sparse.csr_matrix:
        vectorizer = CountVectorizer(analyzer=stemming_analyzer(), min_df=5, dtype=np.float32)
        return vectorizer.fit_transform(self.texts).sorted_indices()

    @functools.cached_property
    def tfidf(self) -> sparse.csr_matrix:
        return TfidfTransformer().fit_transform(self.counts).astype(np.float32)

    def dataset(self, name: str) -> Path:
        return self.data / f"{name}.jsonl.gz"

    def grown(self, source: Path, documents: int) -> Path:
        """A corpus of any size, made by recombining the texts of a real one."""
        path = self.folder / f"{source.name.split('.')[0]}-{documents}.jsonl"
        if not path.exists():
            self.ours("grow", corpus=[source], documents=documents, out=path)
        return path

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result of `work`, and its least time in seconds."""
        times: list[float] = []
        while True:
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            if len(times) >= self.runs or sum(times) >= PATIENCE:
                return result, min(times)

    def ours(self, job: str, **settings: object) -> dict[str, Any]:
        """Runs a job of ours/main.rs, and returns the figures that it prints."""
        settings |= {"runs": self.runs, "patience": PATIENCE, "folder": self.folder}
        command = [str(self.program), job, json.dumps(settings, default=str)]
        figures: dict[str, Any] = json.loads(subprocess.check_output(command))
        return figures

    def share_strings(self, name: str, strings: list[str]) -> Path:
        path = self.folder / name
        path.write_text(json.dumps(strings))
        return path

    def share_array(self, name: str, array: NDArray[Any]) -> Path:
        return self._share(name, np.array(array.shape, np.uint64), array.astype(np.float32))

    def share_matrix(self, name: str, matrix: sparse.csr_matrix) -> Path:
        rows = matrix.tocsr().sorted_indices()
        offsets = np.array([*rows.shape, *rows.indptr], np.uint64)
        return self._share(name, offsets, rows.indices.astype(np.uint32), rows.data.astype(np.float32))

    def _share(self, name: str, *parts: NDArray[Any]) -> Path:
        path = self.folder / name
        path.write_bytes(b"".join(part.tobytes() for part in parts))
        return path
