"""The one-class SVM: fitted on paper abstracts, and scoring the corpus."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import OneClassSVM

from bench import Bench, Result, read_array, read_records, stemming_analyzer, text_of

NU = 0.1
KERNELS: dict[str, object] = {
    "rbf": "Rbf",
    "linear": "Linear",
    "poly": {"Polynomial": {"degree": 3, "offset": 0}},
    "sigmoid": {"Sigmoid": {"offset": 0}},
}


def ours(
    bench: Bench, papers: sparse.csr_matrix, patents: sparse.csr_matrix, kernel: str, tol: float
) -> dict[str, Any]:
    figures = bench.ours(
        "svm",
        examples=bench.share_matrix("examples", papers),
        candidates=bench.share_matrix("candidates", patents),
        nu=NU,
        kernel=KERNELS[kernel],
        tolerance=tol,
    )
    return figures | {"values": read_array(figures["values"]).ravel()}


def difference(found: NDArray[Any], expected: NDArray[Any]) -> dict[str, float]:
    """Over the rows that have a term, since we give the others no value."""
    known = ~np.isnan(found)
    return {"difference / range": float(abs(found - expected)[known].max() / np.ptp(expected[known]))}


def by_product(model: OneClassSVM, rows: sparse.csr_matrix) -> NDArray[Any]:
    """The fastest way known to score rows of length 1 in Python. Row-major support vectors matter."""
    support = np.ascontiguousarray(model.support_vectors_.T.toarray(), np.float32)
    weights = model.dual_coef_.toarray().ravel().astype(np.float32)
    scale = np.float32(2 * model._gamma)
    blocks = (rows[start : start + 1024] @ support for start in range(0, rows.shape[0], 1024))
    sums = [np.exp(scale * block - scale) @ weights for block in blocks]
    return np.asarray(np.concatenate(sums) + model.intercept_)


def run(bench: Bench) -> Iterator[Result]:
    vectorizer = TfidfVectorizer(analyzer=stemming_analyzer(), dtype=np.float32)
    papers = vectorizer.fit_transform(map(text_of, read_records(bench.dataset("ai_papers"))))
    papers, patents = papers.sorted_indices(), vectorizer.transform(bench.texts).astype(np.float32)
    fit, score = f"one-class SVM: fit {papers.shape[0]}", f"one-class SVM: score {patents.shape[0]}"

    figures = ours(bench, papers, patents, "rbf", 1e-3)
    yield Result(fit, "patlas", figures["fit"], {"support vectors": figures["support"]})
    if not bench.peers:
        yield Result(score, "patlas", figures["score"])
        return
    model, seconds = bench.timed(lambda: OneClassSVM(nu=NU).fit(papers))
    yield Result(fit, "scikit-learn", seconds, {"support vectors": len(model.support_)})
    yield Result(score, "patlas", figures["score"])
    values, seconds = bench.timed(lambda: by_product(model, patents))
    yield Result(score, "SciPy product", seconds, difference(figures["values"], values))

    papers, patents = papers[:1008], patents[:2000]
    for kernel in KERNELS:
        model = OneClassSVM(nu=NU, kernel=kernel, tol=1e-6).fit(papers)
        found = ours(bench, papers, patents, kernel, 1e-6)["values"]
        quality = difference(found, model.decision_function(patents))
        yield Result(f"one-class SVM: {kernel} against scikit-learn", "patlas", None, quality)
