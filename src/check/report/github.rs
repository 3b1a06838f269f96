//! Formats a report as GitHub Actions workflow commands, which GitHub shows as annotations.

use super::CiReport;
use crate::base::diagnostic::{Diagnostic, sanitize_text};

impl CiReport {
    /// Returns one workflow command for each diagnostic.
    pub fn to_github(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| self.format_workflow_command(diagnostic)).collect()
    }

    fn format_workflow_command(&self, diagnostic: &Diagnostic) -> String {
        let location = diagnostic.place.as_ref().map_or_else(String::new, |location| {
            format!("file={},line={},", escape_property(&self.resolve_path(&location.file)), location.line)
        });
        let title = diagnostic.code.map_or("shadebox".to_owned(), |code| format!("shadebox {code}"));
        format!("::{} {location}title={title}::{}\n", diagnostic.severity, escape_data(&diagnostic.plain()))
    }
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(&sanitize_text(text)).replace(':', "%3A").replace(',', "%2C")
}
