//! The GitHub Actions workflow that `new` writes, and the source from which it installs shadebox.

use super::git_source::GitSource;

/// Relative to the pack's root.
pub const WORKFLOW_PATH: &str = ".github/workflows/shadebox.yml";

/// Returns the source that the build script recorded, if it found one.
pub fn get_recorded_source() -> Option<GitSource> {
    GitSource::new(env!("SHADEBOX_RECORDED_GIT"), env!("SHADEBOX_RECORDED_REV")).ok()
}

pub fn format_workflow(source: &GitSource) -> String {
    include_str!("workflow.yml").replace("{url}", &source.url).replace("{commit}", &source.commit)
}
