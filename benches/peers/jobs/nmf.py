"""NMF of a TF-IDF matrix with the squared error. Each tool stops by its own default rule."""

from collections.abc import Iterator
from functools import partial

from sklearn.decomposition import NMF

from bench import Bench, Result


def run(bench: Bench) -> Iterator[Result]:
    matrix = bench.share_matrix("tfidf", bench.tfidf)
    for topics in (20, 100):
        job = f"NMF, k = {topics}"
        figures = bench.ours("nmf", matrix=matrix, topics=topics)
        yield Result(job, "patlas", figures.pop("seconds"), figures)
        if bench.peers:
            model, seconds = bench.timed(partial(NMF(topics, random_state=0).fit, bench.tfidf))
            quality = {"error": float(model.reconstruction_err_), "iterations": model.n_iter_}
            yield Result(job, "scikit-learn", seconds, quality)
