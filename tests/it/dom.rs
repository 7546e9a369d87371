//! What the recorded cases cannot show about the DOM: its limits, its memory, and what it refuses.

use crate::support::{Scratch, browser};

#[test]
fn a_very_deep_tree_is_walked_copied_written_and_freed() {
    let code = "
        const root = document.body.appendChild(document.createElement('div'));
        let records = 0;
        new MutationObserver((batch) => (records += batch.length)).observe(root, { childList: true, subtree: true });
        let node = root;
        for (let depth = 0; depth < 30000; depth++) node = node.appendChild(document.createElement('i'));
        node.textContent = 'bottom';
        root.onclick = () => console.log('bubbled');
        node.click();
        console.log(root.querySelectorAll('i').length, root.textContent, root.innerHTML.length);
        console.log(root.cloneNode(true).isEqualNode(root), root.contains(node));
        root.remove();
        queueMicrotask(() => console.log(records));";
    browser(code).prints(&["bubbled", "30000 bottom 210006", "true true", "30001"]).succeeds();
}

#[test]
fn markup_is_flattened_as_in_chromium_and_refused_past_the_limit() {
    let code = "
        const box = document.createElement('div');
        box.innerHTML = '<span>'.repeat(600);
        let depth = 0;
        for (let node = box; node.firstChild; node = node.firstChild) depth++;
        console.log(depth < 520, box.querySelectorAll('span').length);
        box.innerHTML = '<span>'.repeat(100000);";
    browser(code).prints(&["true 600"]).reports("nests more than 10000 elements").exits(1);
}

#[test]
fn oversized_markup_and_selectors_are_refused_by_name() {
    let code = "
        const box = document.createElement('div');
        const names = (count) => Array.from({ length: count }, (_, index) => `a${index}='>'`).join(' ');
        for (const attempt of [
          () => (box.innerHTML = `<p ${names(10000)}>`),
          () => box.firstChild.setAttribute('a5', 'changed'),
          () => box.firstChild.setAttribute('another', ''),
          () => (box.innerHTML = `text <p ${names(200000)}>`),
          () => (box.innerHTML = `<path d='${'1 '.repeat(50000)}'>`),
          () => (box.innerHTML = '<template>'.repeat(11000)),
          () => box.matches(`${':is('.repeat(100)}div${')'.repeat(100)}`),
          () => box.matches(`:is(${'a '.repeat(2000)})`),
        ]) {
          try { attempt(); console.log('fits'); } catch (error) { console.log(error.message); }
        }";
    let attributes = "An element has more than 10000 attributes, which is the limit";
    browser(code).prints(&[
        "fits",
        "fits",
        attributes,
        attributes,
        "fits",
        "The HTML nests more than 10000 elements, which is the parser's limit",
        "The selector nests more than 64 brackets, which is the limit",
        "The selector has more than 2048 parts, which is the limit",
    ]);
}

#[test]
fn a_page_past_a_limit_is_named_with_its_line() {
    let names: String = (0..20_000).map(|index| format!(" a{index}")).collect();
    for markup in [format!("<p{names}>"), "<template>".repeat(11_000)] {
        let scratch = Scratch::new().file("page.html", format!("<p>\n\n{markup}"));
        scratch.run(&["page.html"]).reports("limit").reports("page.html:3").exits(1);
    }
}

/// A matcher that kept no notes would not live to finish these.
#[test]
fn selectors_cost_no_more_on_a_deep_tree() {
    let code = "
        let node = document.body;
        for (let depth = 0; depth < 20000; depth++) node = node.appendChild(document.createElement('i'));
        node.id = 'last';
        const nested = `${':is('.repeat(20)}p${' i)'.repeat(20)}`;
        for (const selector of ['i:has(#last)', 'i:has(i p)', nested]) {
          console.log(document.querySelectorAll(selector).length);
        }";
    browser(code).prints(&["19999", "0", "0"]).succeeds();
}

#[test]
fn removed_nodes_are_collected_though_they_were_observed_and_listened_to() {
    let code = "
        const observer = new MutationObserver(() => {});
        observer.observe(document.body, { childList: true, subtree: true });
        let rounds = 0;
        (function churn() {
          document.body.innerHTML = `<p id='round-${rounds}'><b></b></p>`;
          const node = document.body.firstChild;
          node.payload = new ArrayBuffer(1 << 20);
          node.onclick = () => node;
          observer.observe(node, { attributes: true });
          document.createRange().selectNodeContents(node);
          if (++rounds < 400) setTimeout(churn);
          else console.log('done');
        })();";
    Scratch::new().run(&["--memory-limit", "64MiB", "-e", code]).prints(&["done"]).succeeds();
}

#[test]
fn nodes_count_towards_the_memory_limit() {
    let code = "for (let i = 0; i < 100000; i++) document.body.append(''); console.log('fits')";
    Scratch::new()
        .run(&["--memory-limit", "24MiB", "-e", code])
        .prints(&[])
        .reports("memory")
        .exits(1);
}

#[test]
fn attributes_count_towards_the_memory_limit() {
    let code = "
        for (let i = 0; i < 1000; i++) document.body.setAttribute(`a${i}`, '');
        console.log(Array.from({ length: 2000 }, () => document.body.cloneNode()).length)";
    Scratch::new().run(&["--memory-limit", "24MiB", "-e", code]).reports("memory").exits(1);
}

#[test]
fn what_is_missing_fails_by_name() {
    browser("document.body.attachShadow({ mode: 'open' })")
        .reports("does not support Element.attachShadow()")
        .exits(1);
    browser("document.createElement('canvas').getContext('2d')")
        .reports("HTMLCanvasElement.getContext()")
        .exits(1);
    browser("setTimeout(() => document.write('late'))")
        .reports("does not support document.write()")
        .exits(1);
}

#[test]
fn measuring_gives_zero_and_says_why() {
    browser("console.log(document.body.offsetWidth)")
        .prints(&["0"])
        .reports("there is no layout")
        .exits(0);
}

#[test]
fn an_endless_animation_does_not_keep_the_page_alive() {
    let code = "document.body.animate([], { duration: 100, iterations: Infinity }).ready.then(() => console.log('ready'))";
    browser(code).prints(&["ready"]).succeeds();
}

#[test]
fn the_console_shows_an_element_as_markup() {
    browser("const p = document.createElement('p'); p.id = 'a'; p.append('b'); console.log(p)")
        .prints(&[r#"<p id="a">b</p>"#]);
}

#[test]
fn what_cannot_be_worked_out_is_refused_by_name() {
    for (code, name) in [
        ("style.flex = '1'; style.flexGrow", "'flex-grow' where 'flex' is set"),
        ("style.cssText = 'font: 1em a; font-size: 2em'; style.font", "'font' where 'font-size'"),
        (
            "body.animate([], { duration: 9, easing: 'linear(0, 1)' }).effect.getComputedTiming()",
            "linear(0, 1)",
        ),
        ("new PerformanceObserver(() => {}).observe({ type: 'longtask' })", "'longtask'"),
    ] {
        browser(&format!("const {{ body }} = document, {{ style }} = body; {code}"))
            .reports(name)
            .exits(1);
    }
}

/// The virtual clock counts the script's steps, so it shows growth without any luck.
#[test]
fn loops_over_live_lists_and_ranges_are_linear() {
    let code = "
        const make = (name, properties) => Object.assign(document.createElement(name), properties);
        const add = (parent, name, properties) => parent.appendChild(make(name, properties));
        const kept = [];
        const TURNS = {
            ranges(form) {
                kept.push(new Range());
                kept.at(-1).selectNode(add(form, 'p'));
                add(form, 'b').remove();
            },
            pairs(form, i) {
                const data = (form.data ??= new FormData());
                for (const name of [i, `${i}a`, `${i}b`]) data.append(name, '');
                data.delete((form.walk ??= data.keys()).next().value);
            },
            radios: (form) => add(form, 'input', { type: 'radio', name: 'r' }).click(),
            labels: (form, i) => add(form, 'label', { htmlFor: i }) && add(form, 'input', { id: i }).labels.length,
            elements: (form, i) => add(form, 'input', { name: `n${i}` }) && form[`n${i}`] && form.length,
            outside: (form) => add(document.body, 'input').setAttribute('form', 'form') ?? form.length,
            children: (form, i) => form.children[add(form, 'p', { id: `p${i}` }).id].id,
            rows: (form, i) => (form.firstChild ?? add(form, 'table')).insertRow(i).rowIndex,
            options: (form) => (add(form.firstChild ?? add(form, 'select'), 'option').selected = true),
        };
        for (const [name, turn] of Object.entries(TURNS)) {
            const [, few, many] = [30, 200, 800].map((count) => {
                document.body.replaceChildren(make('form', { id: 'form' }));
                const [form, start] = [document.body.firstChild, performance.now()];
                for (let i = 0; i < count; i++) turn(form, i);
                return performance.now() - start;
            });
            if (!(few > 0 && many < 7 * few)) console.log(name, few, many);
        }
        console.log('done')";
    browser(code).prints(&["done"]).succeeds();
}

#[test]
fn a_script_far_along_a_line_keeps_its_place() {
    let filler = "<script>0</script>".repeat(500);
    let page = format!(
        "\n{filler}<script>setTimeout(() => first());\n  setTimeout(() => second())</script>{filler}<script>a b</script>"
    );
    let scratch = Scratch::new().file("page.html", page);
    for options in [&[][..], &["--report", "report.html"]] {
        let ran = scratch.run(&[&["page.html"], options].concat());
        ran.reports("page.html:2:9026")
            .reports("page.html:3:20")
            .reports("page.html:3:9048")
            .exits(1);
    }
}
