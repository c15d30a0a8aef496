"""Variational LDA: two passes over the corpus in batches, and each tool's defaults on a few rows."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import topica
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from sklearn.decomposition import LatentDirichletAllocation

from bench import THREADS, Bench, Result
from jobs._lda import ALPHA, BETA, Split

TOPICS, PASSES, BATCH = 50, 2, 1024


def fit_topica(corpus: Any) -> Any:
    online_lda = topica.OnlineLDA  # type: ignore[attr-defined]  # missing from its stubs
    model = online_lda(TOPICS, alpha_sum=ALPHA * TOPICS, batch_size=BATCH, tau=10.0)
    model.fit(corpus, iters=PASSES)
    return model


def online(bench: Bench) -> Iterator[Result]:
    split, job = Split(bench), f"Online LDA, K = {TOPICS}, {PASSES} passes"
    yield split.ours(job, "online_lda", topics=TOPICS, passes=PASSES)
    if not bench.peers:
        return
    estimator = LatentDirichletAllocation(
        TOPICS,
        doc_topic_prior=ALPHA,
        topic_word_prior=BETA,
        learning_method="online",
        batch_size=BATCH,
        max_iter=PASSES,
        n_jobs=THREADS,
        random_state=0,
    )
    model, seconds = bench.timed(partial(estimator.fit, split.train))
    yield Result(job, "scikit-learn", seconds, split.quality(model.components_))

    bags = list(Sparse2Corpus(split.train, documents_columns=False))
    words = {term: str(term) for term in range(split.train.shape[1])}
    fit = partial(LdaModel, bags, TOPICS, words, alpha=ALPHA, eta=BETA, random_state=0)
    model, seconds = bench.timed(partial(fit, passes=PASSES, chunksize=BATCH, eval_every=None))
    yield Result(job, "gensim", seconds, split.quality(model.get_topics()))

    corpus = topica.Corpus.from_documents(split.documents)
    model, seconds = bench.timed(partial(fit_topica, corpus))
    yield Result(job, "topica", seconds, split.quality(model.topic_word, model.vocabulary))


def small(bench: Bench, documents: int) -> Iterator[Result]:
    split, job = Split(bench, documents), f"Variational LDA, K = 11, {documents} documents"
    yield split.ours(job, "default_online_lda", topics=11)
    if bench.peers:
        estimator = LatentDirichletAllocation(11, random_state=0)
        model, seconds = bench.timed(partial(estimator.fit, split.train))
        yield Result(job, "scikit-learn", seconds, split.quality(model.components_))


def run(bench: Bench) -> Iterator[Result]:
    yield from online(bench)
    for documents in (220, 2000):
        yield from small(bench, documents)
