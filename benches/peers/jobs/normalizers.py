"""Each normalizer against NLTK on one thread, and the stemmers against their published words."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import nltk

from bench import Bench, Result
from jobs._references import require_nltk_data

WORDS = 20_000
VOCABULARIES = Path(os.environ.get("SNOWBALL_DATA", "/usr/share/snowball/data"))


def differences(words: list[str], ours: list[str], theirs: list[str]) -> dict[str, object]:
    differing = [word for word, own, peer in zip(words, ours, theirs, strict=True) if own != peer]
    examples = {"such as": " ".join(differing[:6])} if differing else {}
    return {"words": len(words), "differing": len(differing), **examples}


def each(normalize: Callable[[str], str], words: list[str]) -> list[str]:
    return list(map(normalize, words))


def run(bench: Bench) -> Iterator[Result]:
    require_nltk_data("corpora/wordnet")
    counts = Counter(re.findall("[a-z]+(?:-[a-z]+)*", " ".join(bench.texts).lower()))
    words = [word for word, _ in counts.most_common(WORDS)]
    snowball = nltk.SnowballStemmer("english").stem
    peers = {
        "Porter::Nltk": nltk.PorterStemmer().stem,
        "Porter::Original": nltk.PorterStemmer("ORIGINAL_ALGORITHM").stem,
        "Lancaster": nltk.LancasterStemmer().stem,
        "Snowball::English": snowball,
        "PatentStemmer": snowball,
        "WordNet": nltk.WordNetLemmatizer().lemmatize,
    }
    for name, normalize in peers.items():
        job = f"normalize `{name}`"
        figures = bench.ours("normalize", words=bench.share_strings("words", words), name=name)
        yield Result(job, "patlas", figures["seconds"], {"terms": len(set(figures["terms"]))})
        if bench.peers:
            normalize("loading")
            terms, seconds = bench.timed(partial(each, normalize, words))
            yield Result(job, "NLTK", seconds, differences(words, figures["terms"], terms))

    for name, folder in ("Porter::Original", "porter"), ("Snowball::English", "english"):
        words, stems = (
            (VOCABULARIES / folder / f).read_text().splitlines() for f in ("voc.txt", "output.txt")
        )
        terms = bench.ours("normalize", words=bench.share_strings("words", words), name=name)["terms"]
        yield Result(f"published words, `{name}`", "patlas", None, differences(words, terms, stems))
