use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::failure::Failure;
use crate::output::print;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(renderloop completions bash)
  renderloop completions fish > ~/.config/fish/completions/renderloop.fish")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<i32, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "renderloop", &mut script);
        print(String::from_utf8(script)?)?;
        Ok(0)
    }
}
