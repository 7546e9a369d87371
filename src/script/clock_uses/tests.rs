use super::*;
use ClockUse::{Any, Deadline, Digits, Start, Unused, Wait};

fn uses(text: &str, goal: Goal) -> Vec<ClockUse> {
    ClockUses::of(text, goal).readings.into_iter().map(|(_, usage)| usage).collect()
}

#[test]
fn a_loop_is_a_wait_only_if_it_changes_nothing() {
    for (code, expected) in [
        ("while (Date.now() < end);", Wait),
        ("do {} while (new Date().getTime() <= end)", Wait),
        ("for (;;) { const now = Date.now(); if (now > end) break; }", Wait),
        ("while (Date.now() < end) n++;", Deadline),
        ("while (Date.now() < end && work());", Deadline),
        ("for (; Date.now() < end; n++);", Deadline),
        ("for (;;) { work(); if (Date.now() > end) break; }", Deadline),
        ("while (Date.now() < end) await 0;", Any),
    ] {
        let text = format!("const end = Date.now() + 5; {code}");
        assert_eq!(uses(&text, Goal::Module), [expected.clone(), expected], "{code}");
    }
}

#[test]
fn a_reading_is_followed_to_all_its_uses() {
    let limits = |millis: &[f64]| ClockUse::Limits { since: 10, millis: millis.into() };
    for (text, expected) in [
        ("const t = Date.now(); Date.now();", vec![Unused, Unused]),
        ("export const t = Date.now();", vec![Any]),
        ("const t = Date.now(); eval('t');", vec![Any]),
        ("{ var t = Date.now(); } f({ t });", vec![Any]),
        ("f(() => Date.now(), Date.now() % 2);", vec![Any, Digits]),
        ("const t = Date.now(); f(() => { while (Date.now() < t); });", vec![Deadline, Wait]),
        ("const t = Date.now(), L = 5; f(Date.now() - t > L);", vec![Start, limits(&[5.0])]),
        (
            "const t = Date.now(), e = Date.now() - t; f(e > 1 && e < 3);",
            vec![Start, limits(&[1.0, 3.0])],
        ),
        ("const t = Date.now(), e = Date.now() - t; f(e > 1, e);", vec![Start, Any]),
        ("let t = Date.now(); t = 0; f(Date.now() - t > 5);", vec![Any, Any]),
    ] {
        assert_eq!(uses(text, Goal::Module), expected, "{text}");
    }
    assert_eq!(uses("const t = Date.now();", Goal::Script), [Any]);
}
