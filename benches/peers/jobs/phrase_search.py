"""The top 50 of millions of phrases, in an index of 1.8M abstracts grown from `patents_coded`."""

import time
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from bench import Bench, Result, read_matrix

QUERIES = 200
KINDS = {"any phrase": slice(QUERIES), "common phrases": slice(QUERIES, None)}
PERCENTILES = {"median": 50, "99th percentile": 99}


def run(bench: Bench) -> Iterator[Result]:
    source = bench.dataset("patents_coded")
    source.stat()
    ours = bench.ours("phrase-search", corpus=[bench.grown(source, 1_800_000)], queries=QUERIES)
    rows = normalize(read_matrix(ours["vectors"]))
    size = {"abstracts": ours["patents"], "phrases": rows.shape[0], "GiB": ours["memory"]}
    yield Result("phrase index, build", "patlas", ours["build"], size)
    yield Result("phrase index, load", "patlas", ours["load"])

    seconds, last_scores = [], []
    if bench.peers:
        columns = rows.tocsc()
        for row in ours["rows"]:
            start = time.perf_counter()
            last_scores.append(fiftieth_score(columns, rows[row]))
            seconds.append(time.perf_counter() - start)
    for (kind, part), (name, percentile) in product(KINDS.items(), PERCENTILES.items()):
        job = f"top 50, {kind}, {name}"
        yield Result(job, "patlas", float(np.percentile(ours["seconds"][part], percentile)))
        if bench.peers:
            gap = {"gap": float(np.abs(np.subtract(last_scores, ours["last_scores"])[part]).max())}
            yield Result(job, "SciPy column slice", float(np.percentile(seconds[part], percentile)), gap)


def fiftieth_score(columns: sparse.csc_matrix, query: sparse.csr_matrix) -> float:
    scores = columns[:, query.indices] @ query.data
    # Partitioning only the phrases that share a class is several times faster than all of them.
    found = np.flatnonzero(scores > 0)
    if len(found) <= 50:
        return 0.0
    return float(scores[found[np.argpartition(scores[found], -51)[-51]]])
