//! `child_process` and `node:test`, whose output has process numbers and times in it, and so cannot be recorded.

use crate::support::{Running, Scratch, node, renderloop};

#[test]
fn a_child_gets_its_input_arguments_and_variables_and_gives_its_output_and_code() {
    let ran = node(
        "const { spawnSync } = require('child_process');
        const code = `process.stdin.pipe(process.stdout);
          console.error(process.argv[1], process.env.A);
          process.exitCode = 3;`;
        const options = { input: 'x'.repeat(5e5), env: { A: 'b' }, encoding: 'utf8' };
        const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', code, '$a b'], options);
        console.log(status, stdout.length, stderr.trim());",
    );
    ran.prints(&["3 500000 $a b b"]).succeeds();
}

#[test]
fn a_child_that_cannot_start_or_passes_a_limit_is_an_error() {
    let ran = node(
        "const { execFile, execSync, spawnSync } = require('child_process');
        console.log(spawnSync('./missing').error.code);
        console.log(spawnSync('sleep', ['60'], { timeout: 10 }).error.code);
        console.log(spawnSync('yes', { maxBuffer: 10 }).error.code);
        try { execSync('exit 4'); } catch (error) { console.log(error.status, error.message); }
        execFile('./missing', (error) => console.log(error.message));",
    );
    let lines =
        ["ENOENT", "ETIMEDOUT", "ENOBUFS", "4 Command failed: exit 4", "spawn ./missing ENOENT"];
    ran.prints(&lines).succeeds();
}

#[test]
fn a_forked_child_exchanges_messages_until_it_is_disconnected_or_killed() {
    let main = "const { fork } = require('child_process');
        const first = fork('echo', { execArgv: ['--unhandled-rejections=none'] });
        first.send({ n: 1 });
        first.on('message', (message) => first.disconnect(console.log(message)));
        first.on('close', (code) => {
          console.log('closed', code);
          const second = fork('echo.js', { execArgv: ['--unhandled-rejections=none'], silent: true });
          second.on('message', () => second.kill()).on('exit', console.log).send({ n: 2 });
        });";
    let echo =
        "Promise.reject(); process.on('message', ({ n }) => process.send({ twice: 2 * n }));";
    let scratch = Scratch::new().file("main.cjs", main).file("echo.js", echo);
    scratch.run(&["main.cjs"]).prints(&["{ twice: 2 }", "closed 0", "null SIGTERM"]).exits(0);
}

#[test]
fn a_flag_that_is_not_followed_is_refused_by_name() {
    let ran = node("require('child_process').spawn(process.execPath, ['--expose-gc', 'a.js']);");
    ran.exits(1).reports("--expose-gc is not supported");
}

#[test]
fn a_vm_offset_past_the_limit_is_refused() {
    let run = |options| node(&format!("require('vm').runInThisContext('missing', {options});"));
    run("{ lineOffset: 1e7 }").exits(1).reports("evalmachine.<anonymous>:10000001:1");
    for options in ["{ lineOffset: 2 ** 31 - 1 }", "{ columnOffset: 1e7 + 1 }"] {
        run(options).exits(1).reports("A vm offset above 10000000 is not supported");
    }
}

#[test]
fn tests_run_in_order_between_their_hooks() {
    let ran = node(
        "const { after, afterEach, before, beforeEach, describe, it } = require('node:test');
        const log = (text) => () => console.error(text);
        describe('suite', () => {
          [before, after, beforeEach, afterEach].forEach((hook, index) => hook(log(`hook ${index}`)));
          it('waits', (t, done) => setTimeout(() => done(console.error('first')), 5));
          it('mocks', (t) => {
            t.mock.method(Math, 'abs', () => 7);
            console.error(Math.abs(1), Math.abs.mock.callCount());
          });
          it.skip('skipped', log('never'));
        });
        it('is restored', () => console.error(Math.abs(1)));",
    );
    ran.exits(0).reports("hook 0\nhook 2\nfirst\nhook 3\nhook 2\n7 1\nhook 3\nhook 1\n1\n");
    assert!(
        ran.stdout.contains("tests 4\nℹ suites 1\nℹ pass 3\nℹ fail 0\nℹ cancelled 0\nℹ skipped 1")
    );
}

#[test]
fn each_way_for_a_test_to_fail_fails_the_run_and_lets_the_next_test_run() {
    let failures = [
        ("() => { throw new Error('thrown'); }", "Error: thrown"),
        ("() => new Promise(() => setTimeout(() => { throw 'later'; }))", "'later'"),
        ("() => new Promise(() => Promise.reject('unhandled'))", "'unhandled'"),
        ("() => new Promise(() => {})", "still pending"),
        ("{ timeout: 1 }, () => new Promise(() => {})", "timed out after 1ms"),
        ("(t) => t.test('inner', () => t.assert.equal(1, 2))", "1 == 2"),
        ("{ expectFailure: true }, () => {}", "'expectFailure' is not supported"),
        ("(t) => t.plan(1)", "plan expected 1"),
        ("{ plan: 2 }, (t) => t.assert.ok(true)", "plan expected 2 assertions but received 1"),
        ("(t) => t.after(() => { throw 'hook'; })", "'hook'"),
    ];
    for (test, reason) in failures {
        let ran =
            node(&format!("const test = require('node:test'); test('bad', {test}); test('next');"));
        ran.exits(1);
        for part in ["✖ bad", "✔ next", reason] {
            assert!(ran.stdout.contains(part), "no {part} in {}", ran.stdout);
        }
    }
}

#[test]
fn only_leaves_out_the_siblings_that_have_not_begun() {
    // Node 26 runs the same ones.
    let ran = node(
        "const { test, describe } = require('node:test'), named = (t) => console.error(t.name);
        test('a', named);
        test.only('b', async (t) => {
          await t.test('b1', named);
          await t.test('b2', { only: true }, named);
          await t.test('b3', named);
        });
        describe('holds one', () => { test('c', named); test.only('d', named); });
        describe.only('chosen', () => { test('e', named); });
        describe('other', () => { test('f', named); });",
    );
    assert_eq!(ran.exits(0).stderr, "b1\nb2\nd\ne\n");
    assert!(ran.stdout.contains("ℹ tests 5\nℹ suites 2\n"), "{}", ran.stdout);
}

#[test]
fn what_would_silently_differ_is_refused_by_name() {
    for (code, name) in [
        ("process.env.TZ = 'Pacific/Chatham'", "process.env.TZ"),
        ("require('vm').runInThisContext('', { lineOffset: -1 })", "vm offset below 0"),
        (
            "require('diagnostics_channel').subscribe('net.client.socket', () => {})",
            "net.client.socket",
        ),
        ("new PerformanceObserver(() => {}).observe({ type: 'gc' })", "'gc' entries"),
        (
            "require('readline').createInterface({ input: process.stdin, terminal: true })",
            "terminal option",
        ),
        ("require('url').resolve('mailto:a@b.test', 'c')", "url.resolve of 'c'"),
    ] {
        node(code).exits(1).reports(name).reports("is not supported");
    }
}

#[test]
fn a_flag_in_node_options_is_followed_or_refused_unless_it_is_harmless() {
    let run = |options| {
        let mut command = renderloop(&["run", "--host", "node", "-e", "Promise.reject(1)"]);
        Running::start(command.env("NODE_OPTIONS", options)).finish()
    };
    run("").exits(1);
    run(" --max_old_space_size=4096  --unhandled-rejections \"none\" --enable-source-maps")
        .succeeds();
    run("--require ./setup.js").exits(1).reports("--require=./setup.js in NODE_OPTIONS");
}

#[test]
fn ctrl_c_goes_to_a_readline_interface_on_a_terminal() {
    node(
        "const terminal = Object.assign(new (require('stream').PassThrough)(), { isTTY: true });
        const lines = require('readline').createInterface(terminal, terminal), alive = setInterval(() => {}, 1e3);
        const press = () => process.kill(process.pid, 'SIGINT');
        lines.once('SIGINT', () => { console.log('heard'); press(); });
        lines.on('close', () => { console.log('closed'); clearInterval(alive); });
        press();",
    )
    .succeeds()
    .prints(&["heard", "closed"]);
}

#[test]
fn a_vm_context_is_freed_with_its_object() {
    let code = "for (let i = 0; i < 40; i++) {
            require('vm').runInNewContext('var big = new ArrayBuffer(2e6); function f() {}');
        }";
    let scratch = Scratch::new().file("main.cjs", code);
    scratch.run(&["main.cjs", "--memory-limit", "24MiB"]).succeeds();
}

#[test]
fn a_search_passes_a_bare_context_but_not_a_job_that_node_would_leave_in_its_queue() {
    let check = |code: &str| {
        let scratch = Scratch::new().file("main.cjs", format!("const vm = require('vm'); {code}"));
        scratch.start(&["explore", "main.cjs", "--check", "--budget", "10min"]).finish()
    };
    check("try { vm.runInNewContext('setTimeout()') } catch {}").exits(0);
    let stray = check(
        "vm.runInNewContext('(async () => await 1)', {}, { microtaskMode: 'afterEvaluate' })()",
    );
    assert!(stray.status() != 0 && stray.stdout.contains("its own queue"), "{}", stray.stdout);
}
