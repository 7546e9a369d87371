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

#[derive(clap::Subcommand)]
pub enum Command {
    Run(Box<run::Run>),
    Demo(demo::Demo),
    Compare(Box<compare::Compare>),
    Explore(Box<explore::Explore>),
    Shutdown(Box<shutdown::Shutdown>),
    Stress(Box<stress::Stress>),
    Serve(serve::Serve),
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
