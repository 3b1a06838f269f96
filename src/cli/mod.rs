//! The command-line interface: parses arguments, runs a command, prints its results and returns an exit code.

mod about;
mod animation;
pub mod arguments;
mod check;
mod expand;
mod inspect;
mod new;
mod output;
mod profile;
mod render;
mod test;
mod view;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use crate::base::diagnostic::{Error, Result};
use crate::check::LinkJob;
use crate::check::shots::ShotJob;
use crate::check::worker::{self, Job};

const EXIT_PACK_ERROR: u8 = 1;
const EXIT_INPUT_ERROR: u8 = 2;
const EXIT_NO_GL: u8 = 3;

/// Runs OptiFine and Iris shader packs without Minecraft
#[derive(Parser)]
#[command(version, after_help = EXIT_CODE_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of programs to translate and compile in parallel [default: the number of CPU cores]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Log the driver, compile times, cache hits and reloads to stderr
    #[arg(long, global = true)]
    verbose: bool,
}

const EXIT_CODE_HELP: &str = "\
Exit codes:
  0  Success
  1  The pack has errors, or an image differs from its reference
  2  Invalid arguments or unreadable input
  3  OpenGL 4.5 is not available";

#[derive(Subcommand)]
enum Command {
    /// Show the pack in a window, and reload it when its files change
    View(view::Arguments),
    /// Render an image or an animation to a file; needs no display
    Render(render::Arguments),
    /// Compile, link and lint each enabled program of each dimension
    Check(check::Arguments),
    /// Render the shots (image tests) in the pack's shadebox.toml, and compare them with their reference images
    Test(test::Arguments),
    /// Measure the time of each pass and the memory of each buffer
    Profile(profile::Arguments),
    /// List a pack's passes, buffers, options and fallback programs
    Inspect(inspect::Arguments),
    /// Print the preprocessed and translated GLSL that the driver compiles
    Expand(expand::Arguments),
    /// Create a starter pack with an image test and a CI workflow
    New(new::Arguments),
    /// Print a shell completion script
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },
    /// Run jobs for a parent shadebox process
    #[command(hide = true)]
    Worker { kind: String },
}

pub fn main() -> ExitCode {
    // If the signal handlers cannot be installed, a signal terminates the process immediately.
    let _ = crate::base::vfs::interrupt::install_signal_handlers();
    let result = match Cli::try_parse() {
        Ok(Cli { command, jobs, verbose }) => {
            if verbose {
                output::install_logger();
            }
            run_command(command, jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get))
        }
        Err(error) if error.kind() == ErrorKind::DisplayVersion => about::print_version().map(|()| ExitCode::SUCCESS),
        Err(error) => error.exit(),
    };
    result.unwrap_or_else(|error| report_error(&error).into())
}

/// Prints `error` and returns its exit code.
fn report_error(error: &Error) -> u8 {
    output::print_error(error);
    match error {
        Error::Pack(_) => EXIT_PACK_ERROR,
        Error::Input(_) => EXIT_INPUT_ERROR,
        Error::NoGl(_) => EXIT_NO_GL,
    }
}

fn run_command(command: Command, job_count: usize) -> Result<ExitCode> {
    let core_count = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(job_count.min(core_count)).build_global();
    pool.map_err(Error::from_thread_spawn_error)?;
    // The parent process reports a worker's crash.
    if !matches!(command, Command::Worker { .. }) {
        let _ = crate::gl::crash::install_handlers(EXIT_PACK_ERROR);
    }
    match command {
        Command::View(arguments) => view::run_command(arguments, job_count)?,
        Command::Render(arguments) => render::run_command(arguments, job_count)?,
        Command::Check(arguments) => return check::run_command(arguments),
        Command::Test(arguments) => return test::run_command(arguments),
        Command::Profile(arguments) => profile::run_command(arguments, job_count)?,
        Command::Inspect(arguments) => inspect::run_command(arguments)?,
        Command::Expand(arguments) => expand::run_command(arguments)?,
        Command::New(arguments) => new::run_command(arguments)?,
        Command::Completions { shell } => about::print_completions(shell)?,
        Command::Worker { kind } => match kind.as_str() {
            LinkJob::KIND => worker::serve_jobs::<LinkJob>()?,
            ShotJob::KIND => worker::serve_jobs::<ShotJob>()?,
            _ => return Err(Error::input(format!("unknown worker job kind `{kind}`"))),
        },
    }
    Ok(ExitCode::SUCCESS)
}
