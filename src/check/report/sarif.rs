//! Formats a report as SARIF 2.1.0, which code-scanning services read.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::CiReport;
use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::glsl::ROOT;

const SCHEMA_URL: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Every character except `/` and the unreserved characters of a URI.
const URI_ESCAPE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl CiReport {
    pub fn to_sarif(&self) -> Value {
        let codes: BTreeSet<_> = self.diagnostics.iter().filter_map(|diagnostic| diagnostic.code).collect();
        let rules: Vec<_> = codes.into_iter().map(build_rule).collect();
        let results: Vec<_> = self.diagnostics.iter().map(|diagnostic| self.build_result(diagnostic)).collect();
        json!({
            "$schema": SCHEMA_URL,
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "shadebox", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "results": results,
            }],
        })
    }

    fn build_result(&self, diagnostic: &Diagnostic) -> Value {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.notes());
        if let Some(help) = &diagnostic.help {
            lines.push(help.clone());
        }
        let related_locations = diagnostic.included_from.iter().enumerate().map(|(id, include_location)| {
            let location = self.build_line_location(include_location);
            json!({"id": id, "physicalLocation": location, "message": build_message("included from here")})
        });
        let location = match &diagnostic.place {
            Some(location) => self.build_line_location(location),
            // GitHub rejects a result that has no location.
            None => self.build_file_location(ROOT),
        };
        let mut result = json!({
            "level": diagnostic.severity,
            "message": build_message(&lines.join("\n")),
            "locations": [{"physicalLocation": location}],
            "relatedLocations": related_locations.collect::<Vec<_>>(),
            "properties": {"programs": diagnostic.programs, "options": diagnostic.options},
        });
        if let Some(code) = diagnostic.code {
            result["ruleId"] = json!(code);
        }
        result
    }

    fn build_line_location(&self, location: &Place) -> Value {
        let mut physical_location = self.build_file_location(&location.file);
        physical_location["region"] = json!({"startLine": location.line.max(1), "snippet": {"text": location.excerpt}});
        physical_location
    }

    fn build_file_location(&self, file: &str) -> Value {
        let uri = utf8_percent_encode(&self.resolve_path(file), URI_ESCAPE_SET).to_string();
        json!({"artifactLocation": {"uri": uri}})
    }
}

fn build_rule(code: Code) -> Value {
    let description = build_message(&code.get_description());
    json!({"id": code, "shortDescription": {"text": code}, "fullDescription": description})
}

/// Escapes `text` as a SARIF message, in which `{0}` is a placeholder and `[text](target)` is a link.
fn build_message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}
