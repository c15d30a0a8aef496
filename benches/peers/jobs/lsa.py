"""The truncated SVD of a TF-IDF matrix, with both sets of singular vectors."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd

from bench import Bench, Result

PEERS = {
    "SciPy ARPACK": partial(svds, tol=1e-4, random_state=0),
    "SciPy PROPACK": partial(svds, tol=1e-4, solver="propack", random_state=0),
    "scikit-learn randomized": partial(randomized_svd, n_iter=5, random_state=0),
}


def accuracy(values: ArrayLike, exact: ArrayLike | None) -> dict[str, float]:
    rising = np.sort(values)
    quality = {"smallest value": float(rising[0])}
    if exact is not None:
        quality["worst relative error"] = float(np.abs(rising / np.sort(exact) - 1).max())
    return quality


def run(bench: Bench) -> Iterator[Result]:
    matrix = bench.share_matrix("tfidf", bench.tfidf)
    for topics in (100, 300):
        job = f"LSA, k = {topics}"
        exact = None
        if bench.peers:
            exact = svds(bench.tfidf.astype(np.float64), topics, solver="propack", random_state=0)[1]
        figures = bench.ours("lsa", matrix=matrix, topics=topics)
        yield Result(job, "patlas", figures["seconds"], accuracy(figures["values"], exact))
        for name, decompose in PEERS.items() if bench.peers else ():
            (_, values, _), seconds = bench.timed(partial(decompose, bench.tfidf, topics))
            yield Result(job, name, seconds, accuracy(values, exact))
