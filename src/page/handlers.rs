//! The names of Chromium's `on…` attributes. They are here because a global has its own before any builtin loads.

use super::globals::Scope;

/// Elements, documents and windows have these.
const COMMON: &str = "onabort onanimationcancel onanimationend onanimationiteration onanimationstart onauxclick \
    onbeforeinput onbeforematch onbeforetoggle oncancel oncanplay oncanplaythrough onchange onclick onclose oncommand \
    oncontextlost oncontextmenu oncontextrestored oncuechange ondblclick ondrag ondragend ondragenter ondragleave \
    ondragover ondragstart ondrop ondurationchange onemptied onended onformdata ongotpointercapture oninput oninvalid \
    onkeydown onkeypress onkeyup onloadeddata onloadedmetadata onloadstart onlostpointercapture onmousedown \
    onmouseenter onmouseleave onmousemove onmouseout onmouseover onmouseup onmousewheel onpause onplay onplaying \
    onpointercancel onpointerdown onpointerenter onpointerleave onpointermove onpointerout onpointerover onpointerup \
    onprogress onratechange onreset onscrollend onsecuritypolicyviolation onseeked onseeking onselect \
    onselectionchange onselectstart onslotchange onstalled onsubmit onsuspend ontimeupdate ontoggle \
    ontransitioncancel ontransitionend ontransitionrun ontransitionstart onvolumechange onwaiting \
    onwebkitanimationend onwebkitanimationiteration onwebkitanimationstart onwebkittransitionend onwheel";

/// The same, except that a body's are its window's.
const REFLECTED: &str = "onblur onerror onfocus onload onresize onscroll";

const CLIPBOARD: &str = "oncopy oncut onpaste";

/// Only a window has these, and a body on its behalf.
const WINDOW: &str = "onafterprint onbeforeprint onbeforeunload onhashchange onlanguagechange onmessage \
    onmessageerror onoffline ononline onpagehide onpageshow onpopstate onrejectionhandled onstorage \
    onunhandledrejection onunload";

const WORKER: &str = "onerror onlanguagechange onrejectionhandled onunhandledrejection";

pub(super) fn of_global(scope: Scope) -> impl Iterator<Item = &'static str> {
    names(match scope {
        Scope::Window => &[COMMON, REFLECTED, WINDOW],
        Scope::Dedicated => &[WORKER, "onmessage onmessageerror"],
        Scope::Shared => &[WORKER, "onconnect"],
    })
}

pub(super) fn of_element() -> Vec<&'static str> {
    names(&[COMMON, REFLECTED, CLIPBOARD]).collect()
}

/// Those that a body holds for its window.
pub(super) fn of_body() -> Vec<&'static str> {
    names(&[REFLECTED, WINDOW]).collect()
}

fn names(groups: &'static [&str]) -> impl Iterator<Item = &'static str> {
    groups.iter().flat_map(|group| group.split(' '))
}
