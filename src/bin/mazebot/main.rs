//! The `mazebot` command: a file or a folder for each subcommand, and what they share.

mod atlas;
mod bench;
mod console;
mod export;
mod files;
mod flags;
mod frame_table;
mod map;
mod observer;
mod original;
mod output;
mod reaper;
mod replay;
mod run;
mod serve;
mod session;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use clap_verbosity_flag::{Verbosity, WarnLevel};

use crate::console::{Ending, Status};
use mazebot::transport::child::keeper;

/// Plays a first-person maze game by reading its screen.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(mut_arg("verbose", |it| it.help("Log more to stderr; repeat for yet more").display_order(900)))]
#[command(mut_arg("quiet", |it| it.help("Print only the result and errors").display_order(901)))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    verbosity: Verbosity<WarnLevel>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Play(run::PlayArgs),
    Replay(replay::Args),
    Bench(bench::Args),
    Map(map::Args),
    #[command(subcommand)]
    Reaper(reaper::Args),
    Tune(tune::Args),
    #[command(subcommand)]
    Serve(serve::Args),
    /// Print a shell completion script
    #[command(after_help = "Example:\n  mazebot completions bash > mazebot.bash")]
    Completions {
        /// The shell to complete for
        shell: Shell,
    },
}

fn main() -> ExitCode {
    // Not one of clap's subcommands, since completions would offer it.
    if let [_, command, variable] = &std::env::args_os().collect::<Vec<_>>()[..]
        && command == keeper::SUBCOMMAND
    {
        keeper::keep(&variable.to_string_lossy());
        return ExitCode::SUCCESS;
    }
    let cli = Cli::parse();
    console::start_logging(cli.verbosity.into());
    console::exit_code(match cli.command {
        Command::Run(args) => args.execute(),
        Command::Play(args) => args.execute(),
        Command::Replay(args) => args.execute(),
        Command::Bench(args) => args.execute(),
        Command::Map(args) => args.execute(),
        Command::Reaper(args) => args.execute(),
        Command::Tune(args) => args.execute(),
        Command::Serve(args) => args.execute(),
        Command::Completions { shell } => print_completions(shell),
    })
}

fn print_completions(shell: Shell) -> Ending {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mazebot", &mut script);
    console::print(String::from_utf8(script)?.trim_end())?;
    Ok(Status::Done)
}
