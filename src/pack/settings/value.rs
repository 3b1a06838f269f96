//! Interprets a manually edited option value in `<pack>.txt`: [`interpret_value`].

use std::sync::LazyLock;

use regex::Regex;

use crate::base::diagnostic::Diagnostic;
use crate::pack::PackOption;

/// Returns the value that `text` denotes for `option`, with a warning if that is not `text` itself.
pub fn interpret_value(
    name: &str,
    option: &PackOption,
    text: &str,
) -> Result<(String, Option<Diagnostic>), Box<Diagnostic>> {
    if option.accepts_value(text) {
        return Ok((text.to_owned(), None));
    }
    let bare_text = strip_decoration(text);
    let (value, iris_behavior) = if option.is_boolean() {
        let Some(value) = parse_boolean(bare_text) else {
            let default = &option.default;
            let message =
                format!("`{name}` must be `true` or `false`, not `{text}`, so its default `{default}` is used");
            return Ok((default.clone(), Some(Diagnostic::warning(message))));
        };
        (value.to_string(), "ignores this entry")
    } else {
        let value = replace_decimal_comma(name, bare_text)?;
        if !option.accepts_value(&value) {
            let error = Diagnostic::error(format!("`{name}` must be one number or identifier, not `{text}`"));
            return Err(error.with_help(format!("its values are: {}", option.values.join(" "))).into());
        }
        (value, "inserts the value into the shader verbatim")
    };
    let warning = Diagnostic::warning(format!("the value `{text}` of `{name}` is read as `{value}`"));
    let help = format!("write `{name}={value}`, because Iris {iris_behavior}");
    Ok((value, Some(warning.with_help(help))))
}

/// Removes a trailing comment, a trailing semicolon and enclosing quotes.
fn strip_decoration(text: &str) -> &str {
    let end = ["#", "//"].into_iter().filter_map(|marker| text.find(marker)).min().unwrap_or(text.len());
    text[..end].trim_end().trim_end_matches(';').trim_matches(['"', '\'', ' '])
}

fn parse_boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Fails if the comma in `text` could also be a thousands separator.
fn replace_decimal_comma(name: &str, text: &str) -> Result<String, Box<Diagnostic>> {
    static DECIMAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^[-+]?(?:(?<grouped>[1-9][0-9]{0,2},[0-9]{3})|[0-9]*,[0-9]+)$").expect("the pattern is valid")
    });
    let Some(captures) = DECIMAL.captures(text) else { return Ok(text.to_owned()) };
    let decimal = text.replace(',', ".");
    if captures.name("grouped").is_some() {
        let error = Diagnostic::error(format!("the comma in the value `{text}` of `{name}` is ambiguous"));
        return Err(error.with_help(format!("write `{decimal}` or `{}`", text.replace(',', ""))).into());
    }
    Ok(decimal)
}
