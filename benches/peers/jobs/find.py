"""How well a field is found from examples: the ranking, and the cut that is chosen without labels."""

import json
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve

from bench import Bench, Record, Result, read_records

LANDSCAPES = ["additivemanufacturing", "computervision", "selfdriving"]
CLASSES = ["A01N", "A61F", "A61M", "B01J", "B60T", "B64D", "B65D", "C07K", "F28D", "G01N", "G21C", "H02J"]
EXAMPLE_COUNTS = [5, 20, 50, 200]
MATCHES_AMONG = [(200, 800), (150, 3000), (50, 10000)]


class Task(NamedTuple):
    examples: list[Record]
    candidates: list[Record]
    matches: Callable[[Record], bool] = lambda record: record.get("label") in ("ai", "relevant")


def measure(bench: Bench, task: Task, paper: bool = False) -> dict[str, float]:
    files = {}
    for name, records in (("examples", task.examples), ("candidates", task.candidates)):
        files[name] = [bench.folder / f"{name}.jsonl"]
        texts = ({key: record.get(key, "") for key in ("id", "title", "abstract")} for record in records)
        files[name][0].write_text("\n".join(map(json.dumps, texts)))
    found = bench.ours("find", paper=paper, **files)
    scores = np.nan_to_num(np.array(found["scores"], float), nan=-1e9)
    truth = list(map(task.matches, task.candidates))
    precision, recall, _ = precision_recall_curve(truth, scores)
    return {
        "average precision": average_precision_score(truth, scores),
        "F1": f1_score(truth, scores > found["cut"]),
        "F1 of the best cut": np.nanmax(2 * precision * recall / (precision + recall)),
    }


def mean(rows: list[dict[str, float]]) -> dict[str, float]:
    return {key: float(np.mean([row[key] for row in rows])) for key in rows[0]}


def landscape(records: list[Record]) -> Task:
    """The first 50 relevant records are the examples."""
    examples = [record for record in records if record["label"] == "relevant"][:50]
    return Task(examples, [record for record in records if record not in examples])


def thinned(task: Task, every: int) -> Task:
    matches = [record for record in task.candidates if task.matches(record)]
    others = [record for record in task.candidates if not task.matches(record)]
    return task._replace(candidates=others + matches[::every])


def of_class(records: list[Record], code: str, examples: int, matches: int, total: int) -> Task:
    def inside(record: Record) -> bool:
        return any(own.startswith(code) for own in record["cpc"])

    draw = random.Random(code).sample
    field = draw([record for record in records if inside(record)], examples + matches)
    others = draw([record for record in records if not inside(record)], total - matches)
    return Task(field[:examples], field[examples:] + others, inside)


def run(bench: Bench) -> Iterator[Result]:
    def read(name: str) -> list[Record]:
        return read_records(bench.dataset(name))

    tasks = {"ai": Task(read("ai_papers")[:1008], read("ai_patents"))}
    tasks |= {name: landscape(read(f"landscape_{name}")) for name in LANDSCAPES}
    rows = [measure(bench, task) for task in tasks.values()]
    for name, row in zip([*tasks, "mean"], [*rows, mean(rows)], strict=True):
        yield Result(f"find: {name}", "patlas", None, row)
    rows = [measure(bench, task, paper=True) for task in tasks.values()]
    yield Result("find: mean", "the paper preset", None, mean(rows))

    additive = tasks[LANDSCAPES[0]]
    diluted = additive._replace(candidates=additive.candidates + read("patents_uncoded"))
    yield Result("find: additive, among the uncoded", "patlas", None, measure(bench, diluted))
    yield Result("find: every 25th ai", "patlas", None, measure(bench, thinned(tasks["ai"], 25)))

    coded = list({record["abstract"]: record for record in read("patents_coded")}.values())
    for matches, total in MATCHES_AMONG:
        counts = enumerate(CLASSES)
        fields = (of_class(coded, code, EXAMPLE_COUNTS[i % 4], matches, total) for i, code in counts)
        job = f"find: {len(CLASSES)} subclasses, each {matches} of {total}"
        yield Result(job, "patlas", None, mean([measure(bench, task) for task in fields]))
