"""From text to 20 topics with the default model, against LSA and k-means."""

from collections.abc import Iterator

from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from bench import Bench, Result, stemming_analyzer

TOPICS = 20


def run(bench: Bench) -> Iterator[Result]:
    job = f"text to {TOPICS} topics"
    yield Result(job, "patlas", bench.ours("topics", corpus=bench.corpus, topics=TOPICS)["seconds"])
    if bench.peers:
        _, seconds = bench.timed(
            lambda: make_pipeline(
                TfidfVectorizer(analyzer=stemming_analyzer(), min_df=5, sublinear_tf=True),
                TruncatedSVD(50, random_state=0),
                Normalizer(),
                KMeans(TOPICS, n_init=20, random_state=0),
            ).fit(bench.texts)
        )
        yield Result(job, "scikit-learn (LSA and k-means)", seconds)
