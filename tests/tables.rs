//! CSV tables stay text in a spreadsheet.
#![cfg(feature = "report")]

use patlas::report::Table;

#[test]
fn formulas_become_text_and_all_else_is_kept() {
    let cases = [
        ("=HYPERLINK(\"x\")", "'=HYPERLINK(\"x\")"),
        (" +cmd", "' +cmd"),
        ("-2+3", "'-2+3"),
        ("@sum", "'@sum"),
        ("\t=1", "'\t=1"),
        ("-1", "-1"),
        ("a, \"b\"\nc", "a, \"b\"\nc"),
        ("Ölpumpe", "Ölpumpe"),
    ];
    let mut table = Table::new("cells.csv", &["text", "nothing"]);
    cases.iter().for_each(|(text, _)| table.push(&[text, &None::<f32>]));
    let folder = tempfile::tempdir().unwrap();
    table.write_in(&folder).unwrap();

    let reader = csv::Reader::from_path(folder.path().join("cells.csv")).unwrap();
    let rows: Vec<(String, String)> = reader.into_deserialize().map(Result::unwrap).collect();
    assert_eq!(rows, cases.map(|(_, expected)| (expected.to_owned(), String::new())));
}
