"""The exact ten nearest of every document, by the cosine of TF-IDF."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import sp_matmul_rs
import sparse_dot_topn

from bench import THREADS, Bench, Result, read_array

TOP = 10


def run(bench: Bench) -> Iterator[Result]:
    job = f"top {TOP} of all pairs"
    figures = bench.ours("neighbours", matrix=bench.share_matrix("matrix", bench.tfidf), top=TOP)
    ours = read_array(figures["scores"])
    yield Result(job, "patlas", figures["seconds"], {"mean score": float(ours.mean())})
    if not bench.peers:
        return
    transposed = bench.tfidf.T.tocsr()
    for peer in (sp_matmul_rs, sparse_dot_topn):
        # One more, since each document finds itself.
        search = partial(peer.sp_matmul_topn, bench.tfidf, transposed, top_n=TOP + 1, n_threads=THREADS)
        found, seconds = bench.timed(search)
        scores = np.zeros_like(ours)
        for row, values in enumerate(np.split(found.data, found.indptr[1:-1])):
            others = np.sort(values)[-2::-1]
            scores[row, : len(others)] = others
        quality = {"mean score": float(scores.mean()), "largest difference": float(abs(scores - ours).max())}
        yield Result(job, peer.__name__, seconds, quality)
