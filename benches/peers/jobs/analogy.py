"""The share of each patent's ten nearest, by text alone, that have a subclass in common with it."""

import json
import random
from collections.abc import Iterator

from bench import Bench, Result, read_records


def run(bench: Bench) -> Iterator[Result]:
    corpora = {"fulltext_1000": bench.dataset("fulltext_1000")}
    coded = read_records(bench.dataset("patents_coded"))
    for size in (300, 3000, 15000):
        path = bench.folder / f"coded_{size}.jsonl"
        path.write_text("\n".join(map(json.dumps, random.Random(size).sample(coded, size))))
        corpora[f"{size} of patents_coded"] = path
    for name, path in corpora.items():
        yield Result(f"precision at 10, {name}", "patlas", quality=bench.ours("analogy", corpus=[path]))
