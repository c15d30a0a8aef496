"""The alignment paper's whole search, against the same in NLTK, spaCy and scikit-learn.

The peer tokenizes and normalizes once, vectorizes once per matrix, and fits on every core.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import nltk
import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from bench import THREADS, Bench, Result, read_records, text_of
from jobs._references import require_nltk_data, spacy_english

DRAFTING = "system method embodiment invention disclosure claim provide describe include".split()
ROUNDS, REFITS = 4, 10
# Model, TF-IDF, filter and analyzer, in the order of Table 4.
PIPELINES = list(product(("LDA", "NMF"), (False, True), (False, True), range(4)))


@dataclass
class Analyzed:
    normalize: Callable[[str], str]
    counts: Any
    terms: NDArray[np.str_]


def run(bench: Bench) -> Iterator[Result]:
    path, job = bench.dataset("topics_vehicles"), "alignment search"
    records = read_records(path)
    ours = bench.ours("alignment-search", corpus=[path])
    yield Result(job, "patlas", ours.pop("seconds"), ours)
    if bench.peers:
        for name in ("tokenizers/punkt_tab", "corpora/stopwords"):
            require_nltk_data(name)
        labels = np.unique([record["label"] for record in records], return_inverse=True)[1]
        texts, language = [text_of(record) for record in records], spacy_english()
        quality, seconds = bench.timed(lambda: search(analyze(texts, language), labels))
        yield Result(job, "NLTK, spaCy and scikit-learn", seconds, quality)


def analyze(texts: list[str], language: Any) -> list[Analyzed]:
    stop = set(nltk.corpus.stopwords.words("english"))

    def counted(normalize: Callable[[str], str], documents: list[list[str]]) -> Analyzed:
        vectorizer = CountVectorizer(analyzer=lambda terms: [term for term in terms if len(term) > 3])
        counts = vectorizer.fit_transform(documents).astype(np.float32)
        return Analyzed(normalize, counts, vectorizer.get_feature_names_out())

    tagged = language.pipe(texts, disable=["parser"], n_process=THREADS, batch_size=128)
    lemmas = [[t.lemma_.lower() for t in text if t.is_alpha and t.lower_ not in stop] for text in tagged]
    analyzed = [counted(str, lemmas)]
    words = [
        [w for w in map(str.lower, nltk.word_tokenize(t)) if w.isalpha() and w not in stop] for t in texts
    ]
    wordnet, snowball, porter = (
        nltk.WordNetLemmatizer(),
        nltk.SnowballStemmer("english"),
        nltk.PorterStemmer(),
    )
    for normalize in map(functools.cache, (wordnet.lemmatize, snowball.stem, porter.stem)):
        analyzed.append(counted(normalize, [list(map(normalize, text)) for text in words]))
    return analyzed


def vectorize(analyzed: Analyzed, stop: set[str], tfidf: bool, filtered: bool) -> tuple[Any, Any]:
    keep = ~np.isin(analyzed.terms, [*stop, *map(analyzed.normalize, [*DRAFTING, *stop])])
    if filtered:
        share = analyzed.counts.getnnz(axis=0) / analyzed.counts.shape[0]
        keep &= (share >= 0.05) & (share <= 0.95)
    counts = analyzed.counts[:, keep]
    return TfidfTransformer().fit_transform(counts) if tfidf else counts, analyzed.terms[keep]


def fit(model: str, matrix: Any, topics: int, labels: NDArray[np.intp]) -> tuple[float, Any]:
    """The H-index, and the weights of the terms."""
    solver = (NMF if model == "NMF" else LatentDirichletAllocation)(topics, random_state=0)
    table = np.zeros((labels.max() + 1, topics))
    np.add.at(table, (labels, solver.fit_transform(matrix).argmax(1)), 1)
    purity, dispersion = (table.max(1) / table.sum(1)).mean(), len(set(table.argmax(1))) / len(table)
    return float(2 * purity * dispersion / (purity + dispersion)), solver.components_


def search(analyzed: list[Analyzed], labels: NDArray[np.intp]) -> dict[str, Any]:
    topics, stop = int(labels.max()) + 1, set[str]()
    rounds: list[tuple[float, int, Any]] = []
    with Parallel(THREADS) as parallel:
        while len(rounds) < ROUNDS:
            keys = {pipeline[1:] for pipeline in PIPELINES}
            matrices = {key: vectorize(analyzed[key[2]], stop, *key[:2])[0] for key in keys}
            fits = parallel(delayed(fit)(p[0], matrices[p[1:]], topics, labels) for p in PIPELINES)
            best = int(np.argmax([score for score, _ in fits]))
            rounds.append((fits[best][0], best, matrices[PIPELINES[best][1:]]))
            settled = len(rounds) == ROUNDS or (len(rounds) > 1 and rounds[-2][1] == best)
            if settled or not engineer(analyzed, best, stop, labels):
                break
        _, best, matrix = max(rounds, key=lambda done: done[0])
        counts = range(2, 2 * topics + 1)
        sweep = parallel(delayed(fit)(PIPELINES[best][0], matrix, count, labels) for count in counts)
    return {"h_index": max(score for score, _ in sweep), "rounds": len(rounds)}


def engineer(analyzed: list[Analyzed], pipeline: int, stop: set[str], labels: NDArray[np.intp]) -> bool:
    """Adds the terms that three or more topics share to `stop`, and says whether there were any."""
    model, tfidf, filtered, analyzer = PIPELINES[pipeline]
    topics, before = int(labels.max()) + 1, len(stop)
    for _ in range(REFITS):
        matrix, terms = vectorize(analyzed[analyzer], stop, tfidf, filtered)
        tops = Counter(terms[np.argsort(-fit(model, matrix, topics, labels)[1])[:, :20]].ravel())
        repeated = {str(term) for term, count in tops.items() if count > 2}
        if not repeated or len(terms) - len(repeated) < 10 * topics:
            break
        stop |= repeated
    return len(stop) > before
