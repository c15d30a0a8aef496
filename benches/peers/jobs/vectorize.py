"""Text to a stemmed TF-IDF matrix."""

from collections.abc import Iterator

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from bench import Bench, Result, stemming_analyzer


def run(bench: Bench) -> Iterator[Result]:
    job = "text to TF-IDF"
    figures = bench.ours(
        "vectorize",
        texts=bench.share_strings("texts", bench.texts),
        stop_words=bench.share_strings("stop_words", sorted(ENGLISH_STOP_WORDS)),
    )
    yield Result(job, "patlas", figures.pop("seconds"), figures)
    if bench.peers:
        matrix, seconds = bench.timed(
            lambda: TfidfVectorizer(analyzer=stemming_analyzer(), min_df=5).fit_transform(bench.texts)
        )
        yield Result(job, "scikit-learn", seconds, {"entries": matrix.nnz, "terms": matrix.shape[1]})
