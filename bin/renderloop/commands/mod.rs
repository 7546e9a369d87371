//! The subcommands, one file each.

mod compare;
mod completions;
mod demo;
mod explore;
mod run;
mod serve;
mod shutdown;
mod stress;

use crate::failure::Failure;

// Only the chosen command's arguments are built, so the descriptions for the list of commands must be here.
// A doc comment on a struct of arguments, also a flattened one, would replace them.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a script or a page
    Run(Box<run::Run>),
    /// Watch a short narrated run, or list them all
    Demo(demo::Demo),
    /// Run a script under all three hosts, side by side
    Compare(Box<compare::Compare>),
    /// List every output that timing can give a script, and how to replay each
    Explore(Box<explore::Explore>),
    /// Test the renderer's shutdown, or find what closing a page or a script loses
    Shutdown(Box<shutdown::Shutdown>),
    /// Measure message queues under contention
    Stress(Box<stress::Stress>),
    /// Open a playground for your browser: edit, step through, compare and explore
    Serve(serve::Serve),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    /// Returns the exit code.
    pub fn execute(self) -> Result<i32, Failure> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Demo(command) => command.execute(),
            Self::Compare(command) => command.execute(),
            Self::Explore(command) => command.execute(),
            Self::Stress(command) => command.execute(),
            Self::Shutdown(command) => command.execute(),
            Self::Serve(command) => command.execute(),
            Self::Completions(command) => command.execute(),
        }
    }
}
