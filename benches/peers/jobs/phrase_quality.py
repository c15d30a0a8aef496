"""Phrase similarity against human scores, and suggested subclasses against logistic regression."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from bench import Bench, Result, read_records, stemming_analyzer, text_of


def run(bench: Bench) -> Iterator[Result]:
    corpus, pairs = bench.dataset("patents_coded"), bench.data / "phrase_pairs.csv"
    records, human = read_records(corpus), pd.read_csv(pairs)["score"]
    ours = bench.ours("phrase-quality", corpus=[corpus], pairs=pairs)
    for tool, scores in (("patlas", ours["default"]), ("patlas, paper", ours["paper"])):
        yield Result("phrase similarity", tool, quality={"Spearman": float(spearmanr(scores, human)[0])})

    def right(suggested: list[str]) -> dict[str, float]:
        subclasses = [{code[:4] for code in records[row]["cpc"]} for row in ours["test"]]
        return {"first right": float(np.mean([a in b for a, b in zip(suggested, subclasses, strict=True)]))}

    yield Result("suggested subclass", "patlas", quality=right(ours["suggested"]))
    if bench.peers:
        train, test = ([records[row] for row in ours[part]] for part in ("train", "test"))
        vectorizer = TfidfVectorizer(
            analyzer=stemming_analyzer(), min_df=5, sublinear_tf=True, dtype=np.float32
        )
        matrix = vectorizer.fit_transform(map(text_of, train))
        model = LogisticRegression(C=10).fit(matrix, [record["cpc"][0][:4] for record in train])
        suggested = model.predict(vectorizer.transform(map(text_of, test)))
        yield Result("suggested subclass", "logistic regression", quality=right(list(suggested)))
