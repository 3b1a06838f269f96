//! `shadebox --version` and `shadebox completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::base::diagnostic::Result;
use crate::gl::Device;

/// Prints the version, and the driver that the other commands would use. A missing driver is not an error here.
pub fn print_version() -> Result<()> {
    let driver = match Device::open(1) {
        Ok(device) => format!("OpenGL {} on {}", device.driver().version, device.driver().renderer),
        Err(error) => error.to_string(),
    };
    output::print_result(&format!("{}{driver}\n", Cli::command().render_version()))
}

pub fn print_completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    output::print_result(&String::from_utf8_lossy(&script))
}
