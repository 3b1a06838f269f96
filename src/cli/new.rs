//! `shadebox new`.

mod git_source;
mod workflow;

use std::io::ErrorKind;
use std::path::PathBuf;

use self::git_source::GitSource;
use self::workflow::{WORKFLOW_PATH, format_workflow, get_recorded_source};
use super::output;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::vfs::{FileTree, create_atomically, resolve_inside};

#[derive(clap::Args)]
pub struct Arguments {
    /// The directory to create the pack in; existing files are never overwritten
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The HTTPS URL of the Git repository that the CI workflow installs shadebox from
    /// [default: the repository of this build]
    #[arg(long, value_name = "URL", requires = "rev")]
    git: Option<String>,
    /// The full hash of the commit that the CI workflow installs [default: the commit of this build]
    #[arg(long, value_name = "COMMIT", requires = "git")]
    rev: Option<String>,
}

pub fn run_command(Arguments { directory, git, rev }: Arguments) -> Result<()> {
    // Not validated by clap, whose error would quote any credentials in the URL.
    let source = match git.zip(rev) {
        Some((url, commit)) => Some(
            GitSource::new(&url, &commit).map_err(|cause| Error::input(format!("invalid --git or --rev: {cause}")))?,
        ),
        None => get_recorded_source(),
    };
    let mut files = Vec::new();
    if let Some(source) = &source {
        files.push((WORKFLOW_PATH.to_owned(), format_workflow(source).into_bytes()));
    }
    collect_files(&FileTree::open_bundled("starter").expect("the starter pack is embedded"), "", &mut files);

    // Check every path before the first write: part of the starter mixed with the user's shaders is not a valid pack.
    for (relative_path, _) in &files {
        resolve_inside(&directory, relative_path)?;
        let path = directory.join(relative_path);
        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(Error::input(format!("cannot write `{}`: {error}", path.display()))),
            Ok(_) => {
                let error = Diagnostic::error(format!("`{}` already exists, so nothing was written", path.display()));
                let help = "create the pack in a new directory, and copy the files that you need from there";
                return Err(error.with_help(help).into_input_error());
            }
        }
    }
    for (relative_path, content) in &files {
        create_atomically(&directory.join(relative_path), content)?;
    }

    if source.is_none() {
        let message = "no CI workflow was written, because this build does not record where its source is published";
        output::print_diagnostics(&[Diagnostic::warning(message).with_help(format!(
            "to create it, run `shadebox new DIR --git URL --rev COMMIT` with an empty DIR and a commit of shadebox's \
             repository, and copy `{WORKFLOW_PATH}` from there"
        ))]);
    }
    let name = directory.to_string_lossy();
    let name = shell_escape::unix::escape(name);
    output::print_result(&format!(
        "created a pack in {name}. Next steps:\n  \
         shadebox view {name}           # opens a window that reloads on each save\n  \
         shadebox test {name} --update  # writes the reference images\n  \
         shadebox test {name}           # compares the output with the reference images\n"
    ))
}

/// Appends the path and content of each file below `directory` in `pack` to `files`.
fn collect_files(pack: &FileTree, directory: &str, files: &mut Vec<(String, Vec<u8>)>) {
    for path in pack.list_directory(directory).into_iter().map(|name| format!("{directory}{name}")) {
        match pack.read(&path) {
            Ok(content) => files.push((path, content)),
            Err(_) => collect_files(pack, &path, files),
        }
    }
}
