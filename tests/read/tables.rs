//! Users' own files, as people save them.

use patlas::corpus::Filter;
use patlas::read::{Column, DateOrder, Reader};
use patlas::{Context, Document};
use serde_json::json;

use crate::common::{assert_fails, same_on_any_threads};
use crate::support::*;

const CLEAN: &str =
    "id,title,date\n1,\"Café, für Müller\",2020-01-31\n2,Système à côté,2021-03-04\n";

#[test]
fn every_way_to_save_a_table_gives_the_same_documents() {
    let utf16: Vec<_> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (head, tail) = CLEAN.as_bytes().split_at(21);
    let dates = |first, second| CLEAN.replace("2020-01-31", first).replace("2021-03-04", second);
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n,,,\n \n"),
        CLEAN.replace("id,title,date", "My search\n\nID , Title ,DATE").trim_end().into(),
        "sep=;\ndate;id;title\n2020-01-31;1;Café, für Müller\n2021-03-04;2;Système à côté\n".into(),
        CLEAN.replace(",\"", ", \""),
        CLEAN.replace("à ", "&agrave;\u{a0}<br/>"),
        dates("31.01.2020", "04.03.2021"),
        dates("1/31/20", "3/4/21"),
        dates("31-Jan-20", "\"March 4th, 2021\""),
        dates("43861", "20210304"),
        dates("2020/01/31 00:00", "2021-03-04T10:00:00Z"),
        r#"[{"id": 1, "Title": "Café, für Müller", "date": "2020-01-31", "x": {"y": "}\""}},
            {"id": "2", "title": "Système à côté", "abstract": NaN, "date": "2021-03-04",}]"#
            .into(),
    ];
    let others = [
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(),
        utf16,
        [gzip(head), gzip(tail)].concat(),
        zip(&[("a/t.csv.gz", &gzip(CLEAN)), ("__MACOSX/t", b"x"), ("logo.png", &[0; 9])]),
        gzip(zip(&[("inner.zip", &zip(&[("t.csv", CLEAN.as_bytes())]))])),
    ];
    let clean = read(CLEAN);
    assert_first(&clean, &json!({"id": "1", "title": "Café, für Müller", "date": "2020-01-31"}));
    for bytes in texts.map(String::into_bytes).into_iter().chain(others) {
        assert_eq!(*read(&bytes), *clean, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn the_encoding_is_guessed_where_ascii_ends_or_can_be_named() {
    let late = format!("title\n{}Système à côté\n", "A plain title\n".repeat(20_000));
    assert_eq!(read(encoding_rs::WINDOWS_1252.encode(&late).0)[20_000].title, "Système à côté");

    let named = |label| read_by(&Reader::default().encoding(label), b"title\n\xe4\n");
    assert_eq!(named("koi8-r").unwrap()[0].title, "Д");
    assert!(problems(&named("utf-8").unwrap())[0].starts_with("line 2: some bytes"));
    assert_fails(named("klingon"), "unknown encoding");
}

#[test]
fn a_text_and_a_label_are_enough() {
    for table in [
        "text,label\nA pump,1.0\nA gear,TRUE\n,0\n",
        "Description\tCategory\nA pump\t1\nA gear\tTrue\n\t0\n",
        "{\"text\":\"A pump\",\"label\":1}\n{\"text\":\"A gear\",\"label\":true}\n{\"label\":0}",
    ] {
        let corpus = read(table);
        assert_eq!(values(&corpus, "id"), json!(["row-1", "row-2", "row-3"]));
        assert_eq!(values(&corpus, "abstract"), json!(["A pump", "A gear", ""]));
        assert_eq!(values(&corpus, "label"), json!(["1", "true", "0"]));
    }
    assert_eq!(read("title\nPump, small\n")[0].title, "Pump, small");
}

#[test]
fn columns_can_be_named() {
    let reader =
        Reader::default().column(Column::Abstract, "Idea").column(Column::Label, "meta/Area");
    let expected = json!({"abstract": "A pump", "label": "x"});
    assert_first(&read_by(&reader, "idea,label,meta area\nA pump,no,x\n").unwrap(), &expected);
    assert_first(&read_by(&reader, r#"{"idea":"A pump","meta":{"area":"x"}}"#).unwrap(), &expected);
    assert_fails(read_by(&reader, "idea,label\nA pump,no\n"), "no column \"meta/Area\"");
    assert_fails(read_by(&reader, r#"{"idea":"A pump"}"#), "the key \"meta/Area\"");
    assert_fails(try_read("idea,area\nA pump,x\n"), "no column of text among [\"idea\", \"area\"]");
}

#[test]
fn the_whole_column_settles_day_and_month() {
    let ambiguous = format!("title,date\n{}", "A,03/04/2020\n".repeat(20_000));
    assert_first(&read(format!("{ambiguous}B,04/25/2020\n")), &json!({"date": "2020-03-04"}));

    let short = "title,date\nA,03/04/2020\n";
    for table in [short.into(), format!("{short}B,25/04/2020\nC,04/25/2020\n")] {
        let corpus = read(table);
        assert_first(&corpus, &json!({"date": "2020"}));
        assert!(problems(&corpus)[0].starts_with("line 2: the date \"03/04/2020\" is ambiguous"));
    }
    let day_first = Reader::default().date_order(DateOrder::DayFirst);
    assert_first(&read_by(&day_first, short).unwrap(), &json!({"date": "2020-04-03"}));
}

#[test]
fn a_stray_quote_swallows_nothing() {
    for last in ["A gear", "A \"big\" gear"] {
        let corpus = read(format!("id\ttitle\n1\t\"5 inch pipe\n2\tA pump\n3\t{last}\n"));
        assert_eq!(values(&corpus, "title"), json!(["\"5 inch pipe", "A pump", last]));
        assert!(problems(&corpus)[0].starts_with("line 2: a quote is never closed"));
    }
    let closed_by_chance = read("id\ttitle\n1\t\"A pipe\n2\tA pipe of 5\"\n");
    assert!(problems(&closed_by_chance)[0].contains("joins 2 lines"));
}

#[test]
fn each_bad_row_is_reported_with_its_line() {
    let corpus = read(
        "id,title,date\r\n1,\"Two\r\nlines\",soon\r\n\r\n2,Pump, small,2020\r\nid,title,date\r\n3,Gear\r\nTotal,,\r\n",
    );
    assert_eq!(values(&corpus, "id"), json!(["1", "3"]));
    let file = &corpus.report().files[0];
    assert_eq!(file.problems.iter().map(|p| p.line.unwrap()).collect::<Vec<_>>(), [2, 5, 6, 7, 8]);
    assert_eq!((file.records, file.skipped), (2, 3));

    let corpus = read("{\"title\":\"A\"}\n{\"title\":\n{\"title\":\"C\"}\n");
    assert_eq!(corpus.len(), 2);
    assert!(corpus.report().to_string().contains("line 2: skipped, since it is not a JSON object"));
}

#[test]
fn markup_and_boilerplate_go_but_text_stays() {
    let unchanged = [
        "If a<b and c>d, grow <110> silicon.",
        r"It costs $5 or $6 in C:\Windows at AT&T; R&D.",
        "A Java© platform.",
        "Abstract syntax trees are built.",
    ];
    let changed = [
        ("CO&lt;sub&gt;2&lt;/sub&gt; &amp;amp; air", "CO2 & air"),
        ("<jats:p>One.</jats:p><jats:p>Two.</jats:p>", "One. Two."),
        (
            "PROBLEM TO BE SOLVED: To dry. SOLUTION: A fan. COPYRIGHT: (C)2009,JPO&INPIT",
            "To dry. A fan.",
        ),
        ("Abstract: A fan. Copyright © 2020 Acme", "A fan."),
    ];
    for (text, expected) in unchanged.map(|text| (text, text)).into_iter().chain(changed) {
        assert_eq!(read(json!({"abstract": text}).to_string())[0].abstract_text, expected);
    }
}

#[test]
fn an_applicant_has_one_spelling() {
    let table = "title;assignee\nA;Acme Co., Ltd.\nB;ACME\nC;The Acme Company\nD;I.B.M. Corp.\nE;Acme Tools\n";
    let corpus = read_by(&Reader::default().alias("IBM", "Big Blue"), table).unwrap();
    let names: Vec<_> = corpus.iter().map(|document| &document.applicants[0].name).collect();
    assert_eq!(
        names,
        ["Acme Co., Ltd.", "Acme Co., Ltd.", "Acme Co., Ltd.", "Big Blue", "Acme Tools"]
    );
}

#[test]
fn a_folder_of_texts_is_labelled_by_subfolder() {
    let (folder, _) = on_disk(&[
        ("pumps/b.txt", b"Abstract\nA pump, small."),
        ("gears/a.txt", b"A gear."),
        ("README.txt", b"My notes"),
    ]);
    let corpus = patlas::read(folder.path()).unwrap();
    assert_eq!(values(&corpus, "id"), json!(["a", "b"]));
    assert_eq!(values(&corpus, "label"), json!(["gears", "pumps"]));
    assert_eq!(problems(&corpus).len(), 1);
}

#[test]
fn documents_written_with_serde_read_back() {
    let documents = read(USPTO).into_documents();
    let lines: Vec<_> = documents.iter().map(|d| serde_json::to_string(d).unwrap()).collect();
    assert_eq!(*read(lines.join("\n")), documents);
    assert_eq!(serde_json::from_str::<Document>(&lines[0]).unwrap(), documents[0]);
}

#[test]
fn a_stream_agrees_with_reading_at_once_on_any_threads() {
    // Long enough that characters, line ends and quoted cells straddle blocks and batches.
    let row = |i: usize| {
        format!(
            "\"Größe {}\r\nof a \"\"pump\"\" {}\",{}\r\n",
            i % 9000,
            "é".repeat(i % 9000 % 97),
            2000 + i % 3
        )
    };
    let table = format!("text,year\r\n{}", (0..20_000).map(row).collect::<String>());
    let (_folder, paths) = on_disk(&[("t.csv", table.as_bytes())]);
    let reader = Reader::default().filter(Filter::default().since("2001".parse().unwrap()));
    let documents = same_on_any_threads(|| reader.read(&paths).unwrap().into_documents());
    assert_eq!((documents.len(), documents[13_332].id.as_str()), (13_333, "row-20000"));

    let mut stream = reader.stream(&paths);
    let batches: Vec<_> =
        stream.batches(5000).map(|batch| batch.unwrap().into_documents()).collect();
    assert_eq!((batches.len(), batches.concat()), (3, documents));
    assert_eq!(stream.report(), reader.read(&paths).unwrap().report());
    assert_eq!((stream.report().duplicates, stream.report().files[0].filtered_out), (7333, 6667));

    let context = Context::default();
    context.cancel();
    assert_fails(reader.read_with(&paths, &context), "cancelled");
}
