//! The command line: it parses arguments, calls the library and prints.

mod arguments;
mod commands;
mod failure;
mod live_input;
mod output;
mod progress;
mod signals;
mod views;

use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use renderloop::script::printable;
use renderloop::{ipc, lab, process, renderer};

use commands::Command;

/// Runs JavaScript in Chromium's or Node's order, on a real multi-threaded renderer.
#[derive(Parser)]
#[command(name = "renderloop", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  renderloop run script.js
  renderloop run --host node script.js
  renderloop run page.html --input clicks.input
  renderloop run script.js --explain
  renderloop explore script.js
  renderloop demo";

/// A newcomer may name a file as they would for `node`.
fn parse() -> Result<Cli, clap::Error> {
    Cli::try_parse().map_err(|mut error| {
        if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
            && Path::new(word).is_file()
        {
            let tip = printable(&format!("to run that file, use 'renderloop run {word}'"));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error
    })
}

fn main() {
    process::reset_signals();
    process::allow_many_descriptors();
    ipc::serve_if_child(&[renderer::PEERS, lab::PEERS].concat());
    renderloop::serve::work_if_child();
    let code = match parse() {
        Ok(cli) => cli.command.execute(),
        Err(usage) => output::print_usage(&usage),
    };
    signals::exit(code.unwrap_or_else(failure::Failure::report));
}
