use std::time::Duration;

use renderloop::host::{Host, ProgramKind};
use renderloop::lab::compare::Comparison;
use renderloop::peers::parse_duration;
use renderloop::renderer::Options;

use crate::arguments::ProgramArguments;
use crate::failure::Failure;
use crate::output::{print_styled, width_or};

/// For output that does not go to a terminal.
const USUAL_WIDTH: usize = 160;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("host", |host| host.help("The host to put in the first column")))]
pub struct Compare {
    #[command(flatten)]
    program: ProgramArguments,

    /// Stop each run after this much real time [default: 3s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration)]
    timeout: Option<Duration>,
}

const EXAMPLES: &str = "Examples:
  renderloop compare script.js
  renderloop compare -e 'setTimeout(() => console.log(1), 1); setTimeout(() => console.log(0), 0)'

The runs use the virtual clock and a sandbox: they change no file and reach no real socket.";

impl Compare {
    pub fn execute(self) -> Result<i32, Failure> {
        let options = Options { timeout: self.timeout, ..self.program.into_options()? };
        if options.program.kind == ProgramKind::Page {
            return Err("compare needs a script, because Node cannot run an HTML page".into());
        }
        if options.live_input {
            return Err("compare cannot take live input; name a file for --input".into());
        }
        let mut hosts = Host::ALL;
        hosts.sort_by_key(|&host| host != options.host);

        let comparison = Comparison::run(&options, &hosts)?;
        print_styled(comparison.render(width_or(USUAL_WIDTH)))?;
        Ok(0)
    }
}
