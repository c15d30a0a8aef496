"""Trains the part-of-speech tagger, and writes src/text/data/tagger.tsv.gz.

Usage: python tools/tagger.py FILE.jsonl.gz...    (needs spaCy and en_core_web_sm)

spaCy labels a sample of the patents, and a linear model learns to give the same tags from left to
right. One patent in five is never read, and stays for testing. The features here and in
src/text/tagger/ must match.
"""

import argparse
import gzip
import json
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from spacy.tokens import Doc, Token
from wordnet import DATA, write_table

TAGS = "NN NNS VB VBZ VBG VBN ADJ ADV AUX DET ADP TO CCONJ PRON NUM OTHER".split()
OTHER = TAGS.index("OTHER")
SPACE, HYPHEN, BRACKET, COMMA, COLON, STOP = range(6)
CLASSES = 64
CONTEXTS = {"tags": 16 * 16, "before": 6 * 16, "after": 6 * CLASSES, "class": 16 * CLASSES}
CONTEXTS |= {"verb": 2 * CLASSES, "shape": 2 * 4}
ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
BYTES_PER_FILE = 2_500_000
BYTES_PER_FIELD = 8_000
LEAST_WORD, LEAST_SUFFIX, LEAST_NEIGHBOUR = 8, 40, 150
EPOCHS, BATCH, RATE, SCALE = 5, 4096, 0.25, 12


class Word(NamedTuple):
    text: str
    gap: int
    tag: int


def is_held_out(patent_id: str) -> bool:
    return zlib.crc32(patent_id.encode()) % 5 == 0


def sample(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt") as lines:
        patents = [patent for patent in map(json.loads, lines) if not is_held_out(patent["id"])]
    random.Random(0).shuffle(patents)
    size = 0
    for patent in patents:
        for field in ("title", "abstract", "claims", "description"):
            if size < BYTES_PER_FILE and (text := (patent.get(field) or "")[:BYTES_PER_FIELD]):
                size += len(text)
                yield text


def tag_of(token: Token) -> int:
    if token.pos_ in ("NOUN", "PROPN"):
        name = "NNS" if token.tag_.endswith("S") else "NN"
    elif token.pos_ == "VERB":
        name = {"VBD": "VBN", "VBN": "VBN", "VBZ": "VBZ", "VBG": "VBG"}.get(token.tag_, "VB")
    else:
        name = "TO" if token.tag_ in ("TO", "MD") else token.pos_
    return TAGS.index(name) if name in TAGS else OTHER


def gap_of(between: str) -> int:
    if not between.strip():
        return SPACE
    if between == "-":
        return HYPHEN
    tail = between.rpartition(")")[2]
    kinds = ((".?!", STOP), (";:", COLON), (",", COMMA))
    return next((kind for marks, kind in kinds if any(mark in tail for mark in marks)), BRACKET)


def words_of(doc: Doc) -> list[Word]:
    words: list[Word] = []
    text, end = doc.text, 0
    for token in doc:
        letters = [at for at, character in enumerate(token.text, token.idx) if character.isalnum()]
        is_sign = token.text[0].isdigit() and text[token.idx - 1] == "("
        if letters and not is_sign and token.tag_ != "POS":
            gap = gap_of(text[end : letters[0]]) if words else STOP
            end = letters[-1] + 1
            words.append(Word(text[letters[0] : end], gap, tag_of(token)))
    return words


@cache
def lexicon() -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The (word, role) of each lemma, and of each irregular form."""
    with gzip.open(DATA / "wordnet.tsv.gz", "rt") as lines:
        rows = [line.split() for line in lines]
    lemmas = {(row[0], role) for row in rows if len(row) == 2 for role in row[1]}
    return lemmas, {(row[0], row[1]) for row in rows if len(row) == 3}


@cache
def class_of(key: str) -> int:
    """The roles that WordNet allows a word, and its inflection."""
    lemmas, irregular = lexicon()
    roles = 0
    for bit, (role, endings) in enumerate(ENDINGS.items()):
        rules = (ending.split(":") for ending in endings.split())
        forms = [key] + [key.removesuffix(old) + new for old, new in rules if key.endswith(old)]
        roles |= ((key, role) in irregular or any((form, role) in lemmas for form in forms)) << bit
    return roles + 16 * (key.endswith("s") + 2 * key.endswith("ed") + 3 * key.endswith("ing"))


def key_of(word: Word) -> str:
    return "0" if word.text[0] in "0123456789" else word.text.lower()


def shape_of(text: str) -> int:
    if any(character in "0123456789" for character in text):
        return 3
    return 2 if any(map(str.isupper, text[1:])) else int(text[0].isupper())


def features_of(key: str) -> list[str]:
    suffixes = [f"-{key[-length:]}" for length in (2, 3, 4) if len(key) > length]
    return [f"={key}", f"#{class_of(key)}", *suffixes]


def contexts_of(words: list[Word]) -> Iterator[tuple[int, ...]]:
    """Each word's row in each table of CONTEXTS."""
    previous, earlier, has_verb = OTHER, OTHER, False
    for word, gap_after in zip(words, [word.gap for word in words[1:]] + [STOP], strict=False):
        if word.gap == STOP:
            previous, earlier, has_verb = OTHER, OTHER, False
        its_class = class_of(key_of(word))
        yield (
            earlier * 16 + previous,
            word.gap * 16 + previous,
            gap_after * CLASSES + its_class,
            previous * CLASSES + its_class,
            has_verb * CLASSES + its_class,
            (word.gap == STOP) * 4 + shape_of(word.text),
        )
        previous, earlier = word.tag, previous
        has_verb |= TAGS[word.tag] in ("VB", "VBZ", "AUX")


def lay_out(counts: Counter[str]) -> dict[str, range]:
    """The rows of each table and feature. A common feature also has three as a neighbour."""
    uses: dict[str, int] = defaultdict(int)
    for key, count in counts.items():
        for feature in features_of(key):
            uses[feature] += count
    sizes = dict(CONTEXTS)
    for feature, count in sorted(uses.items()):
        if count >= (LEAST_SUFFIX if feature[0] == "-" else LEAST_WORD):
            sizes[feature] = 4 if count >= LEAST_NEIGHBOUR else 1
    ends = np.cumsum(list(sizes.values())).tolist()
    return {name: range(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


def design(texts: list[list[Word]], layout: dict[str, range]) -> csr_matrix:
    @cache
    def rows(key: str, place: int) -> list[int]:
        known = (layout.get(feature, range(0)) for feature in features_of(key))
        return [its_rows[place] for its_rows in known if place < len(its_rows)]

    columns: list[int] = []
    ends = [0]
    for words in texts:
        keys = [key_of(word) for word in words]
        joined = [word.gap < COMMA for word in words] + [False]
        for at, contexts in enumerate(contexts_of(words)):
            columns += [layout[name][row] for name, row in zip(CONTEXTS, contexts, strict=True)]
            columns += rows(keys[at], 0)
            columns += rows(keys[at - 1], 1) if joined[at] else []
            columns += rows(keys[at + 1], 2) if joined[at + 1] else []
            columns += rows(keys[at + 2], 3) if joined[at + 1] and joined[at + 2] else []
            ends.append(len(columns))
    shape = (len(ends) - 1, sum(map(len, layout.values())))
    return csr_matrix((np.ones(len(columns), np.float32), columns, ends), shape)


def fit(features: csr_matrix, tags: NDArray[np.int64]) -> NDArray[np.float32]:
    """Multinomial logistic regression by AdaGrad."""
    weights = np.zeros((features.shape[1], len(TAGS)), np.float32)
    squares = np.full_like(weights, 0.1)
    generator = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for batch in np.array_split(generator.permutation(len(tags)), len(tags) // BATCH + 1):
            rows = features[batch]
            errors = np.exp(rows @ weights)
            errors /= errors.sum(axis=1, keepdims=True)
            errors[np.arange(len(batch)), tags[batch]] -= 1
            gradient = rows.T @ errors
            squares += gradient**2
            weights -= RATE * gradient / np.sqrt(squares)
    return weights


def train(texts: list[list[Word]]) -> None:
    layout = lay_out(Counter(key_of(word) for words in texts for word in words))
    weights = fit(design(texts, layout), np.array([word.tag for words in texts for word in words]))
    rounded = np.rint(weights * SCALE).astype(int)
    lines = [f"{name}\t{' '.join(map(str, rounded[rows].flat))}" for name, rows in layout.items()]
    write_table("tagger.tsv.gz", lines)


def label(paths: list[Path]) -> list[list[Word]]:
    labeller = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    texts = (text for path in paths for text in sample(path))
    return [words_of(doc) for doc in labeller.pipe(texts, batch_size=32)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patents", type=Path, nargs="+", help="gzipped JSON Lines")
    train(label(parser.parse_args().patents))
