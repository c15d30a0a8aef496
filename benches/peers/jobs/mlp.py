"""A perceptron of 12,000 by 64 that learns each patent's CPC section in 5 epochs."""

from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier

from bench import Bench, Result, text_of

UNITS, BATCH_SIZE, EPOCHS = 64, 128, 5


def run(bench: Bench) -> Iterator[Result]:
    job = "MLP, 12,000 x 64, 5 epochs"
    records = [record for record in bench.records if record.get("cpc")]
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), max_features=12000, dtype=np.float32)
    matrix = vectorizer.fit_transform(map(text_of, records))
    classes = np.unique([record["cpc"][0][0] for record in records], return_inverse=True)[1]
    cut = min(4000, len(records) // 4)
    train, test = matrix[cut:], matrix[:cut]
    figures = bench.ours(
        "mlp",
        train=bench.share_matrix("train", train),
        test=bench.share_matrix("test", test),
        train_classes=bench.share_array("train_classes", classes[cut:, None]),
        test_classes=bench.share_array("test_classes", classes[:cut, None]),
        units=UNITS,
        batch_size=BATCH_SIZE,
        epochs=EPOCHS,
    )
    yield Result(job, "patlas", figures.pop("seconds"), figures)
    if bench.peers:
        peer = MLPClassifier((UNITS,), batch_size=BATCH_SIZE, max_iter=EPOCHS, random_state=0)
        model, seconds = bench.timed(lambda: peer.fit(train, classes[cut:]))
        yield Result(job, "scikit-learn", seconds, {"accuracy": model.score(test, classes[:cut])})
