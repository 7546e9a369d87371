//! What the console prints where no recording can say: on stderr, and for a page's objects.

use crate::support::{browser, node};

#[test]
fn warnings_errors_and_failed_assertions_go_to_stderr() {
    let code = "console.warn('w', 1); console.log('out'); console.error({ e: 1 }); console.assert(false, 'a')";
    for run in [browser(code), node(code)] {
        run.prints(&["out"]).reports("w 1\n{ e: 1 }\nAssertion failed: a\n").exits(0);
    }
}

#[test]
fn a_trace_names_its_callers() {
    browser("function inner() { console.trace('here', 1); }\ninner();")
        .reports("Trace: here 1\n    at inner (");
}

#[test]
fn nodes_print_as_markup() {
    let code = r#"
        document.body.innerHTML = '<ul id="list"><li>a</li><li>b</li></ul>';
        console.log(list, list.firstChild.firstChild, document);
        console.log(list.children);"#;
    browser(code).prints(&[
        r#"<ul id="list"><li>a</li><li>b</li></ul> #text "a" #document"#,
        "HTMLCollection(2) [ <li>a</li>, <li>b</li> ]",
    ]);
}

#[test]
fn events_and_other_interfaces_print_their_attributes() {
    browser("console.log(new CustomEvent('ping', { detail: 1 })); console.log(new Blob(['hi']))")
        .prints(&[
            "CustomEvent { type: 'ping', target: null, isTrusted: false, detail: 1 }",
            "Blob { size: 2, type: '' }",
        ]);
}

#[test]
fn a_missing_library_function_fails_by_name() {
    node("require('util').parseArgs()").reports("util.parseArgs is not supported").exits(1);
}
