use renderloop::serve::Server;

use crate::failure::{Failure, say};
use crate::output::print;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
}

const EXAMPLES: &str = "Examples:
  renderloop serve
  renderloop serve --port 8080

Scripts run in a sandbox, with no access to your files, sockets or environment.";

impl Serve {
    pub fn execute(self) -> Result<i32, Failure> {
        let server = Server::bind(self.port)
            .map_err(|error| format!("cannot listen on port {}: {error}", self.port))?;
        print(format_args!("{}\n", server.address()))?;
        say("open this address in your browser; Ctrl-C stops the playground");
        server.run()
    }
}
