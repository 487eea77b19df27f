//! The command line, a file a command.

mod backup;
mod doctor;
mod export;
mod import;
mod options;
mod restore;
pub mod serve;
mod settings;
mod user;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

pub use self::options::Options;

/// The HTML parser warns of faulty markup that it goes on to mend.
const LOGGED: &str = "warn,hotpress=info,html5ever=error";

/// A self-hosted blog that knows what is being read.
#[derive(Parser)]
#[command(name = "hotpress", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the blog (the default)
    Serve,
    /// Manage the accounts of authors and admins
    #[command(subcommand)]
    User(user::Command),
    /// List, read or change the settings
    Settings(settings::Command),
    /// Bring in posts from WordPress, Ghost, Hexo, Hugo, Jekyll or Zola
    Import(import::Command),
    /// Write the blog as Markdown with front matter, and its media
    Export(export::Command),
    /// Write everything to one file
    Backup(backup::Command),
    /// Read a backup into either database; stop every server first
    Restore(restore::Command),
    /// Check the stores, the folders, and the scoreboard against the ledger
    Doctor(doctor::Command),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    let filter = EnvFilter::try_from_env("HOTPRESS_LOG").unwrap_or_else(|_| LOGGED.into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    // A log that cannot be written, as on a full disk, must not take the request down with it.
    let logs = logs.log_internal_errors(false);
    match io::stderr().is_terminal() {
        true => logs.init(),
        false => logs.json().flatten_event(true).init(),
    }
    let outcome = match command.unwrap_or(Command::Serve) {
        Command::Serve => serve::run(&options),
        Command::User(command) => command.run(&options),
        Command::Settings(command) => command.run(&options),
        Command::Import(command) => command.run(&options),
        Command::Export(command) => command.run(&options),
        Command::Backup(command) => command.run(&options),
        Command::Restore(command) => command.run(&options),
        Command::Doctor(command) => command.run(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hotpress", &mut script);
            io::stdout().write_all(&script).map_err(Into::into)
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("hotpress: {error:#}");
            ExitCode::FAILURE
        }
    }
}
