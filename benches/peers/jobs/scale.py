"""Each workflow, through its example, on corpora grown from `patents_coded`. It has no peer."""

import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, Result

SIZES = [int(size) for size in os.environ.get("SCALE_SIZES", "64000 640000").split()]


def run(bench: Bench) -> Iterator[Result]:
    source, out = bench.dataset("patents_coded"), bench.folder / "out"
    source.stat()
    subprocess.run(
        ["cargo", "build", "--quiet", "--release", "--examples"], cwd=Path(__file__).parent, check=True
    )
    examples = bench.program.parent.parent / "examples"
    commands: dict[str, list[str | Path]] = {
        f"topics, {model}": ["topics", "--topics", "50", "--model", model]
        for model in ("auto", "lda", "online-lda", "nmf", "lsa")
    }
    commands["similar, one query"] = ["similar", "--query", "a fuel cell stack with a cooling plate"]
    commands["find"] = ["find", "--like", bench.dataset("ai_papers")]
    commands["classify"] = ["classify", "--train", bench.dataset("ai_patents")]
    commands["phrases"] = ["phrases"]
    for name, (example, *flags) in commands.items():
        for size in SIZES:
            seconds, gibibytes = measured(
                [examples / example, bench.grown(source, size), *flags, "--out", out]
            )
            yield Result(f"{name}, {size:,}", "patlas", seconds, {"GiB": round(gibibytes, 2)})


def measured(command: list[str | Path]) -> tuple[float, float]:
    """A command's seconds, and its peak memory on Linux."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_maxrss / 2**20
