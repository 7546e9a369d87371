//! A browser with two renderers, as child processes. One of them is killed, and a reload brings it back.

use std::error::Error;

use renderloop::host::Program;
use renderloop::ipc::{Placement, serve_if_child};
use renderloop::peers::{Site, parse_input};
use renderloop::renderer::{Options, PEERS, Renderer};

fn main() -> Result<(), Box<dyn Error>> {
    // Each renderer is this program, started again.
    serve_if_child(PEERS);

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tabs");
    let options = Options {
        sites: vec![Site::new("http://ads.test", format!("{folder}/ads"))?],
        input: parse_input(include_str!("tabs/visit.input"))?,
        peers: Placement::Process,
        ..Options::new(Program::from_file(format!("{folder}/shop/index.html"))?)
    };
    let outcome = Renderer::start(options)?.wait();
    println!("exit code {}", outcome.code);
    Ok(())
}
