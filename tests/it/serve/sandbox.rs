//! What a script cannot reach, and what stops it. The files and sockets that it tries are the test's own.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::{Value, json};

use super::{Playground, assert_complains};
use crate::support::{Scratch, renderloop};

/// Runs `code` on `host`, and then in a worker there. It can call `attempt(name, action)`.
fn try_everywhere(playground: &Playground, host: &str, code: &str) -> [Value; 2] {
    let code = format!(
        "let last = Promise.resolve();
         const attempt = (name, action) => last = last.then(action).then(() => 'done', () => 'refused')
             .then((result) => console.log(name, result));
         {code}"
    );
    let worker = match host {
        "browser" => format!("new Worker(URL.createObjectURL(new Blob([{}])))", json!(code)),
        _ => format!("new (require('worker_threads').Worker)({}, {{ eval: true }})", json!(code)),
    };
    [code, worker].map(|code| playground.run(host, &code))
}

/// Asserts that the script can do the `allowed` and none of the `refused`, each an expression.
#[track_caller]
fn assert_reach(playground: &Playground, host: &str, allowed: &[&str], refused: &[&str]) {
    let attempts =
        allowed.iter().map(|it| (it, "done")).chain(refused.iter().map(|it| (it, "refused")));
    let (code, expected): (String, String) = attempts
        .map(|(it, result)| {
            (format!("attempt({}, () => {it});\n", json!(it)), format!("{it} {result}\n"))
        })
        .unzip();
    for answer in try_everywhere(playground, host, &code) {
        assert_eq!(answer["stdout"].as_str().unwrap(), expected, "{host}: {}", answer["stderr"]);
    }
}

#[test]
fn a_node_script_reaches_no_real_file() {
    let scratch = Scratch::new().file("secret.js", "0").file("secret.mjs", "0");
    let playground = Playground::start_with(renderloop(&["serve"]).current_dir(scratch.path("")));
    let folder = json!(scratch.path(""));
    for host in ["node", "node10"] {
        let allowed = [
            &*format!("require('fs').mkdirSync({folder}, {{ recursive: true }})"),
            &format!("require('fs').writeFileSync({folder} + 'new.js', '0')"),
            &format!("require({folder} + 'new.js')"),
            &format!("import({folder} + 'new.js')"),
            &format!("require('fs').symlinkSync({folder} + 'secret.js', '/link')"),
        ];
        let refused = [
            &*format!("require('fs').readFileSync({folder} + 'secret.js')"),
            &format!("require('fs').promises.stat({folder} + 'secret.js')"),
            &format!("require('fs').unlinkSync({folder} + 'secret.js')"),
            &format!("require({folder} + 'secret.js')"),
            &format!("import('file://' + {folder} + 'secret.mjs')"),
            &format!(
                "require('events').once(new (require('worker_threads').Worker)({folder} + 'secret.js'), 'exit')"
            ),
            "require('./secret.js')",
            "require('fs').readFileSync('/link')",
            "require('fs').fstatSync(3)",
            "require('native:process')",
            "import('native:fs')",
            "require('child_process').execSync('true')",
        ];
        assert_reach(&playground, host, &allowed, &refused);
    }
    assert!(scratch.path("secret.js").exists() && !scratch.path("new.js").exists());
}

#[test]
fn a_page_reaches_no_real_file() {
    let scratch = Scratch::new().file("secret.js", "0");
    let playground = Playground::start_with(renderloop(&["serve"]).current_dir(scratch.path("")));
    let path = json!(scratch.path("secret.js"));
    let refused = [
        "fetch('secret.js')",
        &format!("fetch({path})"),
        &format!("fetch('file://' + {path})"),
        &format!("import({path})"),
        &format!("importScripts({path})"),
        "import('native:net')",
    ];
    assert_reach(&playground, "browser", &["fetch('data:,0')"], &refused);
}

#[test]
fn a_script_reaches_no_real_socket() {
    let (playground, listener) = (Playground::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, port) = (listener.local_addr().unwrap(), listener.local_addr().unwrap().port());
    let open = format!(
        "new Promise((onopen, onerror) => Object.assign(new WebSocket('ws://{address}'), {{ onopen, onerror }}))"
    );
    assert_reach(&playground, "browser", &[], &[&format!("fetch('http://{address}')"), &open]);
    for host in ["node", "node10"] {
        // The port is taken, so listening on it can only be simulated.
        let listen = format!(
            "require('events').once(require('net').createServer().listen({port}, '127.0.0.1', function () {{ this.close() }}), 'close')"
        );
        let connect = format!(
            "require('events').once(require('net').connect({port}, '127.0.0.1'), 'connect')"
        );
        assert_reach(&playground, host, &[&listen], &[&connect]);
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_node_script_sees_no_environment_and_signals_no_process() {
    let playground = Playground::start_with(renderloop(&["serve"]).env("HOME", "/home/secret"));
    let kill = format!("process.kill({}, 'SIGKILL')", playground.process.pid());
    let refused = [
        &*kill,
        "Object.keys(process.env)[0].length",
        "require('os').homedir()",
        "require('os').hostname()",
        "require('os').userInfo()",
        "require('os').networkInterfaces()",
        "require('fs').statSync(process.execPath)",
    ];
    for host in ["node", "node10"] {
        assert_reach(
            &playground,
            host,
            &["process.kill(process.pid, 0)", "require('os').tmpdir()"],
            &refused,
        );
    }
}

#[test]
fn an_endless_script_is_stopped_and_shows_its_beginning() {
    let answer = Playground::start().run("browser", "console.log('begun'); for (;;);");
    assert_eq!((&answer["exit"], &answer["stdout"]), (&json!(124), &json!("begun\n")));
    assert_complains(&answer, "timeout of 3s");
}

#[test]
fn memory_and_output_have_limits() {
    let playground = Playground::start();
    for host in ["browser", "node"] {
        let hog = playground.run(host, "for (const all = []; ; ) all.push(new ArrayBuffer(5e7))");
        assert_complains(&hog, "memory limit of 128.0 MiB");
        let flood = playground.run(host, "for (;;) console.log('x'.repeat(4e5))");
        assert_complains(&flood, "limit of 1.0 MiB");
    }
}
