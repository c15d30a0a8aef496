"""Streaming 500 MB of CSV, JSON Lines and USPTO XML into ids, texts, codes, dates and applicants.

The peers only parse. They do not clean text, respell codes or merge applicants, as patlas does.
"""

import csv
import functools
import io
import json
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
from lxml import etree

from bench import Bench, Record, Result, read_records

SIZE = 500_000_000
KEYS = ["id", "title", "abstract", "cpc", "date", "applicants"]
CHUNK = 20_000
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def as_csv(records: list[Record]) -> str:
    text = io.StringIO()
    rows = ([record.get(key, "") for key in KEYS] for record in records)
    csv.writer(text, lineterminator="\n").writerows(
        ["; ".join(cell) if isinstance(cell, list) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def as_json_lines(records: list[Record]) -> str:
    kept = ({key: record[key] for key in KEYS if key in record} for record in records)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in kept)


def element(name: str, *children: str) -> str:
    return f"<{name}>{''.join(children)}</{name}>\n"


def paragraphs(name: str, text: str) -> str:
    """With reference numerals in bold, which is most of the USPTO's markup."""
    marked = (
        " ".join(f"<b>{word}</b>" if word.isdigit() else word for word in line.split(" "))
        for line in escape(text).split("\n")
    )
    return "".join(element(name, line) for line in marked)


def as_uspto(record: Record) -> str:
    def number(text: str) -> str:
        return element("document-id", element("country", text[:2]), element("doc-number", text[2:]))

    def code(text: str) -> str:
        names = ["section", "class", "subclass", "main-group", "subgroup"]
        parts = [text[0], text[1:3], text[3], *text[4:].split("/")]
        return element("classification-ipcr", *map(element, names, parts))

    assignees = (element("addressbook", element("orgname", escape(a))) for a in record.get("applicants", []))
    cites = (element("us-citation", element("patcit", number(c))) for c in record.get("cites", []))
    front = element(
        "us-bibliographic-data-grant",
        element("publication-reference", number(record["id"])),
        element("classifications-ipcr", *map(code, record.get("cpc", []))),
        element("invention-title", escape(record["title"])),
        element("us-references-cited", *cites),
        element("assignees", *(element("assignee", assignee) for assignee in assignees)),
    )
    texts = [("abstract", "p"), ("description", "p"), ("claims", "claim")]
    body = "".join(element(key, paragraphs(name, record.get(key, ""))) for key, name in texts)
    root = f'<us-patent-grant lang="EN" date-publ="{record["date"].replace("-", "")}">'
    return f"{DECLARATION}{root}\n{front}{body}</us-patent-grant>\n"


def pandas_csv(path: Path) -> tuple[int, int]:
    records = codes = 0
    for chunk in pd.read_csv(path, dtype=str, chunksize=CHUNK):
        chunk["date"] = pd.to_datetime(chunk["date"], format="ISO8601")
        chunk["applicants"] = chunk["applicants"].str.split("; ")
        records += len(chunk)
        codes += sum(map(len, chunk["cpc"].str.split("; ").dropna()))
    return records, codes


def pandas_json(path: Path) -> tuple[int, int]:
    records = codes = 0
    for chunk in pd.read_json(path, lines=True, dtype=False, convert_dates=False, chunksize=CHUNK):
        chunk["date"] = pd.to_datetime(chunk["date"], format="ISO8601")
        records += len(chunk)
        codes += sum(map(len, chunk["cpc"].dropna())) if "cpc" in chunk else 0
    return records, codes


def xml_documents(path: Path) -> Iterator[bytes]:
    rest = b""
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            *whole, rest = (rest + block).split(DECLARATION.encode())
            yield from filter(None, whole)
    yield rest


def lxml_uspto(path: Path) -> tuple[int, int]:
    records = codes = 0
    for document in xml_documents(path):
        root = etree.fromstring(document)
        front = root[0]
        fields = {
            key: etree.tostring(root.find(key), method="text", encoding="unicode")
            for key in ["abstract", "description", "claims"]
        } | {
            "id": front.findtext("publication-reference/document-id/doc-number"),
            "title": front.findtext("invention-title"),
            "date": root.get("date-publ"),
            "cpc": ["".join(code.itertext()) for code in front.iter("classification-ipcr")],
            "applicants": [name.text for name in front.iter("orgname")],
            "cites": ["".join(cite.itertext()) for cite in front.iter("patcit")],
        }
        records += 1
        codes += len(fields["cpc"])
    return records, codes


def run(bench: Bench) -> Iterator[Result]:
    def grants() -> str:
        return "".join(map(as_uspto, read_records(bench.dataset("fulltext_1000"))))

    for name, header, text, tool, peer in [
        ("CSV", ",".join(KEYS) + "\n", lambda: as_csv(bench.records), "pandas", pandas_csv),
        ("JSON Lines", "", lambda: as_json_lines(bench.records), "pandas", pandas_json),
        ("USPTO XML", "", grants, "lxml", lxml_uspto),
    ]:
        path, body = bench.folder / "export", text().encode()
        with path.open("wb") as file:
            file.write(header.encode())
            while file.tell() < SIZE:
                file.write(body)
        job = f"read {path.stat().st_size / 1e6:.0f} MB of {name}"
        figures = bench.ours("read", path=path)
        yield Result(job, "patlas", figures.pop("seconds"), figures)
        if bench.peers:
            (records, codes), seconds = bench.timed(functools.partial(peer, path))
            yield Result(job, tool, seconds, {"codes": codes, "records": records})
        path.unlink()
