use std::io::{self, ErrorKind, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use clap::ValueHint;
use console::{Key, Term};
use renderloop::ipc::Placement;
use renderloop::lab::demo::{self, Audience, CHAPTERS, Stage};
use renderloop::process::{SIGHUP, SIGINT, SIGTERM};
use renderloop::trace::{Sink, Stream};
use renderloop::view::TraceOutput;
use renderloop::view::report;
use signal_hook::flag;

use crate::arguments::{PLACEMENTS, one_of};
use crate::failure::{Failure, say};
use crate::output::{print, width_or, write_styled};
use crate::signals::stopped_by;
use crate::views::claim_all;

/// For output that does not go to a terminal.
const USUAL_WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Demo {
    /// A demo's name, or its number in the list
    name: Option<String>,

    /// Wait for a key between steps
    #[arg(long, requires = "name")]
    step: bool,

    /// Print the demo's code, and do not run it
    #[arg(long, requires = "name", conflicts_with_all = ["step", "peers", "trace", "report"])]
    source: bool,

    /// Where the peers run [default: processes, in the demos that are about them]
    #[arg(long, requires = "name", ignore_case = true, value_parser = one_of(PLACEMENTS))]
    peers: Option<Placement>,

    /// Write a trace that opens in Perfetto
    #[arg(long, requires = "name", value_name = "FILE.json", value_hint = ValueHint::FilePath)]
    trace: Option<PathBuf>,

    /// Write a page that steps through the demo's runs
    #[arg(long, requires = "name", value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    report: Option<PathBuf>,
}

const EXAMPLES: &str = "Examples:
  renderloop demo
  renderloop demo puzzle-1 --step
  renderloop demo page-load --report load.html
  renderloop demo no-wake-up --source

The exit code is 1 if a run did not show what the demo claims.";

impl Demo {
    pub fn execute(self) -> Result<i32, Failure> {
        match self.name.as_deref().map(choose).transpose()? {
            None => print(list())?,
            Some(demo) if self.source => print(source(demo))?,
            Some(demo) => return self.play(demo),
        }
        Ok(0)
    }

    fn play(self, demo: &'static demo::Demo) -> Result<i32, Failure> {
        let [page, trace] = claim_all([self.report, self.trace], &[])?;

        let mut terminal = Terminal::open(self.step)?;
        let mut stage = Stage::new(demo, &mut terminal);
        stage.columns = width_or(USUAL_WIDTH);
        (stage.peers, stage.with_lines) = (self.peers, page.is_some());
        let performance = match (stage.play(), terminal.signal.load(SeqCst)) {
            (Ok(performance), _) => performance,
            (Err(_), signal @ 1..) => return Ok(stopped_by(signal as i32)),
            (Err(error), _) if is_a_goodbye(&error) => return Ok(0),
            (Err(error), _) => return Err(error.into()),
        };

        if let Some(trace) = trace.as_ref().map(TraceOutput::begin).transpose()? {
            let file = trace.sink();
            demo::in_sequence(&performance.runs).for_each(|event| file.record(event));
            trace.finish()?;
        }
        if let Some(file) = page {
            let runs = performance.runs.iter().map(|run| report::Data::new(&run.title, &run.story));
            file.write(&report::page(demo.name, &runs.collect::<Vec<_>>()))?;
        }
        Ok((!performance.is_borne_out).into())
    }
}

fn choose(name: &str) -> Result<&'static demo::Demo, String> {
    let by_number = || demo::all().nth(name.parse::<usize>().ok()?.checked_sub(1)?);
    demo::find(name).or_else(by_number).ok_or_else(|| {
        let typed = name.to_lowercase();
        let is_near = |known: &&str| {
            (typed.len() > 2 && known.contains(&typed)) || strsim::jaro(known, &typed) > 0.8
        };
        let near: Vec<_> = demo::all().map(|demo| demo.name).filter(is_near).collect();
        let hint = match near.is_empty() {
            true => "`renderloop demo` lists them all".to_owned(),
            false => format!("did you mean {}?", near.join(", ")),
        };
        format!("there is no demo `{name}`; {hint}")
    })
}

fn list() -> String {
    let width = demo::all().map(|demo| demo.name.len()).max().unwrap_or(0);
    let (mut text, mut numbers) = (String::new(), 1..);
    for chapter in CHAPTERS {
        text += &format!("{}\n", chapter.title);
        for (demo, number) in chapter.demos.iter().zip(&mut numbers) {
            text += &format!("{number:4}  {:width$}  {}\n", demo.name, demo.summary);
        }
        text.push('\n');
    }
    text + "Run one with `renderloop demo NAME`. --step waits for a key; --source prints the code.\n"
}

fn source(demo: &demo::Demo) -> String {
    let files = demo.files().into_iter().map(|it| format!("==> {} <==\n{}", it.name, it.text));
    files.collect::<Vec<_>>().join("\n")
}

/// Whether the reader has closed the pipe, or pressed `q`.
fn is_a_goodbye(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::Interrupted)
}

/// The user, who may step through a demo or leave it.
struct Terminal {
    is_stepping: bool,
    /// The signal that has come, or 0.
    signal: Arc<AtomicUsize>,
}

impl Terminal {
    /// No run takes long, so a signal lets the current one end and clear up. Ctrl-C after that exits at once.
    /// The others do not, since `timeout` sends each twice.
    fn open(step: bool) -> io::Result<Self> {
        let (signal, is_second) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        flag::register_conditional_default(SIGINT, is_second.clone())?;
        for number in [SIGINT, SIGTERM, SIGHUP] {
            flag::register(number, is_second.clone())?;
            flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let is_stepping = step && io::stdin().is_terminal() && io::stderr().is_terminal();
        if step && !is_stepping {
            say("--step needs a terminal, so the demo runs straight through");
        }
        Ok(Self { is_stepping, signal })
    }

    fn go_on(&self) -> io::Result<()> {
        if self.signal.load(SeqCst) == 0 { Ok(()) } else { Err(ErrorKind::Interrupted.into()) }
    }
}

impl Audience for Terminal {
    fn hear(&mut self, text: &str) -> io::Result<()> {
        self.go_on()?;
        write_styled(Stream::Stdout, text)
    }

    fn pause(&mut self) -> io::Result<()> {
        self.go_on()?;
        if !self.is_stepping {
            return Ok(());
        }
        let term = Term::stderr();
        term.write_str("(press a key to go on, or q to leave)")?;
        let key = term.read_key_raw();
        term.clear_line()?;
        match key? {
            // A signal that cuts the read short also comes as this key.
            Key::CtrlC => _ = self.signal.compare_exchange(0, SIGINT as usize, SeqCst, SeqCst),
            Key::Char('q' | 'Q' | '\x04') => return Err(ErrorKind::Interrupted.into()),
            _ => {}
        }
        self.go_on()
    }
}
