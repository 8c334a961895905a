//! The `sward` command. Each subcommand is a file with an `Args` and a `run`.

mod bake;
mod bench;
mod capture;
mod devices;
mod director;
mod draw_args;
mod export;
mod flight;
mod hud;
mod inspect;
mod memory_cap;
mod new;
mod parse;
mod progress;
mod query;
mod render;
mod report;
mod scene_args;
mod serve;
mod trace;
mod tune;
mod view;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use sward::render::GpuError;
use sward::stream::without_secrets;

/// The outcome of a subcommand. An error is printed, and the exit status is 1, or 2 for [`Usage`].
type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Arguments that parse, but cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

const EXAMPLES: &str = "\
Examples:
  sward                                 Open the meadow in a window
  sward hills.tif                       Grow grass on a height file
  sward new my.toml && sward my.toml    Edit a scene while it is shown
  sward render -o gale.png --set wind.speed=18
  sward bench field --json";

/// Millions of wind-blown grass blades over procedural, imported or streamed terrain.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Open a scene in a window (the default)
    View(view::Args),
    /// Draw a scene to PNG, EXR or MP4 files, with no display
    Render(render::Args),
    /// Time a scene, and print the medians
    Bench(bench::Args),
    /// Time the two rasterisers again, and keep the fastest hand-over for this GPU
    Tune(tune::Args),
    /// List the GPUs, and what an unusable one lacks
    Devices,
    /// Say what a height file holds and what is assumed about it
    Inspect(inspect::Args),
    /// Write a world as static files that any web server can stream; needs no GPU
    Bake(bake::Args),
    /// Serve a baked world over HTTP
    Serve(serve::Args),
    /// Print ground, grass, cover and wind at points; needs no GPU
    Query(query::Args),
    /// Write heights, layers, plants, copies or the light for other tools
    Export(export::Args),
    /// Write a commented scene file to edit
    New(new::Args),
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell that is to read it
        shell: clap_complete::Shell,
    },
}

fn run(command: Command) -> Result {
    match command {
        Command::View(args) => view::run(args),
        Command::Render(args) => render::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Devices => devices::run(),
        Command::Inspect(args) => inspect::run(args),
        Command::Bake(args) => bake::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Query(args) => query::run(args),
        Command::Export(args) => export::run(args),
        Command::New(args) => new::run(args),
        Command::Schema => print(sward::scene::Scene::editor_schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sward", &mut script);
            print(String::from_utf8(script)?)
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse_arguments(&error));
    start_log();
    let command = cli.command.unwrap_or(Command::View(cli.view));
    let draws = matches!(
        command,
        Command::View(_)
            | Command::Render(_)
            | Command::Bench(_)
            | Command::Export(_)
            | Command::Tune(_)
    );
    let supervised = draws.then(memory_cap::supervise).flatten();
    match supervised.unwrap_or_else(|| run(command).map(|()| ExitCode::SUCCESS)) {
        Ok(code) => code,
        Err(error) => {
            // With nobody reading, the exit status must still tell.
            let _ = writeln!(io::stderr(), "error: {}", describe(&*error));
            ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
        }
    }
}

/// Ends as clap does, which may quote an argument.
fn refuse_arguments(error: &clap::Error) -> ! {
    let message = error.to_string();
    let shown = without_secrets(&message);
    if shown == message || !error.use_stderr() {
        error.exit();
    }
    let _ = write!(io::stderr(), "{shown}");
    std::process::exit(error.exit_code())
}

/// Prints a line of the result. Unlike `println!`, it does not mind a reader that has had enough.
fn print(text: impl std::fmt::Display) -> Result {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The library's remedy in terms of the command line.
fn flag_hint(error: &(dyn Error + 'static)) -> Option<&'static str> {
    let gpu = match error.downcast_ref() {
        Some(sward::render::Error::Gpu(gpu)) => gpu,
        _ => error.downcast_ref()?,
    };
    match gpu {
        GpuError::NoDriver(_) | GpuError::NoDevice(_) | GpuError::OutOfMemory
            if memory_cap::cap_mib().is_some() =>
        {
            Some("`ulimit -v` or `ulimit -d` caps the memory here, which may be the cause")
        }
        GpuError::NoDevice(_) => Some("`sward devices` lists the GPUs, and `--gpu N` chooses one"),
        GpuError::NoValidationLayer | GpuError::Vulkan(_) => Some("`--validate` turns it on"),
        _ => None,
    }
}

/// An error with those of its causes that it does not already quote, and the flag that mends it.
fn describe(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let message = causes.fold(error.to_string(), |message, cause| {
        match cause.to_string() {
            cause if message.contains(&cause) => message,
            cause => format!("{message}: {cause}"),
        }
    });
    let message = without_secrets(&message);
    match flag_hint(error) {
        Some(hint) => format!("{message} ({hint})"),
        None => message,
    }
}

/// Sends Sward's notes and warnings to stderr. `SWARD_LOG` takes the filters of `env_logger`.
fn start_log() {
    let filter = env_logger::Env::new().filter_or("SWARD_LOG", "error,sward=info");
    env_logger::Builder::from_env(filter)
        .format(|out, record| {
            // The HTTP library's traces quote URLs and headers whole.
            if record.target().starts_with("ureq") {
                return Ok(());
            }
            let level = match record.level() {
                log::Level::Error => "error",
                log::Level::Warn => "warning",
                log::Level::Info => "note",
                log::Level::Debug | log::Level::Trace => "debug",
            };
            let message = without_secrets(&record.args().to_string());
            writeln!(out, "{level}: {message}")
        })
        .init();
}
