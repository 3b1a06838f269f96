//! Writes the images of failed shots, and an HTML report that embeds them: [`FailureArtifacts`].

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;

use super::job::FailureImages;
use super::{ShotResult, Status, reference, reject_symlink, remove_file_if_exists};
use crate::base::diagnostic::{Result, sanitize_text};
use crate::base::vfs::write_inside;
use crate::gpu_types::DriverInfo;

/// Relative to the working directory.
const DEFAULT_OUTPUT_DIRECTORY: &str = "shadebox-report";
const REPORT_FILE_NAME: &str = "report.html";
const HTML_HEAD: &str = include_str!("page.html");
/// Distinguishes a generated report from a user's file with the same name.
const HTML_TITLE: &str = "<title>shadebox test</title>";

pub struct FailureArtifacts {
    output_directory: PathBuf,
}

impl FailureArtifacts {
    pub fn new(output_directory: Option<PathBuf>) -> Result<Self> {
        if let Some(output_directory) = output_directory {
            return Ok(Self { output_directory });
        }
        reject_symlink(Path::new(DEFAULT_OUTPUT_DIRECTORY))?;
        Ok(Self { output_directory: DEFAULT_OUTPUT_DIRECTORY.into() })
    }

    /// Writes the artifacts of `results`, and removes the stale artifacts of the same shots. Returns the path of the
    /// HTML report if any shot failed.
    pub fn write_files(
        &self,
        pack_name: &str,
        driver: &DriverInfo,
        results: &[(ShotResult, Option<FailureImages>)],
    ) -> Result<Option<PathBuf>> {
        let failures: Vec<_> = results.iter().filter(|(result, _)| result.status == Status::Failed).collect();
        if !failures.is_empty() && !self.output_directory.exists() {
            write_inside(&self.output_directory, ".gitignore", b"*\n")?;
        }
        for (ShotResult { name, .. }, images) in results {
            let images = images.as_ref();
            self.update_file(&format!("{name}.new.png"), images.map(|images| &*images.actual_png))?;
            self.update_file(&format!("{name}.new.exr"), images.and_then(|images| images.actual_exr.as_deref()))?;
            self.update_file(&format!("{name}.diff.png"), images.and_then(|images| images.heatmap_png.as_deref()))?;
        }
        let report_path = self.output_directory.join(REPORT_FILE_NAME);
        if failures.is_empty() {
            if fs::read_to_string(report_path).is_ok_and(|html| html.contains(HTML_TITLE)) {
                self.update_file(REPORT_FILE_NAME, None)?;
            }
            return Ok(None);
        }
        let heading = format!("Failed shots: {} of {}", failures.len(), results.len());
        let subtitle =
            escape(sanitize_text(&format!("Rendered `{pack_name}` on {}", reference::format_driver(driver))));
        let mut html = format!("{HTML_HEAD}<h1>{heading}</h1>\n<p>{subtitle}</p>\n");
        html.extend(failures.iter().map(|(result, images)| format_section(result, images.as_ref())));
        self.update_file(REPORT_FILE_NAME, Some(html.as_bytes()))?;
        Ok(Some(report_path))
    }

    /// Writes `content` to `file_name` in the output directory, or removes that file if `content` is `None`.
    fn update_file(&self, file_name: &str, content: Option<&[u8]>) -> Result<()> {
        match content {
            Some(content) => write_inside(&self.output_directory, file_name, content),
            None => remove_file_if_exists(&self.output_directory.join(file_name)),
        }
    }
}

fn format_section(result: &ShotResult, images: Option<&FailureImages>) -> String {
    let errors = result.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let errors: String = errors.map(|error| format!("<pre>{}</pre>\n", escape(error.plain()))).collect();
    let figures = images.map(format_figures).unwrap_or_default();
    let name = escape(&result.name);
    format!("<section>\n<h2>{name}</h2>\n{errors}<div class=\"figures\">\n{figures}</div>\n</section>\n")
}

fn format_figures(images: &FailureImages) -> String {
    let actual = format_image("new", &images.actual_png);
    let Some(reference_png) = &images.reference_png else { return format_figure(&actual, "New") };
    let reference = format_image("reference", reference_png);
    let Some(heatmap_png) = &images.heatmap_png else {
        return format_figure(&reference, "Reference") + &format_figure(&actual, "New");
    };
    let slider =
        r#"<input type="range" autocomplete="off" aria-label="Split between the reference and the new image">"#;
    let comparison = format!(r#"<div class="wipe">{reference}{actual}{slider}</div>"#);
    format_figure(&comparison, "<span>Reference</span><span>New</span>")
        + &format_figure(&format_image("difference", heatmap_png), "Difference: red is small, yellow is large")
}

fn format_figure(content: &str, caption: &str) -> String {
    format!("<figure>{content}<figcaption>{caption}</figcaption></figure>\n")
}

fn format_image(class: &str, png: &[u8]) -> String {
    format!(r#"<img class="{class}" alt="{class}" src="data:image/png;base64,{}">"#, BASE64_STANDARD.encode(png))
}
