use super::bench;
use crate::script::{Cloned, Source, evaluate};

/// Checks what `code` prints, with `copy(value, transfer, hooks)` and `fails(..)` at hand.
#[track_caller]
fn check(code: &str, lines: &[&str]) {
    let prelude = "const { serialize, deserialize } = require('native:clone');
        const copy = (value, transfer, hooks) => deserialize(serialize(value, transfer, hooks), hooks);
        const fails = (...args) => { try { copy(...args) } catch (e) { log(e.message ?? e) } };";
    super::check(&[prelude, code].concat(), lines);
}

#[test]
fn primitives_survive_alone_and_inside_a_graph() {
    check(
        r"const all = [undefined, null, true, -0, NaN, 1.5, 7, '', 'é\0\ud800😀', 'a'.repeat(999) + 'b'.repeat(999), 1n, -(2n ** 99n)];
          log(all.every((value) => Object.is(copy(value), value) && Object.is(copy([value])[0], value)));",
        &["true"],
    );
}

#[test]
fn identity_and_cycles_are_kept() {
    check(
        "const a = { map: new Map(), set: new Set(), date: new Date(5), error: new Error('e') };
         a.map.set(a.map, a); a.set.add(a.set).add(a.date); a.error.cause = a.error; a.last = a.date;
         const b = copy(a);
         log([b !== a, b.map.get(b.map) === b, b.set.has(b.set), b.set.has(b.date), b.error.cause === b.error, b.last === b.date]);",
        &["true,true,true,true,true,true"],
    );
}

#[test]
fn the_standard_classes_keep_their_contents() {
    check(
        "const error = new RangeError('far');
         const [date, regexp, number, big, copied] = copy([new Date(5), /a/giy, Object(1), Object(2n), error]);
         log([+date, regexp, typeof number, number + 1, big + 1n, copied instanceof RangeError, copied, copied.stack === error.stack]);
         const bytes = new Uint8Array([1, 0, 2, 0, 3, 0]);
         const [words, view] = copy([new Uint16Array(bytes.buffer, 2, 1), new DataView(bytes.buffer, 4)]);
         log([words, view.getUint8(0), words.buffer === view.buffer, copy(new ArrayBuffer(1, { maxByteLength: 9 })).maxByteLength]);",
        &["5,/a/giy,object,2,3,true,RangeError: far,true", "2,3,true,9"],
    );
}

#[test]
fn properties_are_copied_as_plain_data() {
    check(
        "const sparse = Object.assign([1, , 3, ,], { extra: 4 });
         log([copy(sparse).length, Object.keys(copy(sparse))].join(' '));
         log(Object.keys(copy(Object.assign([], { 4e9: 1 }))));
         class Point { get a() { return 1 } b = 2; [Symbol()] = 3 }
         log(JSON.stringify(copy([new Point(), { get a() { delete this.b; return 1 }, b: 2, é: 3 }, JSON.parse('{\"__proto__\":1}')])));",
        &["4 0,2,extra", "4000000000", r#"[{"b":2},{"a":1,"é":3},{"__proto__":1}]"#],
    );
}

#[test]
fn what_cannot_be_cloned_is_named() {
    check(
        "[()=>{}, Symbol('s'), new WeakMap(), Promise.resolve(), new Proxy({}, {})].forEach((value) => fails({ value }));
         fails({ get a() { throw 'from the getter' } });
         let deep; for (let i = 0; i < 1e5; i++) deep = i % 2 ? { deep } : new Set([deep]);
         fails(deep);",
        &[
            "()=>{} could not be cloned.",
            "Symbol(s) could not be cloned.",
            "#<WeakMap> could not be cloned.",
            "#<Promise> could not be cloned.",
            "#<Object> could not be cloned.",
            "from the getter",
            "Maximum call stack size exceeded",
        ],
    );
}

#[test]
fn the_deepest_graph_can_be_cloned_on_a_full_stack() {
    check(
        "let deep; for (let i = 0; i < 3000; i++) deep = [deep];
         log((function dive() { try { return dive() } catch { return copy(deep).length } })());",
        &["1"],
    );
}

#[test]
fn a_transfer_detaches_only_when_it_succeeds() {
    check(
        "const { buffer } = new Uint8Array([7]);
         fails([buffer, Symbol()], [buffer]); fails(1, [buffer, buffer]); fails(1, [{}]);
         log([new Uint8Array(copy(buffer, [buffer])), buffer.detached]);
         fails(buffer);",
        &[
            "Symbol() could not be cloned.",
            "Transfer list contains duplicate ArrayBuffer",
            "Cannot transfer object of unsupported type.",
            "7,true",
            "An ArrayBuffer is detached and could not be cloned.",
        ],
    );
}

#[test]
fn the_host_clones_its_own_classes_and_makes_the_error() {
    check(
        "class Port { constructor(id) { this.id = id } }
         const hooks = { replace: (o) => o instanceof Port ? [o.id] : undefined, revive: ([id]) => new Port(id + 1), error: (m) => 'host: ' + m };
         const port = new Port(1), plain = {};
         const [a, b, c, d] = copy([port, plain, port, plain], [], hooks);
         log([a instanceof Port, a.id, a === c, b === d]);
         fails(Symbol(), [], hooks);",
        &["true,2,true,true", "host: Symbol() could not be cloned."],
    );
}

#[test]
fn seeded_random_graphs_come_back_with_the_same_shape() {
    check(
        r"let seed = 1;
          const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
          const pick = (list) => list[below(list.length)];
          const LEAVES = [undefined, null, false, -0, NaN, 2 ** 31, 0.1, '', 'é', '\udc00', 2n ** 70n];
          const KEYS = ['a', 'é', '', '0', '3', '4294967295', '__proto__'];
          const buffer = new ArrayBuffer(8);
          const MAKERS = [() => ({}), () => [], () => new Map(), () => new Set(), () => new Date(below(9)), () => new Int16Array(buffer, 2 * below(4))];
          function graph() {
            const nodes = Array.from({ length: 1 + below(12) }, () => pick(MAKERS)());
            const any = () => pick(below(2) ? nodes : LEAVES);
            for (let links = below(40); links > 0; links--) {
              const node = pick(nodes);
              if (node instanceof Map) node.set(any(), any());
              else if (node instanceof Set) node.add(any());
              else if (Array.isArray(node) || Object.getPrototypeOf(node) === Object.prototype)
                Object.defineProperty(node, pick(KEYS), { value: any(), enumerable: true, configurable: true });
            }
            return nodes;
          }
          function partsOf(node) {
            if (node instanceof Map) return [...node].flat();
            if (node instanceof Set) return [...node];
            if (node instanceof Date) return [+node];
            if (ArrayBuffer.isView(node)) return [node.buffer, node.byteOffset, node.length];
            return [node.length, node.byteLength, ...Object.entries(node).flat()];
          }
          function same(a, b, twins) {
            if (Object(a) !== a) return Object.is(a, b);
            if (twins.has(a)) return twins.get(a) === b;
            if (a === b || [...twins.values()].includes(b) || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
            twins.set(a, b);
            const [ours, theirs] = [a, b].map(partsOf);
            return ours.length === theirs.length && ours.every((part, index) => same(part, theirs[index], twins));
          }
          log(Array.from({ length: 300 }, graph).filter((nodes) => same(nodes, copy(nodes), new Map())).length);",
        &["300"],
    );
}

#[test]
fn a_clone_crosses_threads_and_shares_shared_memory() {
    let cloned = bench(|bench| {
        let source = Source::new("a.js", "[new Int32Array(new SharedArrayBuffer(4)), [0]]");
        bench.engine.enter(|ctx| Cloned::new(&ctx, &evaluate(&ctx, &source)?, &[], None)).unwrap()
    });
    for expected in ["1,1", "2,1"] {
        bench(|bench| {
            bench
                .engine
                .with(|ctx| ctx.globals().set("pair", cloned.restore(&ctx, None)?))
                .unwrap();
            bench.run("log(pair.map((counter) => ++counter[0]))").prints(&[expected]);
        });
    }
}

#[test]
fn a_growable_shared_buffer_is_refused() {
    let code = "fails(new SharedArrayBuffer(4, { maxByteLength: 8 }))";
    check(code, &["Cloning a growable SharedArrayBuffer is not supported."]);
}
