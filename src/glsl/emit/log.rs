//! Reads a driver's compile and link logs: Mesa's, NVIDIA's, and the two formats of AMD's and Intel's Windows drivers.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK, Severity};
use crate::glsl::Shader;
use crate::glsl::transform::PREFIX;
use crate::gpu_types::Stage;

#[derive(Debug, PartialEq)]
pub struct Message {
    pub severity: Severity,
    /// That of the heading above it, in NVIDIA's link log.
    pub stage: Option<Stage>,
    /// In the translated text.
    pub line: Option<u32>,
    /// Counted from 1. Only Mesa gives it.
    pub column: Option<u32>,
    pub text: String,
}

/// Returns the messages of `log`, without its headings and totals.
pub fn parse_messages(log: &str) -> impl Iterator<Item = Message> {
    static FORMATS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        const SEVERITY: &str = "(?<severity>(?i-u:error|warning))";
        const AMD_PREFIX: &str = r"(?:(?:error|warning)\(#[0-9]+\) |'' : )?";
        [
            format!(r"^[0-9]+:(?<line>[0-9]+)\((?<column>[0-9]+)\): (?:preprocessor )?{SEVERITY}: (?<text>.+)"),
            format!(r"^[0-9]*\((?<line>[0-9]+)\) ?: (?:fatal )?{SEVERITY}(?: C[0-9]+)?: (?<text>.+)"),
            format!(r"^{SEVERITY}: [0-9]+:(?<line>[0-9]+): {AMD_PREFIX}(?<text>.+)"),
            format!(r"^{SEVERITY}(?: C[0-9]+)?: {AMD_PREFIX}(?<text>.+)"),
        ]
        .map(|pattern| Regex::new(&pattern).expect("the pattern is valid"))
    });
    let mut stage = None;
    log.lines().map(str::trim).filter_map(move |line| {
        stage = line.strip_suffix(" info").map_or(stage, parse_heading);
        let captures = FORMATS.iter().find_map(|format| format.captures(line))?;
        let severity =
            if captures["severity"].eq_ignore_ascii_case("error") { Severity::Error } else { Severity::Warning };
        let get_number = |name| captures.name(name)?.as_str().parse().ok().filter(|number| *number > 0);
        let text = captures["text"].trim().replace(PREFIX, "");
        let is_total = text == "compilation terminated" || text.contains("No code generated");
        (!is_total).then(|| Message { severity, stage, line: get_number("line"), column: get_number("column"), text })
    })
}

fn parse_heading(name: &str) -> Option<Stage> {
    Some(match name {
        "Vertex" => Stage::Vertex,
        "Tessellation control" => Stage::TessControl,
        "Tessellation evaluation" => Stage::TessEvaluation,
        "Geometry" => Stage::Geometry,
        "Fragment" => Stage::Fragment,
        "Compute" => Stage::Compute,
        _ => return None,
    })
}

/// Returns the messages with `severity` in a stage's `log`, at the author's lines. Of those about one statement only the
/// first is kept, since the rest follow from it.
pub fn parse_compile_log(shader: &Shader, log: &str, severity: Severity) -> Vec<Diagnostic> {
    let mut messages = collect_messages(log, severity);
    if messages.iter().any(|message| message.line.is_some()) {
        messages.retain(|message| message.line.is_some());
    }
    // Mesa follows the order of the text, in which a function that reads a global comes before the `main` that sets it.
    let parse_uninitialized_name =
        |text: &str| Some(text.strip_prefix('`')?.strip_suffix("' used uninitialized")?.to_owned());
    messages.retain(|message| !parse_uninitialized_name(&message.text).is_some_and(|name| shader.has_global(&name)));
    messages.dedup_by_key(|message| message.line.map(|line| shader.count_statements_before(line)));
    let code = if severity == Severity::Error { Code::Compile } else { Code::DriverWarning };
    let locate = |message: Message| {
        let is_first_token = message.column == Some(1) && message.text.starts_with("syntax error");
        match message.line.filter(|line| is_first_token && shader.is_missing_semicolon(*line)) {
            Some(line) => {
                let diagnostic =
                    code.to_diagnostic(severity, message.text).with_help("is a `;` missing after this line?");
                shader.locate(diagnostic, Some(line - 1))
            }
            None => shader.locate(code.to_diagnostic(severity, message.text), message.line),
        }
    };
    messages.into_iter().map(locate).collect()
}

/// Returns the errors in a link `log`. One with no line is located at the first name that it quotes, in the last stage
/// that has that name.
pub fn parse_link_log(shaders: &[Shader], log: &str) -> Vec<Diagnostic> {
    let locate = |message: Message| {
        let named = shaders.iter().find(|shader| Some(shader.stage) == message.stage);
        let mut quoted = message.text.split(['`', '\'', '"']).skip(1).step_by(2).take(4);
        let find_by_name =
            || quoted.find_map(|name| shaders.iter().rev().find_map(|shader| Some((shader, shader.find_line(name)?))));
        let position = named.zip(message.line).or_else(find_by_name).map(|(shader, line)| (shader, Some(line)));
        let (shader, line) = position.or(named.or(shaders.last()).map(|shader| (shader, None)))?;
        Some(shader.locate(Code::Link.error(format!("cannot link: {}", message.text)), line))
    };
    collect_messages(log, Severity::Error).into_iter().filter_map(locate).collect()
}

/// Returns the messages with `severity`. An error log in no known format is one message.
fn collect_messages(log: &str, severity: Severity) -> Vec<Message> {
    let mut messages: Vec<_> =
        parse_messages(log).filter(|message| message.severity == severity).take(MAX_DIAGNOSTICS_PER_CHECK).collect();
    if messages.is_empty() && severity == Severity::Error {
        let text =
            format!("the driver rejected it: {}", log.lines().map(str::trim).collect::<Vec<_>>().join(" ").trim());
        messages.push(Message { severity, stage: None, line: None, column: None, text });
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glsl::testing::translate_files;

    /// Returns the stages with line breaks such that line N is the author's line N - 1.
    fn create_shaders(statement: &str) -> Vec<Shader> {
        translate_statement(statement).iter().map(Shader::with_source_line_breaks).collect()
    }

    fn translate_statement(statement: &str) -> Vec<Shader> {
        let fragment = format!("#version 330\nin vec2 uv;\nout vec4 c;\nvoid main() {{\n{statement}\nc.xy = uv;\n}}");
        let vertex = "#version 330\nout vec2 uv;\nvoid main() {\nuv = vec2(0);\n}";
        translate_files(&[("a.vsh", vertex), ("a.fsh", &fragment)]).shaders
    }

    fn format_all(diagnostics: Vec<Diagnostic>) -> Vec<String> {
        diagnostics
            .iter()
            .map(|diagnostic| format!("{} {}", diagnostic.place.as_ref().unwrap(), diagnostic.message))
            .collect()
    }

    #[test]
    fn each_vendor_s_compile_log_gives_one_error_and_one_warning() {
        for (log, error, warning) in [
            (
                "0:6(5): error: `x' undeclared\n0:6(1): error: type mismatch\n0:7(8): warning: `sb_gl_Color' is odd\n",
                "`x' undeclared",
                "`gl_Color' is odd",
            ),
            (
                "0(6) : error C1503: undefined variable \"x\"\n0(7) : warning C7050: \"uv\" might be used\n\
                 (0) : error C2003: incompatible options for link\n",
                "undefined variable \"x\"",
                "\"uv\" might be used",
            ),
            (
                "Fragment shader failed to compile with the following errors:\r\n\
                 ERROR: 0:6: error(#143) Undeclared identifier: x\r\nWARNING: 0:7: warning(#402) Implicit truncation\r\n\
                 ERROR: error(#273) 1 compilation errors.  No code generated\r\n",
                "Undeclared identifier: x",
                "Implicit truncation",
            ),
            (
                "WARNING: 0:7: '' : barrier call inside control flow \nERROR: 0:6: 'x' : undeclared identifier \n\
                 ERROR: 0:7: '' : compilation terminated \nERROR: 2 compilation errors.  No code generated.\n\n",
                "'x' : undeclared identifier",
                "barrier call inside control flow",
            ),
        ] {
            let shader = &create_shaders("c = x;")[1];
            assert_eq!(
                format_all(parse_compile_log(shader, log, Severity::Error)),
                [format!("shaders/a.fsh:5 {error}")]
            );
            assert_eq!(
                format_all(parse_compile_log(shader, log, Severity::Warning)),
                [format!("shaders/a.fsh:6 {warning}")]
            );
        }
    }

    #[test]
    fn each_vendor_s_link_log_is_located() {
        for (log, expected) in [
            (
                "error: fragment shader input `uv' has no matching output\n",
                "a.fsh:2 cannot link: fragment shader input",
            ),
            (
                "Vertex info\n-----------\n(0) : error C5145: must write to gl_Position\n",
                "a.vsh:1 cannot link: must write",
            ),
            ("Vertex info\n-----------\n0(5) : error C5041: cannot locate it\n", "a.vsh:4 cannot link: cannot locate"),
            ("Link info\n---------\nerror: Block \"uv\" not declared as an output\n", "a.fsh:2 cannot link: Block"),
            (
                "The  shader uses varying uv.\nOut of resource error.\n",
                "a.fsh:1 cannot link: the driver rejected it: The",
            ),
        ] {
            let actual = format_all(parse_link_log(&create_shaders(""), log));
            assert!(matches!(&actual[..], [only] if only.starts_with(&format!("shaders/{expected}"))), "{actual:?}");
        }
    }

    #[test]
    fn uninitialized_warnings_about_a_global_are_dropped() {
        let shader = &translate_statement("float a[2]; c.x = a[0];")[1];
        let log = "0:6(1): warning: `a' used uninitialized\n0:6(1): warning: `c' used uninitialized";
        assert_eq!(
            format_all(parse_compile_log(shader, log, Severity::Warning)),
            ["shaders/a.fsh:5 `a' used uninitialized"]
        );
    }

    #[test]
    fn a_missing_semicolon_is_reported_on_its_own_line() {
        let get_line = |statement, log| {
            parse_compile_log(&create_shaders(statement)[1], log, Severity::Error)[0].place.clone().unwrap().line
        };
        assert_eq!(get_line("c = vec4(0)", "0:7(1): error: syntax error, unexpected IDENTIFIER"), 5);
        assert_eq!(get_line("if (true)", "0:7(6): error: syntax error, unexpected '='"), 6);
        assert_eq!(get_line("c = vec4(0);", "0:7(1): error: syntax error, unexpected IDENTIFIER"), 6);
    }
}
