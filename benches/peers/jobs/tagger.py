"""Tagging and lemmatizing against spaCy on one thread, on patents that the tagger never saw."""

import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from bench import Bench, Record, Result, read_records, text_of
from jobs._references import spacy_english

ROLES = {"NOUN": "Noun", "PROPN": "Noun", "VERB": "Verb"}
# A word's text and where it ends in bytes, with its part of speech and lemma.
Words = dict[tuple[int, int], tuple[str, str]]


def held_out(bench: Bench, name: str) -> list[Record]:
    """The patents that tools/tagger.py does not read."""
    records = read_records(bench.dataset(name))
    return [record for record in records if zlib.crc32(record["id"].encode()) % 5 == 0]


def annotate(english: Language, texts: list[str]) -> list[Doc]:
    return list(english.pipe(texts))


def words_of(docs: list[Doc]) -> Words:
    words: Words = {}
    for row, doc in enumerate(docs):
        start = 0
        for token in doc:
            end = start + len(token.text.encode())
            words[row, end] = ROLES.get(token.pos_, ""), token.lemma_.lower()
            start = end + len(token.whitespace_)
    return words


def agreement(ours: Words, theirs: Words) -> dict[str, Any]:
    """A noun or verb that only one side has as a token counts as an error."""
    quality, agreed = {}, []
    for role in ("Noun", "Verb"):
        own, peer = ({at for at, word in side.items() if word[0] == role} for side in (ours, theirs))
        quality[f"{role.lower()} F1"] = round(2 * len(own & peer) / (len(own) + len(peer)), 4)
        agreed += [ours[at][1] == theirs[at][1] for at in own & peer]
    return quality | {"same lemma": round(sum(agreed) / len(agreed), 4)}


def run(bench: Bench) -> Iterator[Result]:
    english, whole = spacy_english(), held_out(bench, "fulltext_1000")[:40]
    samples = {
        "abstracts": [text_of(record) for record in held_out(bench, "topics_vehicles")[:250]],
        "full texts": [record[field][:3000] for record in whole for field in ("claims", "description")],
    }
    for sample, texts in samples.items():
        job, shared = f"tag and lemmatize {sample}", bench.share_strings("texts", texts)
        docs, seconds = bench.timed(partial(annotate, english, texts if bench.peers else []))
        for name, tool in ("RuleTokenizer", "patlas"), ("PatentTokenizer", "patlas, PatentTokenizer"):
            figures = bench.ours("tag", texts=shared, name=name)
            ours: Words = {
                (row, end): (role, lemma)
                for row, words in enumerate(figures["words"])
                for end, role, lemma in words
            }
            quality = agreement(ours, words_of(docs)) if docs else {}
            yield Result(
                job, tool, figures["seconds"], quality | {"first use": round(figures["first_use"], 3)}
            )
        if docs:
            yield Result(job, "spaCy", seconds)
