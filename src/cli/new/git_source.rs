//! A pinned Git commit from which shadebox can be installed: [`GitSource`].
//!
//! The build script also compiles this file, so it uses only the standard library.

/// Neither field contains credentials, or a character that is special in quoted YAML, a GitHub expression or a shell.
#[derive(Debug, PartialEq)]
pub struct GitSource {
    pub url: String,
    pub commit: String,
}

impl GitSource {
    /// Validates `url` and `commit`. The error never quotes `url`, which may contain credentials.
    pub fn new(url: &str, commit: &str) -> Result<Self, &'static str> {
        let Some(location) = url.strip_prefix("https://") else {
            return Err("the repository URL must start with `https://`");
        };
        if location.contains(['@', '?']) {
            return Err("the repository URL must not contain credentials or a query");
        }
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || "-._~/:%+".contains(character);
        if !location.starts_with(|first: char| first.is_ascii_alphanumeric()) || !location.chars().all(is_allowed) {
            return Err("the repository URL must have a host, and only ASCII letters, digits and `-._~/:%+`");
        }
        if commit.len() != 40 || !commit.chars().all(|character| character.is_ascii_hexdigit()) {
            return Err("the commit must be a full hash of 40 hexadecimal digits, since a branch or a tag can move");
        }
        Ok(Self { url: url.to_owned(), commit: commit.to_ascii_lowercase() })
    }
}
