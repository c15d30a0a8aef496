"""The data that NLTK and spaCy need. A job is skipped without it: docs/text.md says where it is."""

import nltk
import spacy
from spacy.language import Language


def require_nltk_data(name: str) -> None:
    try:
        nltk.data.find(name)
    except LookupError as error:
        raise FileNotFoundError(f"NLTK's {name}") from error


def spacy_english() -> Language:
    try:
        return spacy.load("en_core_web_sm", exclude=["ner"])
    except OSError as error:
        raise FileNotFoundError("spaCy's en_core_web_sm") from error
