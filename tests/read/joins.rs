//! The tables of PatentsView and PATSTAT.

use patlas::corpus::Filter;
use patlas::read::Reader;
use serde_json::json;

use crate::support::*;

fn patentsview(filter: Filter) -> patlas::Corpus {
    let table = |text: &str| zip(&[("table.tsv", text.as_bytes())]);
    let (folder, _) = on_disk(&[
        ("g_assignee.zip", &table("patent_id\tdisambig_assignee_organization\n9000001\tAcme\n")),
        (
            "g_cpc.zip",
            &table(
                "patent_id\tcpc_subclass\tcpc_group\n9000002\tF04B\tF04B1/00\n9000001\tB60W\tB60W30/16\n5\tA01B\tA01B1/00\n9000001\tG08G\tG08G1/22\n",
            ),
        ),
        (
            "g_patent.zip",
            &table(
                "patent_id\tpatent_date\tpatent_title\twipo_kind\n9000001\t2015-04-07\tConvoy\tB2\nD600001\t2009-09-08\tLamp\tS1\n9000002\t2016-01-05\tPump\tB1\n",
            ),
        ),
        (
            "g_patent_abstract.zip",
            &table(
                "patent_id\tpatent_abstract\n9000002\tA vehicle pump.\n9000001\tAutonomous vehicles follow.\n",
            ),
        ),
    ]);
    Reader::default().filter(filter).read([folder.path()]).unwrap()
}

#[test]
fn patentsview_tables_are_joined_in_any_order() {
    let corpus = patentsview(Filter::default());
    assert_eq!(values(&corpus, "id"), json!(["US9000001B2", "USD600001S1", "US9000002B1"]));
    let expected = json!({"abstract": "Autonomous vehicles follow.", "cpc": ["B60W30/16", "G08G1/22"],
        "applicants": ["Acme"], "date": "2015-04-07"});
    assert_first(&corpus, &expected);
    assert_eq!(problems(&corpus), ["line 4: skipped, since the main table has no row with its id"]);
}

#[test]
fn filtering_a_join_equals_filtering_its_result() {
    let (all, any) = (patentsview(Filter::default()), Filter::default);
    for (filter, count) in [
        (any().phrase("autonomous vehicle"), 1),
        (any().phrase("vehicle").class("G08G".parse().unwrap()), 1),
        (any().phrase("lamp").phrase("pump"), 2),
        (any().kind("B").until("2015".parse().unwrap()), 1),
        (any().country("us").language("en"), 3),
        (any().country("EP"), 0),
    ] {
        let expected: Vec<_> = filter.rows(&all).into_iter().map(|row| all[row].clone()).collect();
        assert_eq!(expected.len(), count, "{filter:?}");
        assert_eq!(*patentsview(filter), expected);
    }
}

#[test]
fn patstat_comes_in_parts_and_has_its_own_missing_values() {
    let header =
        "appln_id,appln_auth,appln_nr,earliest_filing_date,earliest_publn_date,docdb_family_id";
    let (_folder, paths) = on_disk(&[
        ("tls203", b"appln_id,appln_abstract_lg,appln_abstract\n1,en,A hoe.\n2,de,Eine Hacke.\n3,en,A rake.\n"),
        ("tls201_1", format!("{header}\n1,EP,3000001,2001-02-03,9999-12-31,0\n2,DE,10001,2002-02-03,2003-01-01,0\n").as_bytes()),
        ("tls201_2", format!("{header}\n3,US,7000001,2001-02-03,2004-05-06,77\n").as_bytes()),
        ("tls224", b"appln_id,cpc_class_symbol\n1,A01B   3/66\n"),
    ]);
    let corpus = Reader::default().filter(Filter::default().language("en")).read(paths).unwrap();
    assert_eq!(values(&corpus, "abstract"), json!(["A hoe.", "A rake."]));
    assert_first(
        &corpus,
        &json!({"id": "EP3000001", "date": null, "family": null, "cpc": ["A01B3/66"]}),
    );
}
