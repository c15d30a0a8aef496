//! Every source's names for its columns. A new vendor is a new row.
//!
//! Names are separated by `|`, the preferred one first, and are compared by their letters and
//! digits alone. In JSON and XML, `/` leads into a nested key or element.

use super::Column::{self, *};
use super::workbook::CELL_BREAK;

pub struct Vendor {
    pub name: &'static str,
    /// What tells its files from others: any one of these, with all of the names that `+` joins.
    pub marks: &'static str,
    /// The names that [`OWN_TABLE`] lacks, or ranks otherwise.
    pub columns: &'static [(Column, &'static str)],
    /// What separates the items of a list in one cell.
    pub separators: &'static [char],
    /// The country and language of all its records.
    pub origin: Option<(&'static str, &'static str)>,
    /// Whether names are followed by addresses, as in `PAYPAL INC.,San Jose,CA,US`.
    pub has_addresses: bool,
    /// Whether a record is spread over several tables, which share its [`Column::Id`].
    pub is_joined: bool,
}

/// The names that any table may use. They apply after a vendor's own.
pub const OWN_TABLE: Vendor = Vendor {
    name: "",
    marks: "",
    columns: &[
        (Id, "id|doc id|document id|patent id|paper id"),
        (Number, "publication number|publication no|pub number|pub no|patent number|patent no|pn"),
        (Id, "doi|number|patent|identifier"),
        (Country, "country|country code|jurisdiction|authority"),
        (Kind, "kind|kind code"),
        (Language, "language|lang"),
        (Title, "title (English)|English title|title en|title|titles|patent title|invention title"),
        (Title, "document title|article title|paper title|titel|titre|título|标题"),
        (Abstract, "abstract (English)|English abstract|abstract en|abstract|abstracts"),
        (Abstract, "abstract text|patent abstract|summary|text|texts|content|body"),
        (Abstract, "zusammenfassung|abrégé|resumen|摘要"),
        (Claims, "claims|claims text|claim text|independent claims|first claim|claim"),
        (Description, "description|description text|detailed description"),
        (Classes, "cpc|cpcs|cpc code|cpc codes|cpc class|cpc classes|cpc classifications"),
        (Classes, "ipc|ipcs|ipc code|ipc codes|ipc class|ipc classes|ipc classifications|ipcr"),
        (PriorityDate, "earliest priority date|priority date|priority dates|priority year"),
        (FilingDate, "filing date|application date|date filed|filing year|application year"),
        (PublicationDate, "publication date|date published|pub date|published|date|grant date"),
        (PublicationDate, "publication year|year"),
        (Applicants, "applicants|applicant|assignees|assignee|company"),
        (Inventors, "inventors|inventor|authors|author"),
        (Cites, "cites|cited patents"),
        (Family, "family id|family|family number|simple family id|docdb family id"),
        (Label, "label|labels|expert label|class label|category|class|topic|target|tag|relevant"),
        (LabelName, "label name"),
    ],
    separators: &[';', '|', '\n', CELL_BREAK],
    origin: None,
    has_addresses: false,
    is_joined: false,
};

/// The vendors of tables and JSON.
pub const VENDORS: &[Vendor] = &[
    Vendor {
        name: "Google Patents",
        marks: "inventor/author|result link+id",
        columns: &[
            (Number, "id"),
            (Inventors, "inventor/author"),
            (FilingDate, "filing/creation date"),
        ],
        separators: &[','],
        ..OWN_TABLE
    },
    Vendor {
        name: "Lens",
        marks: "lens_id+biblio",
        columns: &[
            (Number, "doc_number"),
            (Id, "lens_id"),
            (Title, "biblio/invention_title"),
            (Classes, "biblio/classifications_cpc/classifications"),
            (Classes, "biblio/classifications_ipcr/classifications"),
            (PriorityDate, "biblio/priority_claims/earliest_claim/date"),
            (FilingDate, "biblio/application_reference/date"),
            (Applicants, "biblio/parties/applicants"),
            (Inventors, "biblio/parties/inventors"),
            (Cites, "biblio/references_cited/citations/patcit/document_id"),
            (Family, "families/simple_family/members/lens_id"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "Lens",
        marks: "Lens ID",
        columns: &[
            (Number, "Display Key|Publication Number"),
            (Id, "Lens ID"),
            (Classes, "CPC Classifications|IPCR Classifications"),
            (Inventors, "Author/s"),
            (Family, "Simple Family Members"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "Espacenet",
        marks: "Earliest priority|Earliest publication|Date of application|International classification",
        columns: &[
            (Classes, "CPC|Cooperative Patent Classification|IPC|International classification"),
            (PriorityDate, "Earliest priority|Priority number(s)"),
            (FilingDate, "Date of application"),
            (PublicationDate, "Publication date|Earliest publication"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "Patentscope",
        marks: "Application Id+I P C|Priorities Data",
        columns: &[
            (Number, "Publication Number"),
            (Id, "Application Id"),
            (PriorityDate, "Priorities Data"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "PatSnap",
        marks: "公开(公告)号|Current Assignee|Standardized Current Assignee|Title (Translated)(English)",
        columns: &[
            (Number, "公开(公告)号"),
            (Title, "标题(译)(English)|Title (Translated)(English)|Title (Translated)"),
            (Abstract, "摘要(译)(English)|Abstract (Translated)(English)|Abstract (Translated)"),
            (Claims, "权利要求|独立权利要求"),
            (Classes, "CPC分类号|CPC|IPC主分类号|IPC分类号"),
            (PriorityDate, "最早优先权日|优先权日"),
            (FilingDate, "申请日"),
            (PublicationDate, "公开(公告)日"),
            (
                Applicants,
                "[标]当前申请(专利权)人|当前申请(专利权)人|[标]原始申请(专利权)人|原始申请(专利权)人",
            ),
            (Applicants, "Standardized Current Assignee|Current Assignee|Original Assignee"),
            (Inventors, "发明人|Inventor Name"),
            (Family, "简单同族编号|简单同族|Simple Family ID|Simple Family"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "Orbit",
        marks: "Questel unique family ID (FAN)|Family publication details|IPC - International classification",
        columns: &[
            (
                Number,
                "Family publication details|Publication data including kind & date|Publication numbers",
            ),
            (PublicationDate, "Family publication details|Publication dates"),
            (Classes, "CPC - Cooperative classification|IPC - International classification"),
            (Applicants, "Current assignees|Latest standardized assignees - inventors removed"),
            (Family, "Questel unique family ID (FAN)"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "Derwent",
        marks: "DWPI Class|Title - DWPI|Abstract - DWPI|Assignee/Applicant|Assignee/Applicant First|\
                DWPI Accession Number|IPC - Current|CPC - Current|IPC - Current - DWPI|CPC - Current - DWPI",
        columns: &[
            (Country, "Publication Country Code"),
            (Kind, "Publication Kind Code"),
            (Language, "Language of Publication"),
            (Title, "Title (English)|Title - DWPI"),
            (Abstract, "Abstract (English)|Abstract - DWPI"),
            (Claims, "Claims (English)"),
            (Classes, "CPC - Current|CPC - Current - DWPI|IPC - Current|IPC - Current - DWPI"),
            (PriorityDate, "Priority Date - Earliest"),
            (Applicants, "Assignee/Applicant|Assignee - Standardized|Assignee/Applicant First"),
            (Inventors, "Inventor|Inventor - w/address|Inventor - DWPI"),
            (Cites, "Cited Refs - Patent"),
            (Family, "DWPI Accession Number|INPADOC Family ID"),
        ],
        separators: &['|'],
        has_addresses: true,
        ..OWN_TABLE
    },
    Vendor {
        name: "PatentsView",
        marks: "patent_id+patent_date|patent_id+patent_title|patent_id+patent_abstract|\
                patent_id+cpc_group|patent_id+disambig_assignee_organization|\
                patent_id+patent_application_type",
        columns: &[
            (Number, "patent_id"),
            (Id, "patent_id"),
            (Kind, "wipo_kind"),
            (Classes, "cpc_group"),
            (PublicationDate, "patent_date"),
            (Applicants, "disambig_assignee_organization"),
        ],
        origin: Some(("US", "en")),
        is_joined: true,
        ..OWN_TABLE
    },
    Vendor {
        name: "PatentsView",
        marks: "number+num_claims+kind",
        columns: &[(Number, "number")],
        origin: Some(("US", "en")),
        ..OWN_TABLE
    },
    Vendor {
        name: "PATSTAT",
        marks: "appln_id",
        columns: &[
            (Number, "appln_nr"),
            (Id, "appln_id"),
            (Country, "appln_auth"),
            (Kind, "appln_kind"),
            (Language, "appln_abstract_lg|appln_title_lg"),
            (Title, "appln_title"),
            (Abstract, "appln_abstract"),
            (Classes, "cpc_class_symbol|ipc_class_symbol"),
            (PriorityDate, "earliest_filing_date"),
            (FilingDate, "appln_filing_date"),
            (PublicationDate, "earliest_publn_date"),
        ],
        is_joined: true,
        ..OWN_TABLE
    },
    Vendor {
        name: "IEEE Xplore",
        marks: "Date Added To Xplore|IEEE Terms",
        columns: &[(Id, "DOI|PDF Link")],
        ..OWN_TABLE
    },
    Vendor {
        name: "Scopus",
        marks: "EID",
        columns: &[(Id, "EID"), (Language, "Language of Original Document")],
        ..OWN_TABLE
    },
    Vendor {
        name: "arXiv",
        marks: "authors_parsed|submitter+categories",
        columns: &[(PublicationDate, "versions/created|update_date")],
        separators: &[','],
        ..OWN_TABLE
    },
];

/// The vendors of XML. Their marks are root elements, and their paths start below the root, or
/// below the USPTO's `us-bibliographic-data-*`. The root's attributes count as its children.
pub const XML_VENDORS: &[Vendor] = &[
    Vendor {
        name: "USPTO",
        marks: "us-patent-grant|us-patent-application",
        columns: &[
            (Number, "publication-reference/document-id"),
            (Language, "lang"),
            (Title, "invention-title"),
            (Abstract, "abstract"),
            (Claims, "claims"),
            (Description, "description"),
            (Classes, "classifications-cpc/main-cpc/classification-cpc"),
            (Classes, "classifications-cpc/further-cpc/classification-cpc"),
            (Classes, "classifications-ipcr/classification-ipcr"),
            (
                Classes,
                "classification-ipc/main-classification|classification-ipc/further-classification",
            ),
            (PriorityDate, "priority-claims/priority-claim/date"),
            (FilingDate, "application-reference/document-id/date"),
            (PublicationDate, "date-publ"),
            (
                Applicants,
                "assignees/assignee|us-parties/us-applicants/us-applicant/addressbook/orgname",
            ),
            (Inventors, "us-parties/inventors/inventor|parties/inventors/inventor"),
            (Inventors, "parties/applicants/applicant"),
            (Cites, "us-references-cited/us-citation/patcit|references-cited/citation/patcit"),
        ],
        ..OWN_TABLE
    },
    Vendor {
        name: "EPO",
        marks: "ep-patent-document",
        columns: &[
            (Number, "doc-number"),
            (Country, "country"),
            (Kind, "kind"),
            (Language, "lang"),
            (Title, "SDOBI/B500/B540/B542"),
            (Abstract, "abstract"),
            (Claims, "claims"),
            (Description, "description"),
            (Classes, "SDOBI/B500/B520EP/classifications-cpc/classification-cpc"),
            (
                Classes,
                "SDOBI/B500/B510EP/classification-ipcr|SDOBI/B500/B510/B511|SDOBI/B500/B510/B512",
            ),
            (PriorityDate, "SDOBI/B300/B320/date"),
            (FilingDate, "SDOBI/B200/B220/date"),
            (PublicationDate, "date-publ"),
            (Applicants, "SDOBI/B700/B730/B731|SDOBI/B700/B710/B711"),
            (Inventors, "SDOBI/B700/B720/B721"),
            (Cites, "SDOBI/B500/B560/B561/text"),
        ],
        ..OWN_TABLE
    },
];

impl Vendor {
    /// Each name and its column, the preferred ones first.
    pub fn names(&self) -> impl Iterator<Item = (Column, &'static str)> + use<> {
        let each =
            |&(column, names): &(_, &'static str)| names.split('|').map(move |n| (column, n));
        self.columns.iter().flat_map(each)
    }
}
