"""Writes src/text/data/wordnet.tsv.gz from WordNet 3.0.

Usage: python tools/wordnet.py /usr/share/wordnet    (Debian's wordnet-base)

A line is `word<TAB>roles`, where the roles are those of n, v, a and r in which the word is a lemma,
or `word<TAB>role<TAB>lemma` for an irregular form. Entries of several words are left out.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "src" / "text" / "data"
ROLES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def entries(path: Path) -> Iterator[list[str]]:
    """The fields of each line that is about a single word. The licence's lines are indented."""
    for line in path.read_text().splitlines():
        if not line.startswith(" ") and "_" not in (fields := line.split())[0]:
            yield fields


def write_table(name: str, lines: list[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    (DATA / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the folder that holds index.noun")
    folder = parser.parse_args().wordnet

    roles: dict[str, str] = defaultdict(str)
    irregular: dict[tuple[str, str], str] = {}
    for role, name in ROLES.items():
        lemmas = {fields[0] for fields in entries(folder / f"index.{name}")}
        for lemma in lemmas:
            roles[lemma] += role
        for forms in entries(folder / f"{name}.exc"):
            # The shortest lemma, which is the one that NLTK chooses.
            known = [form for form in forms if form in lemmas]
            irregular[forms[0], role] = min(known, key=len, default=forms[0])

    lines = [f"{word}\t{its_roles}" for word, its_roles in roles.items()]
    lines += [f"{word}\t{role}\t{lemma}" for (word, role), lemma in irregular.items()]
    write_table("wordnet.tsv.gz", sorted(lines))


if __name__ == "__main__":
    main()
