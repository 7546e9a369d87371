//! On the virtual clock, the engine's and the hosts' native work takes time by its size.

use crate::support::{Scratch, renderloop};

/// Names each case that takes less than 1 ms.
const MEASURE: &str = "for (const [name, work] of Object.entries(cases)) {
                         const start = performance.now();
                         work();
                         if (performance.now() - start < 1) console.log(name, 'is free');
                       }
                       console.log('measured');";

const DEADLINE: &str =
    "const text = '[' + '{\"id\":1,\"tags\":[\"x\",\"y\"]},'.repeat(120000) + '0]';
                        setTimeout(() => console.log('deadline'), 10);
                        JSON.parse(text);
                        setTimeout(() => console.log('done'), 1);";

fn all_take_time(host: &str, cases: &str) {
    let scratch = Scratch::new().file("main.js", format!("{cases}\n{MEASURE}"));
    scratch.run(&["--host", host, "main.js"]).prints(&["measured"]);
}

#[test]
fn nodes_natives_take_time() {
    all_take_time(
        "node",
        "const fs = require('fs'), bytes = Buffer.alloc(12e6, 'a'), text = 'a'.repeat(12e6);
         fs.mkdirSync('many');
         for (let n = 0; n < 4500; n++) fs.linkSync(__filename, `many/${n}`);
         const cases = {
           clone: () => structuredClone(Array(1e5).fill(0)),
           encode: () => Buffer.from(text),
           decode: () => new TextDecoder().decode(bytes),
           hash: () => require('crypto').createHash('md5').update(bytes.subarray(0, 3e6)),
           write: () => fs.writeFileSync('data', bytes),
           read: () => fs.readFileSync('data'),
           copy: () => fs.copyFileSync('data', 'copy'),
           list: () => fs.readdirSync('many'),
         };",
    );
}

#[test]
fn a_pages_natives_take_time() {
    all_take_time(
        "browser",
        "const box = document.createElement('div'), markup = `<p>${'a'.repeat(300)}</p>`.repeat(2000);
         const cases = {
           parse: () => box.innerHTML = markup,
           serialize: () => box.innerHTML,
           select: () => { for (let i = 0; i < 80; i++) box.querySelector('b') },
         };",
    );
}

#[test]
fn printing_takes_time_and_a_failed_parse_takes_what_it_has_read() {
    let cases = "const list = '[' + '1,'.repeat(1e5), line = ' '.repeat(2e6);
                 const parse = (text) => { try { JSON.parse(text) } catch {} };
                 const cases = { late: () => parse(list + 'x'), early: () => parse('x' + list), print: () => console.error(line) };";
    let scratch = Scratch::new().file("main.js", format!("{cases}\n{MEASURE}"));
    scratch.run(&["--host", "node", "main.js"]).prints(&["early is free", "measured"]);
}

#[test]
fn a_deadline_passes_during_a_long_parse_which_is_no_spin() {
    let scratch = Scratch::new().file("main.js", DEADLINE);
    let ran = scratch.run(&["--host", "node", "main.js"]);
    ran.prints(&["deadline", "done"]);
    let mut search =
        renderloop(&["explore", "--host", "node", "--spin", "2ms", "--json", "main.js"]);
    let ran = search.current_dir(scratch.path("")).output().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&ran.stdout).unwrap();
    assert_eq!(json["outcomes"][0]["stdout"], "deadline\ndone\n");
}

#[test]
fn explain_sees_a_long_task() {
    let scratch = Scratch::new().file(
        "main.js",
        "const text = 'a'.repeat(2e7); for (let i = 0; i < 30; i++) text.repeat(2)",
    );
    let ran = scratch.run(&["--explain", "main.js"]);
    assert!(
        ran.stderr.contains("long task") && !ran.stderr.contains("no long task"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_traced_run_pays_the_same() {
    let code =
        "const wide = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => ['k' + i, i]));
                (async () => {
                  for (let i = 0; i < 20; i++) {
                    const copy = JSON.parse(JSON.stringify({ ...wide, i }));
                    await [...Object.keys(copy)].sort().includes('k999');
                    console.log(performance.now());
                  }
                })();";
    let scratch = Scratch::new().file("main.js", code);
    let times = |flags: &[&str]| {
        let args = [&["--host", "node"], flags, &["main.js"]].concat();
        scratch.run(&args).succeeds().stdout.clone()
    };
    assert_eq!(times(&[]), times(&["--trace", "trace.json"]));
    assert_eq!(times(&[]), times(&["--report", "report.html"]));
}
