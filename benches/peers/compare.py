"""Times patlas and its peers side by side, and prints time, ratio and quality as a table."""

import argparse
import importlib
import itertools
import json
import subprocess
import tempfile
import warnings
from pathlib import Path

from bench import Bench, Result

HERE = Path(__file__).resolve().parent
JOBS = sorted(path.stem for path in (HERE / "jobs").glob("[a-z]*.py"))


def build() -> Path:
    """Builds our side, as a plain release build."""
    command = ["cargo", "build", "--release", "--bench", "peers", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=HERE).splitlines())
    return next(Path(m["executable"]) for m in messages if m.get("executable"))


def print_rows(results: list[Result]) -> None:
    ours = next((result.seconds for result in results if result.tool == "patlas"), None)
    for result in results:
        seconds = f"{result.seconds:.3g}" if result.seconds else ""
        ratio = ""
        if ours and result.seconds and result.tool != "patlas":
            ratio = f"{result.seconds / ours:.1f}x"
        quality = ", ".join(
            f"{name} {value:.6g}" if isinstance(value, float) else f"{name} {value}"
            for name, value in result.quality.items()
        )
        print(f"| {result.job} | {result.tool} | {seconds} | {ratio} | {quality} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="JSON Lines with title and abstract")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--data", type=Path, help="the labelled sets [default: beside the corpus]")
    parser.add_argument("--runs", type=int, default=3, help="take the best of up to this many")
    parser.add_argument("--no-peers", action="store_true", help="run only patlas")
    parser.add_argument("--program", type=Path, help="our side, already built")
    arguments = parser.parse_args()
    corpus = [path.resolve() for path in arguments.corpus]
    data = (arguments.data or corpus[0].parent).resolve()
    program = arguments.program or build()

    warnings.simplefilter("ignore")
    print("| Job | Tool | Seconds | Ratio | Quality |\n|---|---|--:|--:|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(corpus, data, program, Path(folder), arguments.runs, not arguments.no_peers)
        for name in arguments.jobs:
            results = importlib.import_module(f"jobs.{name}").run(bench)
            try:
                for _, of_job in itertools.groupby(results, lambda result: result.job):
                    print_rows(list(of_job))
            except FileNotFoundError as missing:
                print(f"| {name} | | | | skipped: {missing} |", flush=True)


if __name__ == "__main__":
    main()
