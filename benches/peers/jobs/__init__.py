"""One module per job. Each has `run(bench)`, which yields a `Result` per tool."""
