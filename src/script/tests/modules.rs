use super::{Bench, bench};

/// A host whose files are the global `files`, and whose dynamic imports wait for `fetched()`.
const HOST: &str = "
    const { staticImports, evaluateModule } = require('native:modules');
    const { promise: fetching, resolve: fetched } = Promise.withResolvers();
    Object.assign(require('native:test'), {
      resolve: (specifier) => specifier.replace('./', ''),
      load(name) {
        if (!(name in files)) throw new Error('no ' + name);
        return typeof files[name] === 'string' ? { text: files[name] } : files[name];
      },
      initMeta: (meta, name) => meta.url = 'url:' + name,
      importDynamically: (specifier, referrer, type) => fetching.then(async () => {
        const { promise, namespace } = evaluateModule(specifier, type);
        return await promise, namespace;
      }),
    });";

fn with_files(files: &str, test: impl FnOnce(&Bench) + Send) {
    bench(|bench| {
        bench.engine.main_realm().set_module_hooks("native:test");
        test(bench.run(HOST).run(&format!("const files = {files};")));
    });
}

#[test]
fn imports_are_listed_without_loading_or_running_anything() {
    with_files("{}", |bench| {
        bench.run(
            r#"const list = (text) => log(staticImports(text).map((i) => i.specifier + ':' + i.type));
               list(`log(/x/); import a from './a'; export * from "b"; import c from 'c' with { type: 'json' };
                     // import 'comment'
                     import('dynamic'); "import 'string'"`);
               list("import 'a'; )");"#,
        );
        bench.prints(&["./a:undefined,b:undefined,c:json", ""]);
    });
}

#[test]
fn a_graph_with_a_cycle_and_a_synthetic_module_runs_in_order() {
    let files = r#"{
        a: "import './b'; import data, { n } from 'data' with { type: 'json' }; log(import.meta.url + data + n); export let x = 1",
        b: "import './a'; log('b')",
        data: { names: ['default', 'n'], values() { log('data'); return { default: ' d', n: 2 } } },
    }"#;
    with_files(files, |bench| {
        bench.run("log(evaluateModule('a').namespace.x)").prints(&["b", "data", "url:a d2", "1"]);
    });
}

#[test]
fn a_dynamic_import_settles_when_the_host_is_ready() {
    with_files(r#"{ a: "export const x = await 7" }"#, |bench| {
        bench
            .run("import('a').then((a) => log(a.x)); eval(`import('gone')`).catch(log)")
            .prints(&[]);
        bench.run("fetched()").prints(&["Error: no gone", "7"]);
        assert!(!bench.engine.has_rejections());
    });
}

#[test]
fn a_failed_graph_can_be_tried_again() {
    with_files(r#"{ a: "import 'b'; import 'c'; log('a')", b: "import 'a'" }"#, |bench| {
        bench.run(
            "try { evaluateModule('a') } catch (e) { log(e) } files.c = ''; evaluateModule('b')",
        );
        bench.prints(&["Error: no c", "a"]);
    });
}

#[test]
fn an_inline_modules_error_is_placed_in_its_page() {
    with_files("{ inline: { text: 'missing', file: 'page.html', line: 4, column: 9 } }", |bench| {
        bench.run("evaluateModule('inline').promise.catch((e) => log(require('native:engine').describe(e).excerpt))");
        bench.prints(&["page.html:4:9", "missing", "^", ""]);
        assert!(!bench.engine.has_rejections());
    });
}
