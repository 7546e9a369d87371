use super::{bench, check};

const DATA: &str = "
    var text = 'ab '.repeat(4e5), numbers = Array.from({ length: 2e5 }, (_, i) => i), some = numbers.slice(0, 2e4);
    var json = JSON.stringify(some), floats = new Float64Array(numbers), set = new Set(numbers);
    var wide = Object.fromEntries(some.map((n) => ['k' + n, n])), big = 1n << 800000n, sticky = /z/y;";

/// The virtual microseconds that each piece of code takes.
fn times<const N: usize>(codes: [&str; N]) -> [(&str, u128); N] {
    bench(|bench| {
        bench.run(DATA);
        codes.map(|code| {
            let start = bench.engine.context().now();
            bench.run(code).prints(&[]);
            (code, (bench.engine.context().now() - start).as_micros())
        })
    })
}

/// Far more than the steps of any code here, and than what an earlier piece may still owe.
const LONG: u128 = 400;

#[test]
fn work_on_much_data_takes_time() {
    let codes = [
        "JSON.parse(json)",
        "JSON.stringify(numbers)",
        "some.slice().sort()",
        "floats.slice(0, 2e4).sort()",
        "text.split(' ')",
        "text.repeat(4)",
        "for (let i = 0; i < 4; i++) text.indexOf('abc')",
        "for (let i = 0; i < 60; i++) numbers.includes(199999)",
        "for (let i = 0; i < 60; i++) floats.fill(1)",
        "{ const line = text.slice(0, 4000); for (let i = 0; i < 1000; i++) /z/.test(line) }",
        "numbers.join()",
        "numbers.concat(numbers, numbers)",
        "[...numbers, ...numbers, ...numbers]",
        "[...set, ...set.keys(), ...set]",
        "({ ...wide })",
        "for (const key in wide) break",
        "new Set(some)",
        "Object.keys(wide)",
        "Object.assign({}, wide)",
        "for (let i = 0; i < 60; i++) big * 3n",
        "String(1n << 80000n)",
        "eval('0;'.repeat(5e4))",
    ];
    let quick: Vec<_> = times(codes).into_iter().filter(|&(_, time)| time < LONG).collect();
    assert_eq!(quick, []);
}

#[test]
fn work_that_touches_little_of_it_does_not() {
    let codes = [
        "text.slice(1)",
        "text.indexOf('b ')",
        "text.includes('b ')",
        "text.lastIndexOf('ab')",
        "sticky.test(text)",
        "/b/.exec(text)",
        "numbers.includes(3)",
        "numbers.indexOf(199999, -2)",
        "numbers.fill(5, 5, 6)",
        "const [first] = numbers",
        "set.keys().next()",
        "new Uint8Array(floats.buffer)",
        "Reflect.apply(''.at, text, [0])",
        "Object.assign(wide, { k0: 1 })",
    ]
    .map(|code| format!("for (let i = 0; i < 1000; i++) {{ {code} }}"));
    let times = times(codes.each_ref().map(String::as_str));
    let slow: Vec<_> = times.into_iter().filter(|&(_, time)| time >= LONG).collect();
    assert_eq!(slow, []);
}

#[test]
fn twice_the_work_takes_twice_as_long_however_it_is_cut() {
    let [(_, whole), (_, pieces)] = times([
        "JSON.stringify(numbers)",
        "{ const few = some.slice(0, 400); for (let i = 0; i < 1000; i++) JSON.stringify(few) }",
    ]);
    assert!((whole * 3 / 2..whole * 5 / 2).contains(&pieces), "{whole} and {pieces}");
}

#[test]
fn a_match_costs_less_than_steps_until_it_backtracks() {
    let [(_, linear), (_, backtracking)] =
        times(["/[yz]/.test(text)", "/(a+)+b/.test('a'.repeat(16))"]);
    assert!((100..LONG).contains(&linear) && backtracking > LONG, "{linear} and {backtracking}");
}

#[test]
fn pricing_a_call_runs_no_script() {
    check(
        "const array = Array(500).fill(0), start = { valueOf() { log('start'); return 0 } };
         Object.defineProperty(array, 499, { get() { log('element'); return 1 } });
         Array.prototype.indexOf = () => log('indexOf');
         array.includes(1);
         Array(500).fill(0).includes(0, start);
         Object.assign({}, new Proxy({}, { ownKeys: () => (log('keys'), []) }));
         log(JSON.parse);",
        &["element", "start", "keys", "function parse() {", "    [native code]", "}"],
    );
}
