//! Scrolling while the main thread is stuck.

use crate::support::{Ran, Scratch};

const WIRINGS: [&[&str]; 2] = [&[], &["--tabs"]];
const TURNS: &str = "40ms scroll 100\n50ms scroll 20\n60ms scroll 3";
const HELD: &str = "waits for the main thread: a wheel listener may cancel";

/// A page that runs `setup`, is stuck from 20 ms to 120 ms, and runs `last` before that task ends.
fn stuck_page(setup: &str, last: &str) -> String {
    format!(
        "<body><div id=box></div><script>
        const log = (e) => console.log('wheel', e.deltaY, e.cancelable);
        onscroll = () => console.log('scroll', scrollY);
        {setup};
        setTimeout(() => {{
          for (const end = performance.now() + 100; performance.now() < end;);
          {last};
        }}, 20);
        </script>"
    )
}

fn run(page: &str, input: &str, flags: &[&str]) -> Ran {
    let scratch = Scratch::new().file("page.html", page).file("input", input);
    scratch.run(&[&["page.html", "--input", "input"], flags].concat())
}

/// What `--explain` says that the compositors did.
fn shown(page: &str, input: &str, wiring: &[&str]) -> Vec<String> {
    let ran = run(page, input, &[wiring, &["--explain"]].concat());
    let told = format!("{}{}", ran.stdout, ran.stderr);
    let marks = told.lines().filter_map(|line| Some(line.split_once("◦ ")?.1));
    let is_scroll =
        |mark: &&str| ["scrolls", "waits", "follows"].iter().any(|it| mark.starts_with(it));
    marks.filter(is_scroll).map(String::from).collect()
}

fn scrolls(offsets: &[u32]) -> Vec<String> {
    offsets.iter().map(|offset| format!("scrolls the page to {offset}")).collect()
}

#[test]
fn passive_listeners_hear_afterwards_and_the_hang_monitor_does_not_wait() {
    let page = stuck_page("document.addEventListener('wheel', log)", "console.log(scrollY)");
    for wiring in WIRINGS {
        assert_eq!(shown(&page, TURNS, wiring), scrolls(&[100, 120, 123]));
        let ran = run(&page, TURNS, &[wiring, &["--hang-timeout", "30ms"]].concat());
        ran.succeeds().prints(&["0", "wheel 100 false", "wheel 23 false", "scroll 123"]);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn a_listener_that_may_cancel_holds_the_scroll_and_the_hang_monitor_waits() {
    let page = stuck_page("box.onwheel = (e) => (log(e), e.deltaY !== 100)", "");
    let input = format!("0ms move #box\n{TURNS}");
    for wiring in WIRINGS {
        let answered = "follows the main thread: the page is at 23";
        assert_eq!(shown(&page, &input, wiring), [HELD, HELD, HELD, answered]);
        run(&page, &input, &[wiring, &["--hang-timeout", "30ms"]].concat())
            .prints(&["wheel 100 true", "wheel 23 true", "scroll 23"])
            .reports("is unresponsive");
    }
}

#[test]
fn only_the_listeners_of_the_last_finished_task_count() {
    let add = "addEventListener('wheel', log, { passive: false })";
    let gone = format!("{add}; removeEventListener('wheel', log); box.onwheel = log; box.remove()");
    let page = stuck_page(&gone, add);
    assert_eq!(shown(&page, TURNS, &[]), scrolls(&[100, 120, 123]));
    run(&page, TURNS, &[]).prints(&["wheel 100 false", "wheel 23 false", "scroll 123"]);
}

#[test]
fn a_search_finds_both_fates_of_a_turn_that_races_a_new_listener() {
    let page = stuck_page("", "addEventListener('wheel', log, { passive: false })");
    let scratch = Scratch::new().file("page.html", page).file("input", "70ms scroll 1");
    let told = scratch.start(&["explore", "page.html", "--input", "input"]).finish().stdout;
    assert!(told.contains("wheel 1 false") && told.contains("wheel 1 true"), "{told}");
}

#[test]
fn a_token_of_version_1_still_gets_an_event_for_each_turn() {
    let page = "<body><script>addEventListener('wheel',e=>console.log('w',e.deltaY,e.cancelable));onscroll=()=>console.log('s',scrollY);setTimeout(()=>console.log('t'),55)</script>\n";
    let input = "50ms scroll 1\n50ms scroll 2\n50ms scroll 4";
    let scratch = Scratch::new().file("t.html", page).file("input", input);
    let replay = ["run", "t.html", "--input", "input", "--replay", "r1.I6j9jncYg_IxAADoBwC9rQ"];
    scratch.start(&replay).finish().prints(&["t", "w 1 false", "w 2 false", "w 4 false", "s 7"]);
}

#[test]
fn scrolling_does_not_hide_a_click_that_is_unanswered() {
    let input = "30ms click #box\n45ms scroll 1\n60ms scroll 1\n75ms scroll 1\n90ms scroll 1\n105ms scroll 1";
    for wiring in WIRINGS {
        let flags = [wiring, &["--hang-timeout", "50ms"]].concat();
        run(&stuck_page("", ""), input, &flags).reports("is unresponsive");
    }
}

#[test]
fn turns_are_added_to_what_a_script_sets() {
    let page = stuck_page("scrollTo(0, 500)", "scrollTo(0, 1000)");
    let input = format!("{TURNS}\n200ms scroll -2000");
    for wiring in WIRINGS {
        let mut expected = scrolls(&[600, 620, 623, 0]);
        expected.insert(3, "follows the main thread: the page is at 1123".into());
        assert_eq!(shown(&page, &input, wiring), expected);
        run(&page, &input, wiring).prints(&["scroll 500", "scroll 1123", "scroll 0"]);
    }
}

#[test]
fn each_document_and_each_tab_has_its_own_offset() {
    let reloaded = "follows the main thread: the page is at 0".to_owned();
    for wiring in WIRINGS {
        let input = "0ms scroll 100\n50ms reload\n100ms scroll 5";
        let expected = [scrolls(&[100]), vec![reloaded.clone()], scrolls(&[5])].concat();
        assert_eq!(shown("<p>", input, wiring), expected);
    }
    let input = "0ms scroll 100\n50ms open page.html\n100ms scroll 5\n150ms tab 1\n150ms scroll 1";
    assert_eq!(shown("<p>", input, &[]), scrolls(&[100, 5, 101]));
}

#[test]
fn a_closed_page_scrolls_no_further() {
    for wiring in WIRINGS {
        assert_eq!(shown("<p>", "0ms scroll 1\n50ms close\n90ms scroll 1", wiring), scrolls(&[1]));
    }
}

#[test]
fn on_the_real_clock_a_page_in_an_endless_loop_scrolls() {
    let scratch = Scratch::new()
        .file("page.html", "<script>onload = () => setTimeout(() => { for (;;); })</script>")
        .file("input", "50ms scroll 7\n150ms close");
    for flags in [&["--peers", "threads"][..], &["--peers", "processes", "--tabs"]] {
        let run =
            ["run", "page.html", "--input", "input", "--grace", "10ms", "--trace", "trace.json"];
        scratch.start(&[&run, flags].concat()).finish();
        let trace = std::fs::read_to_string(scratch.path("trace.json")).unwrap();
        assert!(trace.contains("scrolls the page to 7"), "{flags:?}");
    }
}
