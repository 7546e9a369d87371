//! Small random programs in which every callback prints, so that each order is an outcome of its own.
//!
//! In a statement, `@` is a callback, `#` a delay, and `$` one of two slots for a handle.

use fastrand::Rng;

use crate::browser::parse_input;
use crate::renderer::Options;
use crate::run::{Host, Program};

/// Statements that belong together, and what they need. A program has few of these, so that they meet often.
struct Theme {
    prelude: &'static str,
    statements: &'static [&'static str],
    delays: &'static [u32],
    input: &'static str,
}

const TIMERS: Theme = Theme {
    prelude: "",
    statements: &["t$ = setTimeout(@, #);", "setTimeout(@, #);"],
    delays: &[0, 1, 2, 5],
    input: "",
};

const CLEARING: Theme = Theme {
    statements: &["clearTimeout(t$);", "t$ = setTimeout(@, #);"],
    delays: &[5, 14],
    ..TIMERS
};
const INTERVALS: Theme = Theme {
    statements: &[
        "{ let n = 0; const id = setInterval(() => { if (++n == 2) clearInterval(id); (@)(); }, #); }",
    ],
    delays: &[3],
    ..TIMERS
};

const COMPUTING: Theme = Theme { statements: &["for (let n = 0; n < 6e4; n++);"], ..TIMERS };
const CLOCK: Theme = Theme {
    prelude: "let start = Date.now();",
    statements: &["start = Date.now();", "if (Date.now() - start >= #) console.log('late');"],
    delays: &[12],
    ..TIMERS
};

/// Frames that only paint, beside the input that makes tasks wait for them.
const PAINTING: Theme = Theme {
    prelude: "const paint = () => document.body.append('.');",
    statements: &["paint();", "onkeydown = @;", "onkeyup = paint;"],
    delays: &[14, 30],
    input: "3ms key a\n22ms key b",
};

const PAGE: &[Theme] = &[
    COMPUTING,
    CLOCK,
    PAINTING,
    CLEARING,
    INTERVALS,
    Theme { statements: &["setTimeout(@, #);"], delays: &[28, 31, 33, 36], ..TIMERS },
    Theme { statements: &["requestAnimationFrame(@);"], ..TIMERS },
    Theme { statements: &["requestIdleCallback(@);"], delays: &[20], ..TIMERS },
    Theme { statements: &["fetch('/').catch(@);"], ..TIMERS },
    Theme {
        prelude: "const c0 = new TaskController(), c1 = new TaskController();",
        statements: &[
            "scheduler.postTask(@, { delay: #, signal: c$.signal }).catch(() => {});",
            "scheduler.postTask(@, { delay: #, priority: 'background' });",
            "c$.setPriority('user-blocking');",
            "c$.abort();",
        ],
        ..TIMERS
    },
    Theme {
        statements: &[
            "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = @; port2.postMessage(0); port2.close(); }",
            "for (const n of [1, 2, 3]) setTimeout(console.log, 1, 'burst');",
            "clearTimeout(setTimeout(() => {}));",
        ],
        ..TIMERS
    },
    Theme { statements: &["onkeydown = @;"], delays: &[12], input: "3ms key a", ..TIMERS },
    Theme {
        statements: &["document.onvisibilitychange = @;"],
        delays: &[12, 992],
        input: "2ms hide",
        ..TIMERS
    },
    Theme {
        statements: &["onkeydown = () => requestAnimationFrame(@);", "requestAnimationFrame(@);"],
        input: "3ms key a",
        ..TIMERS
    },
    Theme { statements: &["onpagehide = @;"], input: "4ms close", ..TIMERS },
    Theme {
        prelude: "const spawn = (code) => new Worker(URL.createObjectURL(new Blob([code]))); let w;",
        statements: &[
            "(w ??= spawn(`postMessage(0); console.log('sent')`)).onmessage = @;",
            "(w ??= spawn(`onmessage = () => postMessage(0)`)).postMessage(0); w.onmessage = @;",
            "w?.terminate();",
        ],
        ..TIMERS
    },
];

const NODE: &[Theme] = &[
    COMPUTING,
    CLOCK,
    CLEARING,
    CLEARING,
    INTERVALS,
    Theme { statements: &["setImmediate(@);"], ..TIMERS },
    Theme {
        statements: &["setImmediate(@);", "process.nextTick(@);", "Promise.resolve().then(@);"],
        ..TIMERS
    },
    Theme { statements: &["require('fs').stat('.', @);"], ..TIMERS },
    Theme {
        prelude: "process.on('uncaughtException', () => {}); const fail = () => { throw 0 };",
        statements: &["setTimeout(fail, #);", "process.nextTick(fail);", "process.nextTick(@);"],
        ..TIMERS
    },
    Theme {
        prelude: "let refreshes = 2;",
        statements: &[
            "t$ && refreshes-- > 0 && t$.refresh();",
            "t$ && t$.unref();",
            "setImmediate(@).unref();",
        ],
        ..TIMERS
    },
    Theme {
        prelude: "const { Worker, MessageChannel } = require('worker_threads'); let w;",
        statements: &[
            "w = w || new Worker(`require('worker_threads').parentPort.postMessage(0)`, { eval: true }).on('message', @);",
            "w && w.on('exit', @);",
            "{ const { port1, port2 } = new MessageChannel(); port1.once('message', @); port2.postMessage(0); }",
        ],
        ..TIMERS
    },
];

struct Writer {
    rng: Rng,
    statements: Vec<&'static str>,
    delays: Vec<u32>,
    callbacks: usize,
    most_callbacks: usize,
}

pub(super) fn generate(host: Host, seed: u64) -> Options {
    let mut rng = Rng::with_seed(seed);
    let themes = rng.choose_multiple(if host == Host::Browser { PAGE } else { NODE }, 2);
    write(host, themes, rng)
}

/// A page that changes its document.
pub(super) fn generate_painting(seed: u64) -> Options {
    let mut rng = Rng::with_seed(seed);
    let others = PAGE.iter().filter(|theme| theme.prelude != PAINTING.prelude);
    let themes = vec![&PAINTING, rng.choice(others.collect::<Vec<_>>()).unwrap()];
    write(Host::Browser, themes, rng)
}

fn write(host: Host, mut themes: Vec<&Theme>, mut rng: Rng) -> Options {
    themes.push(&TIMERS);
    let mut writer = Writer {
        statements: themes.iter().flat_map(|theme| theme.statements).copied().collect(),
        delays: themes.iter().flat_map(|theme| theme.delays).copied().collect(),
        callbacks: 0,
        most_callbacks: rng.usize(3..=5),
        rng,
    };
    let prelude: String = themes.iter().map(|theme| theme.prelude).collect();
    let input: Vec<_> = themes.iter().map(|theme| theme.input).collect();
    let source = format!("let t0, t1; {prelude}\n{}", writer.block(4));
    let input = parse_input(&input.join("\n")).unwrap();
    Options { host, input, ..Options::new(Program::script(&source)) }
}

impl Writer {
    fn block(&mut self, length: usize) -> String {
        (0..length).map(|_| self.statement() + "\n").collect()
    }

    fn statement(&mut self) -> String {
        let (statement, slot) =
            (self.statements[self.rng.usize(..self.statements.len())], self.rng.u8(..2));
        let delay = self.delays[self.rng.usize(..self.delays.len())];
        let statement = statement.replace('#', &delay.to_string()).replace('$', &slot.to_string());
        if !statement.contains('@') {
            return statement;
        }
        if self.callbacks == self.most_callbacks {
            return String::new();
        }
        self.callbacks += 1;
        let (number, length) = (self.callbacks, self.rng.usize(..3));
        statement.replace(
            '@',
            &format!("() => {{ console.log({number}); {} }}", self.block(length).trim()),
        )
    }
}
