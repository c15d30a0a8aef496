"""NMF of a TF-IDF matrix with the Kullback-Leibler divergence. Each tool stops by its own rule."""

from collections.abc import Iterator
from functools import partial

from sklearn.decomposition import NMF

from bench import Bench, Result


def run(bench: Bench) -> Iterator[Result]:
    job = "NMF, Kullback-Leibler, k = 20"
    figures = bench.ours("nmf_kl", matrix=bench.share_matrix("tfidf", bench.tfidf), topics=20)
    yield Result(job, "patlas", figures.pop("seconds"), figures)
    if bench.peers:
        estimator = NMF(20, solver="mu", beta_loss="kullback-leibler", random_state=0)
        model, seconds = bench.timed(partial(estimator.fit, bench.tfidf))
        quality = {"error": float(model.reconstruction_err_), "iterations": model.n_iter_}
        yield Result(job, "scikit-learn", seconds, quality)
