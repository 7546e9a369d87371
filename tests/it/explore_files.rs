//! `explore` varies when Node's file calls act, as far as anything can tell.

use serde_json::Value;

use crate::support::Scratch;

const PRELUDE: &str =
    "const fs = require('fs'), done = () => {}, log = (it) => console.log(`${it}`);
                       const read = (path) => fs.readFileSync(path), logged = (_, it) => log(it);
                       const atExit = (path) => process.on('exit', () => log(read(path)));
                       fs.writeFileSync('a', 'old');";

fn explore_on(host: &str, code: &str) -> Value {
    let scratch = Scratch::new().file("main.cjs", format!("{PRELUDE}\n{code}"));
    let args = ["explore", "--json", "--budget", "10min", "--host", host, "main.cjs"];
    serde_json::from_str(&scratch.start(&args).finish().succeeds().stdout).unwrap()
}

fn explore(code: &str) -> Value {
    explore_on("node", code)
}

/// The search is complete, and `part` tells these outcomes apart and no others.
#[track_caller]
fn has_only(json: &Value, part: impl Fn(&Value) -> &Value, expected: &[&str]) {
    assert_eq!(json["complete"], true, "{}", json["verdict"]);
    lists(json, part, expected);
}

#[track_caller]
fn lists(json: &Value, part: impl Fn(&Value) -> &Value, expected: &[&str]) {
    let text = |outcome| part(outcome).as_str().unwrap_or("none").trim().replace('\n', " ");
    let mut found: Vec<_> = json["outcomes"].as_array().unwrap().iter().map(text).collect();
    let mut expected = expected.to_vec();
    found.sort();
    found.dedup();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[track_caller]
fn prints_only(code: &str, expected: &[&str]) {
    has_only(&explore(code), |outcome| &outcome["stdout"], expected);
}

#[track_caller]
fn is_incomplete(json: &Value, reason: &str) {
    assert_eq!(json["complete"], false);
    assert!(json["verdict"].as_str().unwrap().contains(reason), "{}", json["verdict"]);
}

#[test]
fn a_reader_sees_each_step_of_a_write() {
    let write = "fs.writeFile('a', 'newer', done);";
    prints_only(&format!("{write} fs.readFile('./a', logged)"), &["old", "", "new", "newer"]);
    // Node reads text until nothing more comes.
    prints_only(
        &format!("{write} log(fs.readFileSync('a', 'utf8'))"),
        &["old", "", "newer", "older"],
    );
    let size = "fs.stat('a', (_, { size }) => log(size)); fs.writeFileSync('a', 'x'.repeat(8192))";
    prints_only(size, &["3", "0", "4096", "8192"]);
    prints_only(
        "fs.copyFile('a', 'b', done); log(fs.existsSync('b') && read('b'))",
        &["false", "", "old"],
    );
}

#[test]
fn two_writers_mix_but_not_within_one_write() {
    prints_only(
        "atExit('a'); fs.writeFile('a', 'long', done); fs.promises.writeFile('a', '1')",
        &["long", "1", "1ong"],
    );
    let appends = "for (const x of 'xy') fs.appendFile('b', x.repeat(9000), done);
                   process.on('exit', () => log(`${read('b')}`.replace(/(.)\\1+/g, '$1')))";
    prints_only(appends, &["xy", "yx"]);
}

#[test]
fn a_search_is_incomplete_if_something_meets_a_write_that_has_other_cuts() {
    let start = "const long = Buffer.alloc(16384), size = () => log(fs.statSync('a').size);";
    let sizes = ["3", "0", "8192", "16384"];
    for (code, expected) in [
        ("fs.writeFile('a', long, done); size()", &sizes[..]),
        ("fs.stat('a', (_, { size }) => log(size)); fs.writeFileSync('a', long)", &sizes),
        ("fs.writeFileSync('b', long); fs.copyFile('b', 'a', done); size()", &sizes),
        ("fs.appendFile('a', long.subarray(8192), done); size()", &["3", "4099", "8195"]),
        ("fs.writeFile('a', long, done); long.fill(1)", &[""]),
        ("fs.writeFile('a', long, done); process.kill(process.pid)", &[""]),
    ] {
        let json = explore(&format!("{start} {code}"));
        is_incomplete(&json, "a long write that is half done");
        lists(&json, |outcome| &outcome["stdout"], expected);
    }
    for code in [
        "fs.writeFile('a', long, size); fs.chmodSync('a', 0o644); fs.existsSync('a')",
        "fs.writeFile('b', long, () => fs.rename('b', 'a', size)); read('a')",
    ] {
        prints_only(&format!("{start} {code}"), &["16384"]);
    }
}

#[test]
fn two_copies_mix_only_between_the_kernel_s_writes() {
    let copies = |size: usize| {
        format!(
            "for (const x of 'xy') fs.writeFileSync(x, x.repeat({size}));
             for (const x of 'xy') fs.copyFile(x, 'b', done);
             process.on('exit', () => log([...new Set([read('b')[0], read('b').at(-1)])]))"
        )
    };
    prints_only(&copies(9000), &["120", "121"]);
    let long = explore(&copies(70000));
    is_incomplete(&long, "half done");
    assert!(long["outcomes"].as_array().unwrap().iter().any(|it| it["stdout"] == "120,121\n"));
}

#[test]
fn a_unix_socket_s_path_races_with_file_calls() {
    let start = "const net = require('net'), server = net.createServer((it) => it.end()).unref();";
    for (code, expected) in [
        (
            "fs.unlink('a', done); server.on('error', ({ code }) => log(code)).listen('a', () => log('up'))",
            ["EADDRINUSE", "up"],
        ),
        (
            "server.listen('s'); fs.unlink('s', done); net.connect('s', () => log('in')).on('error', ({ code }) => log(code))",
            ["ENOENT", "in"],
        ),
        (
            "server.listen('s'); fs.stat('s', (error) => log(!error)); server.close()",
            ["false", "true"],
        ),
    ] {
        prints_only(&format!("{start} {code}"), &expected);
    }
}

#[test]
fn jobs_act_in_one_order_and_report_in_another() {
    let code = "const fd = fs.openSync('b', 'a'); atExit('b'); for (const x of 'xy') fs.write(fd, x, () => log(x))";
    for host in ["node", "node10"] {
        has_only(
            &explore_on(host, code),
            |it| &it["stdout"],
            &["x y xy", "x y yx", "y x xy", "y x yx"],
        );
    }
    let one_thread = format!("process.env.UV_THREADPOOL_SIZE = 1; {code}");
    prints_only(&one_thread, &["x y xy"]);
}

#[test]
fn conflicts_are_found_through_links_folders_and_descriptors() {
    let append = "fs.appendFile('a', '!', done);";
    for reader in [
        "fs.symlinkSync('a', 'b'); APPEND log(read('b'))",
        "fs.linkSync('a', 'b'); APPEND log(read('b'))",
        "const fd = fs.openSync('a'); APPEND log(read(fd))",
        "fs.symlink('a', 'b', done); fs.appendFile('b', '!', done); log(read('a'))",
    ] {
        prints_only(&reader.replace("APPEND", append), &["old", "old!"]);
    }
    let folder = "fs.mkdirSync('d');";
    for (code, expected) in [
        ("fs.writeFile('d/x', '', done); log(fs.readdirSync('d'))", ["", "x"]),
        (
            "fs.writeFileSync('d/x', ''); fs.rename('d', 'e', done); log(fs.existsSync('e/x'))",
            ["false", "true"],
        ),
        ("fs.stat('a', (error) => log(!error)); process.chdir('d')", ["false", "true"]),
        (
            "fs.stat('d/x/y', (error) => log(!error)); fs.mkdirSync('d/x/y', { recursive: true })",
            ["false", "true"],
        ),
        (
            "fs.writeFileSync('d/m.js', 'exports.x = 1'); fs.writeFile('d/m.js', '', done); log(require('./d/m.js').x)",
            ["1", "undefined"],
        ),
    ] {
        prints_only(&format!("{folder} {code}"), &expected);
    }
}

#[test]
fn a_call_may_find_its_descriptor_closed_or_given_to_another_file() {
    let code =
        "const fd = fs.openSync('a'); fs.read(fd, (error, count) => log(error?.code ?? count));
                fs.closeSync(fd); fs.openSync('b', 'w+')";
    prints_only(code, &["3", "EBADF", "0"]);
}

#[test]
fn a_reader_sees_the_inside_of_a_recursive_removal() {
    let code = "fs.mkdirSync('d'); fs.writeFileSync('d/x', ''); fs.writeFileSync('d/y', '');
                fs.readdir('d', (error, names) => log(error?.code ?? names.length)); fs.rmSync('d', { recursive: true })";
    prints_only(code, &["2", "1", "0", "ENOENT"]);
}

#[test]
fn calls_without_a_conflict_cost_no_schedule() {
    for (code, schedules) in [
        ("fs.writeFile('b', 'x', done); read('a'); read('a'); fs.mkdirSync('d')", 1),
        ("fs.writeFile('b', 'x', done); fs.copyFile('a', 'c', done)", 2),
        (
            "(async () => { for (let n = 0; n < 20; n++) await fs.promises.appendFile('a', await fs.promises.readFile(__filename)) })()",
            1,
        ),
    ] {
        let json = explore(code);
        assert_eq!(
            (&json["schedules"], &json["complete"]),
            (&schedules.into(), &true.into()),
            "{code}"
        );
    }
    let safely =
        "fs.writeFile('b', 'new', () => fs.rename('b', 'a', done)); fs.readFile('a', logged)";
    prints_only(safely, &["old", "new"]);
}

#[test]
fn an_exit_waits_for_the_pool_and_a_signal_does_not() {
    for (host, ending, expected) in [
        ("node", "process.exit()", &["new"][..]),
        ("node10", "process.exit()", &[""]),
        ("node", "process.kill(process.pid)", &["old", "", "new"]),
    ] {
        let json = explore_on(host, &format!("fs.writeFile('a', 'new', done); {ending}"));
        has_only(&json, |outcome| &outcome["state"]["file a"], expected);
    }
}

#[test]
fn an_exit_also_runs_the_jobs_that_wait_for_a_thread_but_a_worker_s_may_not() {
    let code = "for (const x of 'bc') require('fs').mkdir(x, () => {}); process.exit()";
    let json = explore(&format!("process.env.UV_THREADPOOL_SIZE = 1; {code}"));
    has_only(&json, |outcome| &outcome["stdout"], &[""]);
    assert_eq!(json["outcomes"][0]["state"].as_object().unwrap().len(), "abc".len());
    let worker = format!("new (require('worker_threads').Worker)(`{code}`, {{ eval: true }})");
    is_incomplete(&explore(&worker), "a worker ends during a call that changes a file");
}

#[test]
fn a_mode_is_part_of_an_outcome() {
    let json = explore("fs.chmod('a', 0o600, done); fs.chmod('a', 0o644, done)");
    has_only(&json, |outcome| &outcome["state"]["mode of a"], &["600", "none"]);
}

#[test]
fn a_write_to_stdout_in_the_pool_races_the_console() {
    prints_only("fs.write(1, 'pool\\n', done); log('console')", &["pool console", "console pool"]);
}

#[test]
fn a_cause_names_the_call_and_its_step() {
    let json = explore("fs.appendFile('a', '!', done); log(read('a'))");
    let cause = json["outcomes"][1]["causes"][0].as_str().unwrap();
    assert!(cause.starts_with("fs.appendFile of a from main.cjs:5 writes early"), "{cause}");
}

#[test]
fn the_calls_of_threads_interleave_unless_one_is_a_job() {
    let with_worker = |inside: &str, outside: &str| {
        let code = format!("const fs = require('fs'); {inside}");
        explore(&format!(
            "const worker = new (require('worker_threads').Worker)(`{code}`, {{ eval: true }}); {outside}"
        ))
    };
    let write = "fs.writeFileSync('a', 'old')";
    has_only(&with_worker(write, "log(read('a'))"), |it| &it["stdout"], &["old", ""]);
    let racing = with_worker(write, "fs.readFile('a', logged)");
    assert_eq!(
        (&racing["complete"], &racing["reads"]["shared_files"]),
        (&false.into(), &true.into())
    );
    for outside in
        ["worker.on('exit', () => log(read('a')))", "fs.writeFileSync('b', 'old'); log(read('b'))"]
    {
        has_only(&with_worker(write, outside), |it| &it["stdout"], &["old"]);
    }
}

#[test]
fn a_buffer_is_filled_before_or_after_each_look() {
    let read = "const b = Buffer.from('...'); fs.read(fs.openSync('a'), b, 0, 3, 0, done);";
    for (look, expected) in [
        ("log(b[0]); log(b[0])", &["46 46", "46 111", "111 111"][..]),
        ("globalThis.b = b; log(require('vm').runInThisContext('b[0]'))", &["46", "111"]),
        ("log(b)", &["...", "old"]),
        ("log(new DataView(b.buffer).getUint8(b.byteOffset))", &["46", "111"]),
        ("log(Buffer.concat([b.subarray(1)]))", &["..", "ld"]),
        ("b[0] = 33; process.on('exit', () => log(b))", &["old", "!ld"]),
        ("setImmediate(() => log(b.includes('o')))", &["false", "true"]),
        ("fs.write(fs.openSync('c', 'w'), b, done); atExit('c')", &["...", "old"]),
    ] {
        prints_only(&format!("{read} {look}"), expected);
    }
    let random = "const b = Buffer.alloc(16); require('crypto').randomFill(b, done); log(b.equals(Buffer.alloc(16)))";
    prints_only(random, &["false", "true"]);
}

#[test]
fn a_buffer_is_written_before_or_after_each_change() {
    let start = "const b = Buffer.from('00'), fd = fs.openSync('c', 'w'); atExit('c');";
    for (code, expected) in [
        ("fs.write(fd, b, done); b.fill('1'); b.write('22')", &["00", "11", "22"][..]),
        ("fs.writeFile('c', b, done); b[0] = 49; b[1] = 49", &["00", "10", "11"]),
        ("fs.write(fd, b, done); Buffer.from('1').forEach((x, at) => b[at] = x)", &["00", "10"]),
        ("fs.writev(fd, [b], done); b[0] = 49; b[0] = 48", &["00", "10"]),
        (
            "const stream = fs.createWriteStream(null, { fd }); stream.end(b); setImmediate(() => b.fill('1'))",
            &["00", "11"],
        ),
    ] {
        prints_only(&format!("{start} {code}"), expected);
    }
}

#[test]
fn a_buffer_is_watched_in_the_script_s_code_that_native_code_runs() {
    let start = "const b = Buffer.from('0'), fd = fs.openSync('c', 'w'), write = () => fs.write(fd, b, done);
                 const change = () => void (b[0] = 49, b[0] = 48); atExit('c');";
    for code in [
        "write(); b.forEach(change)",
        "write(); b.filter(change)",
        "write(); Uint8Array.of(1, 2).sort(change)",
        "b.forEach(() => { write(); change() })",
        "write(); structuredClone({ get x() { change() } })",
        "write(); log.x = require('util').format({ [Symbol.for('nodejs.util.inspect.custom')]: change })",
        "write(); const target = new EventTarget(); target.addEventListener('x', change); target.dispatchEvent(new Event('x'))",
        "write(); new TextEncoder().encode({ toString: change })",
        "write(); setTimeout(done, { valueOf: () => (change(), 500) })",
        "write(); Error.prepareStackTrace = change; new Error().stack",
    ] {
        prints_only(&format!("{start} {code}"), &["0", "1"]);
    }
    let read = "const b = Buffer.from('..'); fs.read(fs.openSync('a'), b, 0, 2, 0, done);";
    prints_only(&format!("{read} b.forEach(log)"), &["46 46", "46 108", "111 108"]);
    for (code, reason) in [
        (format!("{start} write(); new Uint8Array(1).fill({{ valueOf: change }})"), "valueOf"),
        (format!("{start} write(); b[9] = {{ valueOf: change }}"), "valueOf"),
        (format!("{read} b.sort((x, y) => x - y)"), "sorts a buffer"),
    ] {
        is_incomplete(&explore(&code), reason);
    }
}

#[test]
fn a_view_keeps_its_bounds_whenever_a_watch_starts() {
    let json = explore(&format!("{{ {} }}", include_str!("../memcheck/watch-reentry.cjs")));
    is_incomplete(&json, "resizes a buffer");
    lists(&json, |outcome| &outcome["stdout"], &["whole"]);
}

#[test]
fn a_buffer_that_is_left_alone_costs_no_schedule() {
    for code in [
        "fs.read(fs.openSync('a'), b, 0, 2, 0, () => log(b)); log(b.length + b[2]); Buffer.from('next').fill(0)",
        "fs.writeFile('c', b, () => b.fill(0)); log(b); log(b[0])",
    ] {
        let json = explore(&format!("const b = Buffer.from('...'); {code}"));
        assert_eq!((&json["schedules"], &json["complete"]), (&1.into(), &true.into()), "{code}");
    }
}

#[test]
fn a_watched_buffer_behaves_like_any_other() {
    let json = explore(&format!("{{ {} }}", include_str!("../memcheck/watch.cjs")));
    has_only(&json, |outcome| &outcome["stderr"], &[""]);
}

#[test]
fn a_long_computation_in_the_pool_is_carried_to_its_end() {
    // The keys are those of RFC 6070.
    let derive = |rounds| {
        format!(
            "require('crypto').pbkdf2('password', 'salt', {rounds}, 20, 'sha1', (_, key) => log(key.toString('hex')))"
        )
    };
    prints_only(&derive(1), &["0c60c80f961f0e71f3a9b524af6012062fe037a6"]);
    prints_only(&derive(4096), &["4b007901b765489abead49d926f721d065a429c1"]);
}
