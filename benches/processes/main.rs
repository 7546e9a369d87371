//! Whole processes beside Node, Bun and jsdom, as Markdown tables. A peer that is not given is left out.
//!
//! ```text
//! cargo bench --bench processes -- --node PATH --bun PATH --jsdom node_modules/jsdom
//! ```

mod measure;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::Parser;

use measure::{Cost, Job, Line, compare};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

const TCP_ECHO: &str = "node-tcp-echo.cjs";

/// A title and a script.
type Row = (&'static str, &'static str);

const LOOP: &[Row] = &[
    ("1 M chained immediates", "node-immediates.cjs"),
    ("1 M timers", "node-timers.cjs"),
    ("200,000 port round trips", "node-ping-pong.cjs"),
    ("300,000 worker messages", "node-worker-flood.cjs"),
    ("20,000 `readFileSync` calls", "node-reads-sync.cjs"),
    ("50,000 TCP echoes between two processes", TCP_ECHO),
];

const VARIANTS: &[Row] = &[
    ("200,000 port round trips with `onmessage`", "node-ping-pong-events.cjs"),
    ("20,000 `readFile` calls", "node-reads-callbacks.cjs"),
];

const LANGUAGE: &[Row] = &[
    ("3 M awaits", "awaits.cjs"),
    ("a chain of 1 M `then`", "then-chain.cjs"),
    ("calls, loops, objects and strings", "compute.cjs"),
];

#[derive(Parser)]
struct Bench {
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_renderloop"))]
    renderloop: PathBuf,
    /// Node's executable
    #[arg(long)]
    node: Option<PathBuf>,
    /// Bun's executable
    #[arg(long)]
    bun: Option<PathBuf>,
    /// The folder of the jsdom package
    #[arg(long, requires = "node")]
    jsdom: Option<PathBuf>,
    /// The tables to make; all by default
    tables: Vec<Table>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    Start,
    Loop,
    Variants,
    Language,
    Dom,
    Tracing,
}

fn main() -> ExitCode {
    let bench = Bench::parse();
    let all = clap::ValueEnum::value_variants();
    let tables = if bench.tables.is_empty() { all } else { &bench.tables[..] };
    let made = tables.iter().try_for_each(|table| match table {
        Table::Start => bench.start(),
        Table::Loop => bench.beside_peers("Node's loop", LOOP),
        Table::Variants => bench.beside_peers("Other forms", VARIANTS),
        Table::Language => bench.beside_peers("The language", LANGUAGE),
        Table::Dom => bench.dom(),
        Table::Tracing => bench.tracing(),
    });
    made.map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

impl Bench {
    /// Ends with `--`, so that the script's own arguments can follow.
    fn ours(&self, host: &str, script: &Path, flags: &[&dyn AsRef<OsStr>]) -> Line {
        let start = line(&[&self.renderloop, &"run", &"--host", &host, &script]);
        [start, line(flags), line(&[&"--"])].concat()
    }

    /// Ours, Node's and Bun's.
    fn on_each(&self, script: &Path) -> [Option<Line>; 3] {
        let peer = |runtime: &Option<PathBuf>| Some(line(&[runtime.as_ref()?, &script]));
        [Some(self.ours("node", script, &[])), peer(&self.node), peer(&self.bun)]
    }

    fn start(&self) -> io::Result<()> {
        let script = script("node-start.cjs");
        let lines =
            [Some(self.ours("browser", &script, &[]))].into_iter().chain(self.on_each(&script));
        let costs = compare(&lines.map(|line| line.map(Job::Alone)).collect::<Vec<_>>())?;
        heading(&["A one-line script", "browser host", "Node host", "Node", "Bun"]);
        row("start to exit, ms", costs.iter().map(|cost| figure(millis(*cost), 2)));
        row(
            "peak memory, MiB",
            costs.iter().map(|cost| figure(cost.map(|it| it.peak_mebibytes), 1)),
        );
        Ok(())
    }

    fn beside_peers(&self, title: &str, rows: &[Row]) -> io::Result<()> {
        heading(&[
            title,
            "ours, ms",
            "Node, ms",
            "Bun, ms",
            "speed ÷ Node's",
            "speed ÷ the faster's",
        ]);
        let mut all_ratios = Vec::new();
        for &(title, name) in rows {
            let job = if name == TCP_ECHO { Job::ClientAndServer } else { Job::Alone };
            let costs = compare(&self.on_each(&script(name)).map(|line| line.map(job)))?;
            let times @ [ours, node, bun] = [0, 1, 2].map(|column| millis(costs[column]));
            let faster = node.zip(bun).map(|(node, bun)| node.min(bun));
            let ratios = [ratio(node, ours), ratio(faster, ours)];
            row(
                title,
                times.map(|it| figure(it, 0)).into_iter().chain(ratios.map(|it| figure(it, 2))),
            );
            all_ratios.push(ratios);
        }
        let means = [0, 1].map(|column| {
            let product = all_ratios.iter().map(|ratios| ratios[column]).product::<Option<f64>>();
            figure(product.map(|product| product.powf(1.0 / rows.len() as f64)), 2)
        });
        row("geometric mean", [const { String::new() }; 3].into_iter().chain(means));
        Ok(())
    }

    fn dom(&self) -> io::Result<()> {
        heading(&["The DOM", "ours, ms", "jsdom, ms", "speed ÷ jsdom's"]);
        let (folder, text) = (tempfile::tempdir()?, fs::read_to_string(script("dom.js"))?);
        let (sized, runner) =
            (folder.path().join("dom.js"), format!("{BENCHES}/processes/jsdom.cjs"));
        for (title, sections) in [("10,000 nodes", 25), ("100,000 nodes", 250)] {
            fs::write(
                &sized,
                format!("(() => {{ globalThis.SECTIONS = {sections}; {text} }})();"),
            )?;
            let peer = self.node.as_ref().zip(self.jsdom.as_ref());
            let peer = peer.map(|(node, jsdom)| line(&[node, &runner, jsdom, &sized]));
            let costs = compare(
                &[Some(self.ours("browser", &sized, &[])), peer].map(|it| it.map(Job::Alone)),
            )?;
            let (ours, jsdom) = (millis(costs[0]), millis(costs[1]));
            row(title, [figure(ours, 0), figure(jsdom, 0), figure(ratio(jsdom, ours), 2)]);
        }
        Ok(())
    }

    fn tracing(&self) -> io::Result<()> {
        heading(&["Tracing", "off, ms", "`--trace`, ms", "`--report`, ms"]);
        let folder = tempfile::tempdir()?;
        let [trace, report] = ["trace.json", "report.html"].map(|name| folder.path().join(name));
        let job = |flags: &[&dyn AsRef<OsStr>]| {
            let run = self.ours("node", &script("node-immediates.cjs"), flags);
            Some(Job::Alone([run, line(&[&"10000"])].concat()))
        };
        let costs = compare(&[job(&[]), job(&[&"--trace", &trace]), job(&[&"--report", &report])])?;
        row("10,000 chained immediates", costs.into_iter().map(|cost| figure(millis(cost), 1)));
        Ok(())
    }
}

fn script(name: &str) -> PathBuf {
    [BENCHES, "scripts", name].iter().collect()
}

fn line(words: &[&dyn AsRef<OsStr>]) -> Line {
    words.iter().map(|word| word.as_ref().to_owned()).collect()
}

fn millis(cost: Option<Cost>) -> Option<f64> {
    cost.map(|cost| cost.millis)
}

fn ratio(theirs: Option<f64>, ours: Option<f64>) -> Option<f64> {
    Some(theirs? / ours?)
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "–".to_owned(), |value| format!("{value:.decimals$}"))
}

fn heading(titles: &[&str]) {
    println!("\n| {} |\n| --- |{}", titles.join(" | "), " ---: |".repeat(titles.len() - 1));
}

fn row(title: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {title} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}
