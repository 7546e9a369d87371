//! What `explore` varies while a page loads things, and which orders it leaves out because Chromium cannot give them.

use serde_json::Value;

use crate::support::Scratch;

struct Explored(Value);

/// A site with a few files. A program that is no page draws no frame, which keeps its search short.
fn site(code: &str) -> Scratch {
    let scratch = Scratch::new().file("main.js", format!("const {{ log }} = console; {code}"));
    scratch
        .file("a", "1")
        .file("b", "2")
        .file("text", "añb")
        .file("load.js", "console.log('loaded')")
}

fn script(code: &str) -> Explored {
    Explored::of(&site(code), &["main.js"])
}

impl Explored {
    fn of(site: &Scratch, arguments: &[&str]) -> Self {
        let arguments = [&["explore", "--json", "--budget", "10min"], arguments].concat();
        Self(serde_json::from_str(&site.start(&arguments).finish().stdout).unwrap())
    }

    /// The outputs in any order, each with spaces between its lines.
    #[track_caller]
    fn gives(&self, expected: &[&str]) -> &Self {
        let output = |it: &Value| it["stdout"].as_str().unwrap().trim().replace('\n', " ");
        let mut outputs: Vec<_> = self.outcomes().iter().map(output).collect();
        let mut expected = expected.to_vec();
        outputs.sort();
        expected.sort_unstable();
        assert_eq!(outputs, expected);
        self
    }

    #[track_caller]
    fn gives_only(&self, expected: &[&str]) -> &Self {
        assert_eq!(self.0["complete"], true, "{}", self.0["verdict"]);
        self.gives(expected)
    }

    #[track_caller]
    fn lacks_chunks(&self) -> &Self {
        assert_eq!(
            (&self.0["complete"], &self.0["reads"]["chunks"]),
            (&false.into(), &true.into())
        );
        self
    }

    /// The second outcome's only cause has these words.
    #[track_caller]
    fn blames(&self, words: &str) {
        let causes = self.outcomes()[1]["causes"].as_array().unwrap();
        assert!(matches!(&causes[..], [it] if it.as_str().unwrap().contains(words)), "{causes:?}");
    }

    fn outcomes(&self) -> &[Value] {
        self.0["outcomes"].as_array().unwrap()
    }
}

const LATE_BODY: &str = "fetch('a').then((response) => {
                           response.text().then(() => console.log('body'));
                           setTimeout(console.log, 500, 'timer');
                         });";

#[test]
fn of_two_sufficient_causes_the_far_shorter_delay_is_named() {
    // Whichever of the two requests is looked at first.
    for (limit_of_a, limit_of_b, culprit) in [(1900, 400, "GET /b"), (400, 1900, "GET /a")] {
        let code = format!(
            "let isLate = false;
             const ask = (url, limit) => {{
               const timer = setTimeout(() => isLate ||= !log('late'), limit);
               fetch(url).then(() => clearTimeout(timer));
             }};
             ask('a', {limit_of_a}); ask('b', {limit_of_b});"
        );
        script(&code).blames(culprit);
    }
}

#[test]
fn a_body_may_come_long_after_its_headers() {
    script(LATE_BODY).gives_only(&["body timer", "timer body"]).blames("the body of GET /a");
    let in_worker = site("new Worker('worker.js')").file("worker.js", LATE_BODY);
    Explored::of(&in_worker, &["main.js"]).gives_only(&["body timer", "timer body"]);
}

#[test]
fn headers_and_body_share_the_latency() {
    let code = "fetch('a').then((it) => it.text()).then(console.log);
                setTimeout(console.log, 160, 'timer')";
    Explored::of(&site(code), &["main.js", "--network-latency=100ms"]).gives_only(&["1 timer"]);
}

#[test]
fn a_body_is_never_ahead_of_what_its_headers_queue() {
    script("fetch('a').then((it) => { it.text().then(log); setTimeout(log, 0, 'timer'); })")
        .gives_only(&["timer 1"]);
}

#[test]
fn a_body_never_lands_between_the_timers_of_one_task() {
    script(
        "fetch('a').then((response) => {
           response.text().then(log);
           setTimeout(() => { setTimeout(log, 0, 'a'); setTimeout(log, 0, 'b'); }, 100);
         })",
    )
    .gives_only(&["1 a b", "a b 1"]);
}

#[test]
fn requests_in_a_row_are_one_schedule() {
    for request in [
        "await (await fetch('a')).json()",
        "await fetch('a', { method: 'POST' })",
        "await new Promise((onload) => {
           const request = Object.assign(new XMLHttpRequest(), { onload });
           request.open('GET', 'a');
           request.send();
         })",
    ] {
        let code = format!(
            "onload = async () => {{ for (let n = 0; n < 9; n++) {request}; log('done'); }}"
        );
        assert_eq!(script(&code).gives_only(&["done"]).0["schedules"], 1, "{request}");
    }
}

#[test]
fn an_abort_fails_a_late_body_at_once() {
    script(
        "const controller = new AbortController();
         fetch('a', { signal: controller.signal }).then((response) => {
           response.text().then(log, () => log('aborted'));
           setTimeout(() => { setTimeout(log, 0, 'next'); controller.abort(); }, 100);
         });",
    )
    .gives_only(&["1 next", "aborted next"]);
}

#[test]
fn a_stream_is_cut_inside_a_character_and_proves_nothing() {
    script(
        "onload = async () => {
           let text = '';
           for await (const chunk of (await fetch('text')).body) text += new TextDecoder().decode(chunk);
           log(text);
         };",
    )
    .gives(&["añb", "a\u{fffd}\u{fffd}b"])
    .lacks_chunks()
    .blames("the body of GET /text comes in two chunks");
}

fn xhr(code: &str) -> Explored {
    script(&format!(
        "const xhr = new XMLHttpRequest(); xhr.open('GET', 'text'); {code}; xhr.send();"
    ))
}

#[test]
fn an_xhr_may_end_in_a_later_task() {
    xhr("xhr.onreadystatechange = () => {
           log(xhr.readyState);
           if (xhr.readyState === 2) setTimeout(log, 0, 'timer');
         }")
    .gives(&["2 3 4 timer", "2 3 timer 4", "2 3 timer 3 4"]);
}

#[test]
fn an_xhr_listener_that_waits_for_the_end_is_proved() {
    for listener in [
        "() => xhr.readyState === 4 && log(xhr.responseText)",
        "function () { if (this.readyState == 4 && this.status == 200) log(this.responseText) }",
        "() => { /* Done? */ if (xhr.readyState === XMLHttpRequest.DONE) { if (xhr.status) log('añb'); else log('}'); } }",
        "function done(event) { if (!xhr || 4 !== xhr.readyState) { return; } log(xhr.response); }",
    ] {
        xhr(&format!("xhr.onreadystatechange = {listener}")).gives_only(&["añb"]);
    }
}

#[test]
fn an_xhr_listener_that_could_count_chunks_proves_nothing() {
    for listener in [
        "() => { if (++n > 4) log('many'); }",
        "() => { if (xhr.readyState === 4) { log(n > 4); } else { n++; } }",
        "() => { if (xhr.readyState === 4) { log(n > 4); } { n++; } }",
        "() => { if (xhr.readyState !== 4) return n++; log(n > 4); }",
        "() => { if (xhr.readyState >= 3) n++; }",
        "() => { if (n++ && xhr.readyState === 4) log(n > 4); }",
        "() => xhr.readyState === 4 && log(n > 4) || n++",
        "() => { if (other.readyState === 4) n++; }",
    ] {
        xhr(&format!(
            "let n = 0, other = {{ readyState: 4 }}; xhr.onreadystatechange = {listener}"
        ))
        .lacks_chunks();
    }
}

#[test]
fn an_xhr_that_is_looked_at_on_its_way_proves_nothing() {
    xhr("xhr.onprogress = ({ loaded }) => log(loaded)").gives(&["4", "2 4"]).lacks_chunks();
    xhr("xhr.onreadystatechange = () => xhr.responseText").lacks_chunks();
    xhr("setTimeout(() => log(xhr.readyState === 3), 100)").lacks_chunks();
}

/// Says which of two requests is answered first.
fn first_of(first: &str, second: &str) -> Explored {
    script(&format!("Promise.race([{first}.then(() => 1), {second}.then(() => 2)]).then(log)"))
}

#[test]
fn a_get_waits_for_the_headers_of_one_with_its_url() {
    first_of("fetch('a')", "fetch('a#part')").gives_only(&["1"]);
    for (first, second) in [
        ("fetch('a')", "fetch('a?other')"),
        ("fetch('a')", "fetch('a', { cache: 'no-store' })"),
        ("fetch('a')", "fetch('a', { headers: { 'Cache-Control': 'no-cache' } })"),
        ("fetch('a', { method: 'PUT' })", "fetch('a', { method: 'PUT' })"),
        ("fetch('a').then((it) => it.text())", "fetch('a').then((it) => it.text())"),
    ] {
        first_of(first, second).gives_only(&["1", "2"]);
    }
}

/// Each gives a promise for the answer to `send(METHOD, URL)`.
const FETCH: &str = "const send = (method, url = 'a') => fetch(url, { method, body: method[0] === 'P' ? 'x' : null });";
const XHR: &str = "const send = (method, url = 'a') => new Promise((onload) => {
                     const request = Object.assign(new XMLHttpRequest(), { onload });
                     request.open(method, url);
                     request.send('x');
                   });";

/// Runs `before`, then sends requests for one URL at once, and prints their numbers as they are answered.
fn burst(send: &str, before: &str, methods: &str) -> Explored {
    script(&format!(
        "{send} (async () => {{
           {before};
           '{methods}'.split(' ').forEach((method, n) => send(method).then(() => log(n + 1)));
         }})();"
    ))
}

#[test]
fn a_write_holds_others_back_while_the_cache_has_its_url() {
    let load = "await send('GET')";
    for methods in ["PUT PUT", "PATCH DELETE", "PUT GET", "GET PUT"] {
        burst(FETCH, load, methods).gives_only(&["1 2"]);
    }
    burst(XHR, load, "PUT PUT").gives_only(&["1 2"]);
    burst(XHR, "", "GET GET").gives_only(&["1 2"]);
    burst(FETCH, load, "PUT PUT PUT").gives_only(&["1 2 3", "1 3 2"]);
    let reload = "for (const method of ['GET', 'PUT', 'GET']) await send(method)";
    let as_script = "await new Promise((onload) => document.head.append(
                       Object.assign(document.createElement('script'), { src: 'a', onload })))";
    for before in [reload, as_script] {
        burst(FETCH, before, "PUT PUT").gives_only(&["1 2"]);
    }
}

#[test]
fn writes_race_where_the_cache_does_not_order_them() {
    for (before, methods) in [
        ("", "PUT PUT"),
        ("", "PUT GET"),
        ("await send('GET')", "PUT POST"),
        ("await send('GET'); await send('PUT')", "PUT PUT"),
        ("await send('GET'); await send('POST')", "PUT PUT"),
        ("await fetch('a', { cache: 'no-store' })", "PUT PUT"),
        ("(await send('GET')).body.cancel()", "PUT PUT"),
        ("const it = new AbortController(); await fetch('a', it); it.abort()", "PUT PUT"),
    ] {
        burst(FETCH, before, methods).gives_only(&["1 2", "2 1"]);
    }
}

/// Sends `count` slow requests to `host`, and then runs `last`. The routes keep them far apart, which spares the search
/// their orders.
fn after_slow_requests(send: &str, host: &str, count: usize, last: &str) -> Explored {
    let code = format!(
        "{send} const quick = () => log('quick');
         onload = () => {{
           for (let n = 1; n <= {count}; n++) send('GET', '{host}/slow' + n).then(() => n === 1 && log('slow'));
           {last};
         }};"
    );
    let mut flags: Vec<_> =
        (1..=6).map(|n| format!("--route={host}/slow{n}=a,latency={n}s")).collect();
    flags.extend([
        format!("--route={host}/b=b"),
        "main.js".into(),
        "--network-latency=10ms".into(),
    ]);
    Explored::of(&site(&code), &flags.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_seventh_request_waits_for_a_connection() {
    for (send, host, count, expected) in [
        (FETCH, "", 5, "quick slow"),
        (FETCH, "", 6, "slow quick"),
        (XHR, "", 6, "slow quick"),
        (FETCH, "http://other.test", 6, "slow quick"),
        (FETCH, "https://other.test", 6, "quick slow"),
    ] {
        let last = format!("send('GET', '{host}/b').then(quick)");
        after_slow_requests(send, host, count, &last).gives_only(&[expected]);
    }
    after_slow_requests(FETCH, "", 6, "fetch('b', { credentials: 'omit' }).then(quick)")
        .gives_only(&["quick slow"]);
}

#[test]
fn an_aborted_request_gives_up_its_connection() {
    let sixth = "const it = new AbortController(); fetch('slow6', it).catch(() => {})";
    after_slow_requests(FETCH, "", 5, &format!("{sixth}; it.abort(); fetch('b').then(quick)"))
        .gives_only(&["quick slow"]);
    let waiting =
        after_slow_requests(FETCH, "", 5, &format!("{sixth}; fetch('b').then(quick); it.abort()"));
    assert!(waiting.0["verdict"].as_str().unwrap().starts_with("Not proved"), "{}", waiting.0);
}

#[test]
fn a_worker_a_module_a_script_and_an_image_may_load_late() {
    for load in [
        "new Worker('load.js')",
        "import('./load.js')",
        "document.body.append(Object.assign(document.createElement('script'), { src: 'load.js' }))",
        "Object.assign(new Image(), { src: 'a', onerror: () => log('loaded') })",
    ] {
        script(&format!("{load}; setTimeout(log, 1500, 'timer')"))
            .gives_only(&["loaded timer", "timer loaded"]);
    }
    script(
        "new Worker(`data:text/javascript,console.log('started')`); setTimeout(log, 200, 'timer')",
    )
    .gives_only(&["started timer", "timer started"]);
}

fn page(html: &str) -> Explored {
    let html = format!("<script>const {{ log }} = console;</script>{html}");
    Explored::of(&site("").file("index.html", &html), &["index.html"])
}

#[test]
fn the_parser_may_yield_between_scripts_in_the_body_only() {
    let scripts = "<script>setTimeout(log, 0, 'timer')</script><script>log('script')</script>";
    page(&format!("<body>{scripts}")).gives_only(&["script timer", "timer script"]);
    page(scripts).gives_only(&["script timer"]);
}

#[test]
fn a_timer_from_the_head_may_miss_the_body() {
    page("<script>setTimeout(() => log(!!document.querySelector('p')))</script><body>\n<p>")
        .gives_only(&["true", "false"])
        .blames("10 ms passes just before the parser goes on");
}

#[test]
fn only_a_large_document_may_come_in_pieces() {
    let between = |bytes: usize| {
        let filler = "x".repeat(bytes);
        page(&format!(
            "<script>setTimeout(log, 500, 'timer')</script><!--{filler}--><script>log('script')</script>"
        ))
    };
    between(13_000).gives_only(&["script timer"]);
    between(15_000)
        .gives_only(&["script timer", "timer script"])
        .blames("the body of GET /index.html");
}

#[test]
fn a_timer_may_miss_the_markup_past_the_first_packets() {
    let filler = "x".repeat(15_000);
    page(&format!(
        "<script>setTimeout(() => log(!!window.early, !!window.late), 500)</script><p id=early>{filler}<p id=late>"
    ))
    .gives_only(&["true true", "true false"]);
}

#[test]
fn a_large_document_is_proved_if_nothing_races_with_it() {
    let scripts = format!("<p>{}<script>n++</script>", "x".repeat(2_000)).repeat(20);
    page(&format!("<script>let n = 0; setTimeout(() => log(n), 5000)</script>{scripts}"))
        .gives_only(&["20"]);
}

#[test]
fn waiting_for_html_does_not_renew_the_parsers_budget() {
    let busy = "<script>for (const end = performance.now() + 4; performance.now() < end;); log('busy')</script>";
    let html = format!(
        "<body>{}<script>const {{ log }} = console; setTimeout(log, 0, 'timer')</script>{}",
        "x".repeat(15_000),
        busy.repeat(4)
    );
    let site = site("").file("index.html", &html);
    let ran = site.start(&["run", "--clock=virtual", "index.html"]).finish().stdout;
    assert!(ran.ends_with("timer\nbusy\n"), "{ran}");
    // The usual run is made however short the budget.
    let explored = site.start(&["explore", "--json", "--budget=1ms", "index.html"]).finish().stdout;
    assert_eq!(Explored(serde_json::from_str(&explored).unwrap()).outcomes()[0]["stdout"], ran);
}

#[test]
fn the_document_may_end_ahead_of_a_zero_timer() {
    script("setTimeout(log, 0, 'timer'); addEventListener('DOMContentLoaded', () => log('end'))")
        .gives_only(&["timer end", "end timer"])
        .blames("the HTML has ended");
}

#[test]
fn a_script_may_have_come_while_the_parser_waited() {
    let scripts = "<script>setTimeout(log, 0, 'timer')</script><script src=load.js></script>";
    page(scripts).gives_only(&["timer loaded"]);
    page(&format!("<script src=a></script>{scripts}"))
        .gives_only(&["timer loaded", "loaded timer"]);
}
