//! The command line: it parses arguments, calls the library and prints.

mod arguments;
mod commands;
mod failure;
mod output;
mod progress;
mod signals;
mod views;

use clap::Parser;
use renderloop::{ipc, lab, renderer};

use commands::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
  renderloop run page.html --input clicks.input";

fn main() {
    ipc::serve_if_child(&[renderer::PEERS, lab::PEERS].concat());
    renderloop::serve::work_if_child();
    std::process::exit(Cli::parse().command.execute().unwrap_or_else(failure::Failure::report));
}
