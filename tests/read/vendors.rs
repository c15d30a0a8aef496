//! Each vendor's export gives the right first record.

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, format: &str, expected: &Value) -> patlas::Corpus {
    let corpus = read(bytes);
    assert_first(&corpus, expected);
    assert_eq!(corpus.report().files.last().unwrap().format, format);
    corpus
}

#[test]
fn google_patents() {
    let export = "search URL:,https://patents.google.com/?q=cart\n\
        id,title,assignee,inventor/author,priority date,publication date\n\
        US-5000001-A,Cart ,\"Acme, Inc., Total\",\"A One, Jr., B Two\",6/7/95,11/11/97\n\
        US5000002A,Axle,Total,,4/21/96,1/1/98\n";
    let expected = json!({"id": "US5000001A", "title": "Cart", "applicants": ["Acme, Inc.", "Total"],
        "inventors": ["A One, Jr.", "B Two"], "priority_date": "1995-06-07", "date": "1997-11-11"});
    assert_eq!(check(export, "Google Patents CSV (header on line 2)", &expected).len(), 2);
}

#[test]
fn lens_table() {
    let export = "\u{feff}\"#\",Display Key,Lens ID,Title,Full Text,CPC Classifications,Simple Family Members\r\
        1,US 2019/0000001 A1,2-2,Salt,no,C01B25/405;;C01B25/405,2-2;;1-1\r\
        2,EP 123456 B1,1-1,Salz,yes,,1-1;;2-2\r";
    let corpus = check(export, "Lens CSV", &json!({"abstract": "", "cpc": ["C01B25/405"]}));
    assert_eq!(values(&corpus, "id"), json!(["US20190000001A1", "EP0123456B1"]));
    assert_eq!(corpus.inventions().count(), 1);
}

#[test]
fn lens_json() {
    let expected = json!({"id": "CN111000001A", "title": "Glass fibre", "language": "en",
        "applicants": ["ACME CO LTD [CN]"], "cpc": ["C08J5/043"], "claims": "1. A fibre.\n2. A mat."});
    assert_eq!(check(LENS, "Lens JSON Lines", &expected).inventions().lead_rows(), [1]);
}

#[test]
fn espacenet() {
    let export = "Espacenet;;;;;\r\n;;;;;\r\nTitle;Applicants;Publication number;Earliest priority;CPC;Publication date\r\n\
        Fuel;ACME NP [FR];\"EP2000001 (A1) \r\nEP2000001B1\";20.05.2011;\"G21C3/332 (EP,KR) \r\nY02E30/30 (EP)\";\"2012-11-21 \r\n2014-01-01\"\r\n";
    let expected = json!({"id": "EP2000001A1", "applicants": ["ACME NP [FR]"], "date": "2012-11-21",
        "priority_date": "2011-05-20", "cpc": ["G21C3/332", "Y02E30/30"]});
    check(export, "Espacenet CSV (header on line 3)", &expected);
}

#[test]
fn patentscope() {
    let expected = json!({"id": "US20060000001", "filing_date": "2005-09-02", "date": "2006-01-19",
        "cpc": ["G01J1/42", "A61B5/00"]});
    let corpus = check(XLS, "Patentscope sheet (header on line 4)", &expected);
    assert_eq!(values(&corpus, "abstract"), json!(["A detector of H2O.", "A patch."]));
    assert_eq!(values(&corpus, "applicants")[1], json!(["Acme Inc.", "Beta AG"]));
}

#[test]
fn patsnap() {
    let rows: [&[&str]; 3] = [
        &["公开(公告)号", "标题", "标题（译）（English）", "摘要", "IPC分类号", "申请日"],
        &["DE102013000001A1", "飞机", "Aircraft", "-", "B64C31/02 | B64F1/04", "41605"],
        &["Exported yesterday"],
    ];
    let expected = json!({"title": "Aircraft", "abstract": "", "cpc": ["B64C31/02", "B64F1/04"],
        "filing_date": "2013-11-27"});
    let corpus = check(xlsx(sheet(&rows)), "PatSnap sheet", &expected);
    assert_eq!(corpus.len(), 1);
    assert!(problems(&corpus)[1].starts_with("line 3: skipped"));
}

#[test]
fn orbit() {
    let export = "Family publication details;Questel unique family ID (FAN);Title;IPC - International classification\n\
        CN107000001         A  2018-03-23 [CN107000001];79;\"(CN107000001)\nVaccine\";\"A61K-039/12\nC12N-007/00\"\n";
    let expected = json!({"id": "CN107000001A", "date": "2018-03-23", "family": "79", "title": "Vaccine",
        "cpc": ["A61K39/12", "C12N7/00"]});
    check(export, "Orbit CSV", &expected);
}

#[test]
fn derwent() {
    let export = "Publication Number,Abstract - DWPI,Assignee/Applicant,CPC - Current\n\
        US9000001B2,NOVELTY - A shield. USE - For cards.,\"Acme, Inc.,San Jose,CA,US\",H05K0009002 | G07C200900976\n";
    let expected = json!({"abstract": "A shield. For cards.", "applicants": ["Acme, Inc. [US]"],
        "cpc": ["H05K9/002", "G07C2009/00976"]});
    check(export, "Derwent CSV", &expected);
}

#[test]
fn papers() {
    let scopus = "Title,Year,DOI,Abstract,Language of Original Document,EID\n\
        Canes,2024,10.1/x,We survey canes. © 2024 Elsevier B.V.,English,2-s2.0-1\n\
        Dogs,2024,,[No abstract available],English,2-s2.0-2\n";
    let corpus =
        check(scopus, "Scopus CSV", &json!({"id": "2-s2.0-1", "date": "2024", "language": "en"}));
    assert_eq!(values(&corpus, "abstract"), json!(["We survey canes.", ""]));

    let ieee = "Document Title,Publication Title,Date Added To Xplore,Publication Year,DOI\nForgetting,Proc.,14 Jan 2025,2024,10.1/y\n";
    check(ieee, "IEEE Xplore CSV", &json!({"id": "10.1/y", "title": "Forgetting", "date": "2024"}));

    let arxiv = r#"{"id":"0704.0010","title":"Two\n  photons","abstract":" The \\emph{$\\alpha$ decay} of Bal\\'azs\n","versions":[{"created":"Mon, 2 Apr 2007 19:18:42 GMT"},{"created":"Tue, 24 Jul 2007 20:10:27 GMT"}],"authors_parsed":[]}"#;
    let expected = json!({"id": "0704.0010", "title": "Two photons", "abstract": "The α decay of Balazs",
        "date": "2007-04-02"});
    check(arxiv, "arXiv JSON Lines", &expected);
}

#[test]
fn uspto() {
    let expected = json!({"title": "R&D cart", "abstract": "A cart for H2O at 5°.", "kind": "B2",
        "claims": "1. A cart with: a wheel.\n2. The cart of claim 1.", "description": "FIELD\nCarts, as in FIG. 1.",
        "cpc": ["A01B1/243", "A01B1/24"], "applicants": ["Acme & Sons [JP]"], "inventors": ["Inventor One"],
        "cites": ["US20150000001A1"], "priority_date": "2017-01-02", "filing_date": "2018-12-26", "date": "2021-10-19"});
    let corpus = check(USPTO, "USPTO XML", &expected);
    assert_eq!(values(&corpus, "id"), json!(["US9000001B2", "USD600001S1"]));
    assert_eq!(
        problems(&corpus),
        ["line 24: skipped, since \"sequence-cwu\" is no patent of the USPTO"]
    );
}

#[test]
fn epo() {
    let expected = json!({"id": "EP3000001B1", "title": "CLOSURE", "claims": "A closure with a magnet.",
        "cpc": ["B65D51/18"], "applicants": ["Beta GmbH [DE]"], "cites": ["WO2014000001A1"]});
    check(EPO, "EPO XML", &expected);
}
