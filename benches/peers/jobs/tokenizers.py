"""Each tokenizer against its NLTK or spaCy peer, on one thread each."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import nltk
import spacy

from bench import Bench, Result
from jobs._references import require_nltk_data

DOCUMENTS = 3000
Tokenize = Callable[[str], Iterable[object]]


def agreement(ours: list[list[str]], theirs: list[Iterable[object]]) -> float:
    """The F1 of the tokens of each text. NLTK rewrites quotes, and spaCy keeps extra spaces."""
    shared = total = 0
    for own, peer in zip(ours, theirs, strict=True):
        tokens = ['"' if token in ("``", "''") else token for token in map(str, peer) if token.strip()]
        shared += (Counter(own) & Counter(tokens)).total()
        total += len(own) + len(tokens)
    return 2 * shared / total


def each(tokenize: Tokenize, texts: list[str]) -> list[Iterable[object]]:
    return list(map(tokenize, texts))


def run(bench: Bench) -> Iterator[Result]:
    require_nltk_data("tokenizers/punkt_tab")
    texts = bench.texts[:: max(1, len(bench.texts) // DOCUMENTS)]
    shared = bench.share_strings("texts", texts)
    rules = spacy.blank("en").tokenizer
    peers: list[tuple[str, str, Tokenize]] = [
        ("Whitespace", "NLTK", nltk.WhitespaceTokenizer().tokenize),
        ("WordPunct", "NLTK", nltk.wordpunct_tokenize),
        (r"\w+", "NLTK", nltk.RegexpTokenizer(r"\w+").tokenize),
        (r"\w+(?:-\w+)*", "NLTK", nltk.RegexpTokenizer(r"\w+(?:-\w+)*").tokenize),
        ("Treebank", "NLTK", nltk.word_tokenize),
        ("Sentences", "NLTK", nltk.sent_tokenize),
        ("RuleTokenizer", "spaCy", rules),
        ("PatentTokenizer", "spaCy", rules),
        ("UnicodeWords", "spaCy", rules),
    ]
    for name, tool, tokenize in peers:
        job = f"tokenize `{name}`"
        figures = bench.ours("tokenize", texts=shared, name=name)
        yield Result(job, "patlas", figures["seconds"])
        if bench.peers:
            tokens, seconds = bench.timed(partial(each, tokenize, texts))
            yield Result(job, tool, seconds, {"agreement": agreement(figures["tokens"], tokens)})
