//! Values that JSON and XML give in parts, such as a name and an address.

use super::Column;

/// The leaves of an object or element, by name.
#[derive(Default)]
pub struct Parts(Vec<(String, String)>);

impl Parts {
    pub fn push(&mut self, name: &str, text: String) {
        self.0.push((name.to_owned(), text));
    }

    /// The first part found of those that `names` lists.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let named = |name: &&str| self.0.iter().find(|(found, _)| found == name);
        names.iter().find_map(named).map(|(_, text)| text.trim())
    }

    /// The value as a table's cell would have it.
    pub fn compose(&self, column: Column) -> String {
        let part = |names: &[&str]| self.get(names).unwrap_or_default();
        let country = part(&["residence", "country", "ctry", "jurisdiction"]);
        match column {
            Column::Classes if self.get(&["section"]).is_some() => {
                let code = ["section", "class", "subclass", "main-group"].map(|name| part(&[name]));
                format!("{}/{}", code.concat(), part(&["subgroup"]))
            }
            Column::Number | Column::Cites if self.get(&["doc-number", "doc_number"]).is_some() => {
                // The USPTO writes kind `00` where it does not know it.
                let kind = part(&["kind"]).trim_start_matches('0');
                let number = part(&["doc-number", "doc_number"]);
                format!("{country}{} {kind}", number.strip_prefix(country).unwrap_or(number))
            }
            Column::Applicants | Column::Inventors => {
                let (first, last) = (["first-name", "first_name"], ["last-name", "last_name"]);
                let name = match self.get(&["orgname", "snm", "value", "name"]) {
                    Some(name) => name.to_owned(),
                    None => format!("{} {}", part(&first), part(&last)),
                };
                if country.len() == 2 { format!("{name} [{country}]") } else { name }
            }
            _ => {
                let is_text = |name: &str| {
                    matches!(name, "text" | "claim_text" | "symbol" | "code" | "value" | "name")
                };
                let texts = self.0.iter().filter(|(name, _)| is_text(name));
                texts.map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n")
            }
        }
    }
}
