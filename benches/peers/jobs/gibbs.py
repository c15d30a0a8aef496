"""LDA by collapsed Gibbs sampling, with fixed priors."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import tomotopy
import topica

from bench import THREADS, Bench, Result
from jobs._lda import ALPHA, BETA, Split

SWEEPS = 200


def load_tomotopy(documents: list[list[str]], topics: int) -> Any:
    model = tomotopy.LDAModel(k=topics, alpha=ALPHA, eta=BETA, seed=1)
    model.optim_interval = 0
    for document in documents:
        model.add_doc(document)
    return model


def fit_topica(corpus: Any, topics: int, sampler: str) -> Any:
    model = topica.LDA(
        topics, alpha_sum=ALPHA * topics, optimize_interval=0, num_threads=THREADS, sampler=sampler
    )
    model.fit(
        corpus, iters=SWEEPS, num_samples=1, sample_interval=1, keep_theta_draws=False, check_every=1000
    )
    return model


def run(bench: Bench) -> Iterator[Result]:
    split = Split(bench)
    for topics in (20, 150):
        job = f"Gibbs LDA, {SWEEPS} sweeps, K = {topics}"
        yield split.ours(job, "gibbs", topics=topics, sweeps=SWEEPS)
        if not bench.peers:
            continue
        # A second call would carry on from the first, and loading is not part of its time.
        model = load_tomotopy(split.documents, topics)
        _, seconds = replace(bench, runs=1).timed(partial(model.train, SWEEPS, workers=THREADS))
        weights = np.array([model.get_topic_word_dist(topic) for topic in range(topics)])
        yield Result(job, "tomotopy", seconds, split.quality(weights, model.used_vocabs))

        corpus = topica.Corpus.from_documents(split.documents)
        for sampler in ("sparse", "warp"):
            model, seconds = bench.timed(partial(fit_topica, corpus, topics, sampler))
            quality = split.quality(model.topic_word, model.vocabulary)
            yield Result(job, f"topica {sampler}", seconds, quality)
