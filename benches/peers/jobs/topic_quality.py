"""How well the default model's topics agree with categories: means over five seeds."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from statistics import mean

from bench import Bench, Record, Result, read_records

SEEDS = range(5)
PAPER_SIZE = 220


def by_subclass(coded: list[Record], section: str, most: int) -> list[Record]:
    """Up to `most` patents of each of a section's ten commonest main subclasses."""
    labelled = [
        record | {"label": record["cpc"][0][:4]} for record in coded if record["cpc"][0][0] == section
    ]
    random.Random(0).shuffle(labelled)
    commonest = Counter(record["label"] for record in labelled).most_common(10)
    return [r for label, _ in commonest for r in [r for r in labelled if r["label"] == label][:most]]


def score(
    bench: Bench, records: list[Record], examples: int, size: int | None, seed: int
) -> dict[str, float]:
    path = bench.folder / "labelled.jsonl"
    path.write_text(
        "\n".join(map(json.dumps, random.Random(seed).sample(records, size) if size else records))
    )
    return bench.ours("topic_quality", corpus=[path], examples=examples, seed=seed)


def means(scores: list[dict[str, float]]) -> dict[str, float]:
    return {key: round(mean(one[key] for one in scores), 3) for key in scores[0]}


def run(bench: Bench) -> Iterator[Result]:
    names = ("vehicles", "aviation", "mixed", "six_fields")
    coded = [record for record in read_records(bench.dataset("patents_coded")) if record.get("cpc")]
    sections = {"A": 400, "C": 100, "F": 400, "H": 100}
    groups = {
        "the topics sets": {name: read_records(bench.dataset(f"topics_{name}")) for name in names},
        "the sections": {
            f"section {name}": by_subclass(coded, name, most) for name, most in sections.items()
        },
    }
    for examples, size in ((0, None), (5, None), (0, PAPER_SIZE), (5, PAPER_SIZE)):
        job = f"topics from {examples} examples a category, {size or 'all'} patents"
        for group, sets in groups.items():
            scores = {
                name: means([score(bench, records, examples, size, seed) for seed in SEEDS])
                for name, records in sets.items()
            }
            for name, quality in (scores | {f"mean of {group}": means(list(scores.values()))}).items():
                yield Result(f"{job}, {name}", "patlas", quality=quality)
