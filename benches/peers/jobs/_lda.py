"""What the LDA jobs share: held-out documents, and one measure for every tool's topics."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench import Bench, Result, read_array

ALPHA, BETA = 0.1, 0.01


def tokens(row: sparse.csr_matrix) -> NDArray[np.int32]:
    return np.repeat(row.indices, row.data.astype(int))


class Split:
    """Up to 2,000 random documents to score on, and the rest, or `most` of them, to fit."""

    def __init__(self, bench: Bench, most: int | None = None) -> None:
        order = np.random.default_rng(0).permutation(bench.counts.shape[0])
        held_out = min(2000, len(order) // 5)
        self.bench = bench
        self.train = bench.counts[order[held_out:][:most]]
        self.test = bench.counts[order[:held_out]]

    @functools.cached_property
    def documents(self) -> list[list[str]]:
        """The training documents for tools that take words. A word is its column's number."""
        return [[str(term) for term in tokens(row)] for row in self.train if row.nnz]

    def ours(self, title: str, job: str, **settings: object) -> Result:
        matrix = self.bench.share_matrix("train", self.train)
        figures = self.bench.ours(job, matrix=matrix, alpha=ALPHA, beta=BETA, **settings)
        quality = self.quality(read_array(figures["topics"]))
        return Result(title, "patlas", figures["seconds"], quality)

    def quality(self, topics: NDArray[Any], words: Sequence[str] | None = None) -> dict[str, float]:
        """Perplexity by document completion: half of the tokens fold in, and half are scored."""
        phi = np.full((len(topics), self.train.shape[1]), 1e-9)
        phi[:, slice(None) if words is None else [int(word) for word in words]] = topics
        phi /= phi.sum(1, keepdims=True)
        random, log_likelihood, scored = np.random.default_rng(0), 0.0, 0
        for row in self.test:
            shuffled = random.permutation(tokens(row))
            seen, unseen = phi[:, shuffled[::2]], phi[:, shuffled[1::2]]
            theta = np.full(len(phi), 1 / len(phi))
            for _ in range(30):
                theta = ALPHA + theta * (seen / (theta @ seen + 1e-30)).sum(1)
                theta /= theta.sum()
            log_likelihood += np.log(theta @ unseen + 1e-12).sum()
            scored += unseen.shape[1]
        return {"perplexity": round(float(np.exp(-log_likelihood / scored)), 1)}
