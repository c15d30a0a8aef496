"""The quality of the default classifier, in four folds by row number.

The score is the F1 of the positive class, or the mean F1 of all classes if there are more than two.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

from bench import Bench, Record, Result, read_records, stemming_analyzer, text_of

FOLDS = 4
POSITIVE = {"ai", "relevant"}
FIELDS = ["additivemanufacturing", "computervision", "selfdriving"]
YARDSTICKS = ["ai_patents", *(f"landscape_{field}" for field in FIELDS)]
# Each with its number of positives. No default was chosen on these subclasses.
SUBCLASSES = {"C02F": 250, "H02J": 250, "B64D": 250, "C12N": 250, "B01J": 50, "G06F": 50}

Task = tuple[str, list[Record]]


def tasks_from_codes(records: list[Record]) -> Iterator[Task]:
    """Each subclass against its own section and others, and the commonest first codes."""
    records = list({record["abstract"]: record for record in records}.values())
    random.Random(0).shuffle(records)
    for subclass, size in SUBCLASSES.items():
        inside: list[Record] = []
        near: list[Record] = []
        far: list[Record] = []
        for record in records:
            if any(code.startswith(subclass) for code in record["cpc"]):
                inside.append(record | {"label": "relevant"})
            else:
                (near if record["cpc"][0][0] == subclass[0] else far).append(record | {"label": "not"})
        yield f"{subclass}, {size} of 1,000", inside[:size] + near[:450] + far[: 550 - size]
    for letters, count in [(1, 8), (4, 30)]:
        labelled = [record | {"label": record["cpc"][0][:letters]} for record in records]
        commonest = dict(Counter(record["label"] for record in labelled).most_common(count))
        yield f"{count} classes", [record for record in labelled if record["label"] in commonest][:2000]


def score(records: list[Record], predicted: list[str]) -> float:
    truth = [record["label"] for record in records]
    scored = sorted(POSITIVE & set(truth) or set(truth))
    folds = [(truth[fold::FOLDS], predicted[fold::FOLDS]) for fold in range(FOLDS)]
    return float(
        np.mean([f1_score(*fold, labels=scored, average="macro", zero_division=0) for fold in folds])
    )


def logistic(records: list[Record]) -> list[str]:
    stems = stemming_analyzer()
    grams = TfidfVectorizer(
        tokenizer=stems, token_pattern=None, ngram_range=(1, 2), min_df=2, sublinear_tf=True
    )
    model = make_pipeline(grams, LogisticRegression(C=10, class_weight="balanced"))
    folds = PredefinedSplit(np.arange(len(records)) % FOLDS)
    texts, labels = [text_of(r) for r in records], [r["label"] for r in records]
    return list(cross_val_predict(model, texts, labels, cv=folds))


def compare(bench: Bench, job: str, tasks: list[Task]) -> Iterator[Result]:
    scores: dict[str, dict[str, float]] = {}
    for name, records in tasks:
        path = bench.folder / "task.jsonl"
        keys = ["id", "title", "abstract", "label"]
        path.write_text("".join(json.dumps({key: r.get(key, "") for key in keys}) + "\n" for r in records))
        tools = {"patlas": bench.ours("classify", files=[path], folds=FOLDS, paper=False)["labels"]}
        if bench.peers:
            tools["patlas, paper"] = bench.ours("classify", files=[path], folds=FOLDS, paper=True)["labels"]
            tools["scikit-learn, logistic"] = logistic(records)
        for tool, predicted in tools.items():
            scores.setdefault(tool, {})[name] = score(records, predicted)
    for tool, by_task in scores.items():
        figures = by_task | {"mean": float(np.mean(list(by_task.values())))}
        yield Result(job, tool, quality={name: round(value, 3) for name, value in figures.items()})


def run(bench: Bench) -> Iterator[Result]:
    def named(names: list[str]) -> list[Task]:
        return [(name, read_records(bench.dataset(name))) for name in names]

    yield from compare(bench, "classifying, F1", named(YARDSTICKS))
    yield from compare(bench, "product or process, F1", named(["product_process_titles"]))
    coded = read_records(bench.dataset("patents_coded"))
    yield from compare(bench, "classifying by CPC code, F1", list(tasks_from_codes(coded)))
