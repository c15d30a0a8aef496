//! Damaged and oversized input.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{assert_fails, seeded};
use crate::support::*;

const MIB: usize = 1 << 20;
const CSV: &str = "publication number,title,abstract,cpc,date,assignee\n\
    US 5,000,001 A,é,x,,,\nWO-A1-2014/1,\"Café, \"\"x\"\"\",<p>$\\alpha$ &#233; © 2020</p>,A01B 1/00;H05K0009002,3/4/95,Acme [FR]\n\
    EP1 (A1),[DE] a [EN] b,(CN1000001) NOVELTY - y,B60L,2 Apr 2007 19:18,\"['a', 'b']\"\n";
const SPLINTERS: &[&str] = &[
    "\"",
    "\n",
    "\r",
    ",",
    "\t",
    "é",
    "©",
    "<",
    ">",
    "</",
    "&",
    "&#",
    ";",
    "{",
    "}",
    "[",
    "]",
    "\\",
    "/",
    "-",
    ":",
    " ",
    "0",
    "99999999999",
    "\0",
    "\u{feff}",
    "<?xml ",
    "<![CDATA[",
];

#[derive(Clone, Debug)]
enum Damage {
    Cut,
    Set(u8),
    Remove(usize),
    Insert(&'static str),
}

fn damages() -> impl Strategy<Value = Vec<(Index, Damage)>> {
    let damage = prop_oneof![
        1 => Just(Damage::Cut),
        4 => any::<u8>().prop_map(Damage::Set),
        3 => (1..20_usize).prop_map(Damage::Remove),
        8 => prop::sample::select(SPLINTERS).prop_map(Damage::Insert),
    ];
    prop::collection::vec((any::<Index>(), damage), 1..6)
}

fn damaged(bytes: impl AsRef<[u8]>, damages: &[(Index, Damage)]) -> Vec<u8> {
    let mut bytes = bytes.as_ref().to_vec();
    for (at, damage) in damages {
        let at = at.index(bytes.len() + 1);
        let (length, new) = match damage {
            Damage::Cut => (bytes.len(), &[][..]),
            Damage::Set(byte) => (1, std::slice::from_ref(byte)),
            Damage::Remove(length) => (*length, &[][..]),
            Damage::Insert(text) => (0, text.as_bytes()),
        };
        bytes.splice(at..bytes.len().min(at + length), new.iter().copied());
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damage_gives_an_error_or_a_report_that_adds_up(damages in damages()) {
        let array = format!("[\n{}]", LENS.replace("}\n", "},\n"));
        let data = sheet(&[&["id", "title", "date"], &["1", "Pump", "41605"]]);
        let texts = [CSV, &CSV.replace(',', "\t"), LENS, &array, USPTO, EPO];
        let binaries = [XLS, &xlsx(&data), &gzip(CSV), &zip(&[("a.xml", EPO.as_bytes())])];
        let files = texts.map(str::as_bytes).into_iter().chain(binaries).map(|b| damaged(b, &damages));
        for bytes in files.chain([xlsx(damaged(&data, &damages))]) {
            match try_read(bytes) {
                Ok(corpus) => {
                    let files = corpus.report().files;
                    prop_assert_eq!(files.iter().map(|file| file.records).sum::<usize>(), corpus.len());
                    prop_assert!(files.iter().all(|file| file.problem_count >= file.skipped));
                    prop_assert!(corpus.iter().all(|document| !document.id.is_empty()));
                }
                Err(error) => prop_assert!(error.to_string().contains("export"), "{error}"),
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_short_or_holds_no_documents_says_so() {
    let (packed, archive) = (gzip(USPTO), zip(&[("a.xml", USPTO.as_bytes())]));
    assert_fails(try_read(&packed[..packed.len() - 20]), "cut short");
    assert_fails(try_read(&archive[..archive.len() - 30]), "cut short");
    assert_fails(try_read(&EPO[..400]), "line 1: skipped");
    assert_fails(try_read(""), "it is empty");
    assert_fails(try_read("<html><body>Log in</body></html>"), "not a patent");
    assert_fails(try_read(zip(&[("a.pdf", b"%PDF-1.7")])), "holds no documents");
    assert_fails(patlas::read("no such file"), "no such file");
}

#[test]
fn a_long_patent_is_read_but_an_oversized_record_is_not() {
    // Members of gzip follow one another, so a large file is cheap to make.
    let mebibyte = gzip("pump ".repeat(MIB / 5));
    let record = |size| [gzip("title\nA\n"), mebibyte.repeat(size)].concat();
    assert!(read(record(8))[1].title.len() > 7 * MIB);
    assert_fails(try_read(record(500)), "the record at line 3 is above the limit of 64 MiB");
}

#[test]
fn decompression_bombs_are_refused() {
    for (filler, unit) in [("\n", "bytes"), ("a\n", "records")] {
        let bomb = [gzip("title\n"), gzip(filler.repeat(MIB)).repeat(2000)].concat();
        let (_folder, paths) = on_disk(&[("bomb.gz", &bomb)]);
        let end = patlas::read::Reader::default().stream(paths).last().unwrap();
        assert_fails(end, &format!("{unit} per stored byte"));
    }
    let nested = (0..20).fold(EPO.as_bytes().to_vec(), |inner, _| zip(&[("a.zip", &inner)]));
    assert_fails(try_read(nested), "nest deeper than the limit");
}

#[test]
fn xml_entities_do_not_expand_and_nesting_is_limited() {
    let (folder, _) = on_disk(&[("other.txt", b"leaked")]);
    let other = folder.path().join("other.txt");
    let corpus = read(format!(
        "<!DOCTYPE us-patent-grant [<!ENTITY a SYSTEM \"{}\"><!ENTITY b \"&a;&a;\">]>\
         <us-patent-grant><abstract>A &a; &b; pump</abstract></us-patent-grant>",
        other.display()
    ));
    assert_eq!(corpus[0].abstract_text, "A pump");
    assert_eq!(problems(&corpus).len(), 2);
    assert_fails(try_read(format!("<us-patent-grant>{}", "<p>".repeat(9999))), "limit of 256");
    assert_fails(
        try_read(format!("{{\"title\":{}{}}}", "[".repeat(999), "]".repeat(999))),
        "recursion limit",
    );
}
