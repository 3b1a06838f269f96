//! Formats a report as JUnit XML, with every element and attribute that Ant's strict schema requires.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{CiReport, TestCase};
use crate::base::diagnostic::{Diagnostic, sanitize_text};

type XmlWriter = Writer<Vec<u8>>;

impl CiReport {
    pub fn to_junit(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        self.write_document(&mut writer).expect("a write to memory cannot fail");
        String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
    }

    fn write_document(&self, writer: &mut XmlWriter) -> io::Result<()> {
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.create_element("testsuites").write_inner_content(|writer| self.write_test_suite(writer))?;
        Ok(())
    }

    fn write_test_suite(&self, writer: &mut XmlWriter) -> io::Result<()> {
        let timestamp = humantime::format_rfc3339_seconds(self.start_time).to_string();
        let failure_count = self.test_cases.iter().filter(|test_case| !test_case.errors.is_empty()).count();
        let element = writer.create_element("testsuite").with_attributes([
            ("name", &*format!("shadebox {}", self.command)),
            ("package", &sanitize_text(&self.pack_name)),
            ("id", "0"),
            ("hostname", "localhost"),
            ("timestamp", timestamp.trim_end_matches('Z')),
            ("time", &format!("{:.3}", self.start_time.elapsed().unwrap_or_default().as_secs_f64())),
            ("tests", &self.test_cases.len().to_string()),
            ("failures", &failure_count.to_string()),
            ("errors", "0"),
        ]);
        element.write_inner_content(|writer| {
            writer.create_element("properties").write_empty()?;
            for test_case in &self.test_cases {
                self.write_test_case(test_case, writer)?;
            }
            let warnings = self.diagnostics.iter().filter(|diagnostic| !diagnostic.is_error());
            writer.create_element("system-out").write_text_content(format_diagnostics(warnings))?;
            writer.create_element("system-err").write_empty()?;
            Ok(())
        })?;
        Ok(())
    }

    fn write_test_case(&self, test_case: &TestCase, writer: &mut XmlWriter) -> io::Result<()> {
        let element = writer.create_element("testcase").with_attributes([
            ("name", &*sanitize_text(&test_case.name)),
            ("classname", &format!("shadebox.{}", self.command)),
            ("time", &format!("{:.3}", test_case.duration_seconds)),
        ]);
        let Some(first_error) = test_case.errors.first() else {
            element.write_empty()?;
            return Ok(());
        };
        let failure_type = first_error.code.map_or(first_error.severity.to_string(), |code| code.to_string());
        element.write_inner_content(|writer| {
            writer
                .create_element("failure")
                .with_attributes([("type", &*failure_type), ("message", &sanitize_text(&first_error.message))])
                .write_text_content(format_diagnostics(&test_case.errors))?;
            Ok(())
        })?;
        Ok(())
    }
}

fn format_diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> BytesText<'static> {
    BytesText::new(&diagnostics.into_iter().map(Diagnostic::plain).collect::<Vec<_>>().join("\n\n")).into_owned()
}
