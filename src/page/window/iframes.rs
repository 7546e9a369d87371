//! `native:iframes`: making and ending the windows of frames. Documented in `js/frames/frames.d.ts`.
//!
//! The tree of frames, and all that happens in it, is in `js/frames`.

use rquickjs::convert::List;
use rquickjs::{Ctx, Exception, Object, Result, TypedArray, Value};
use url::Url;

use crate::event_loop::Time;
use crate::page::agent::Agent;
use crate::page::dom::{decode_page, decode_program};
use crate::page::environment::{Environment, Origin};
use crate::protocol::Navigation;
use crate::run::ProgramKind;
use crate::script::{Exports, Realm, Text, move_global, require, with_bytes};
use crate::trace::What;
use crate::web::script_time;

/// Each window's part in the tree. The top window has loaded it if the page has ever had a frame, or set out for
/// another document.
pub(in crate::page) const FRAME_WINDOW: &str = "page/window/js/frames/frame_window.js";

/// A mark in the trace. The cancellations that follow it at once are the navigation's.
pub(crate) const PAGE_IS_LEFT: &str = "the page is left, and what it has pending is dropped";

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("createWindow", create_window)?;
    exports.function("endWindow", end_window)?;
    exports
        .function("vacateGlobal", |ctx: Ctx<'js>, other: Object<'js>| move_global(&ctx, &other))?;
    exports.function("callingWindow", |ctx: Ctx<'js>| {
        require::<Value>(&Agent::of(&ctx).engine.calling_context(&ctx), FRAME_WINDOW)
    })?;
    exports.function("nameDocument", name_document)?;
    exports.function("decodePage", |bytes: TypedArray<'js, u8>, Text(fallback)| {
        List(with_bytes(&bytes, |bytes| decode_page(bytes, &fallback)))
    })?;
    exports.function("firstPage", first_page)?;
    let (now, realm) = (Agent::of(exports.ctx()).cx.now(), Realm::of(exports.ctx()));
    exports.value("isFirstWindow", realm.is_first())?;
    exports.value("startedAt", (now - Time::ZERO).as_secs_f64() * 1e3 - script_time(&realm, now))
}

fn first_page(ctx: Ctx<'_>) -> Result<Object<'_>> {
    let (agent, page) = (Agent::of(&ctx), Object::new(ctx)?);
    let Navigation { url, program } = agent.first_page.get().expect("a window has had a page");
    page.set("url", url)?;
    page.set("name", &*program.name)?;
    page.set("hasFile", program.path().is_some())?;
    page.set("isScript", program.kind != ProgramKind::Page)?;
    page.set("isModule", program.kind == ProgramKind::Module)?;
    let (text, encoding) = decode_program(program);
    page.set("text", &*text)?;
    page.set("encoding", encoding.name())?;
    Ok(page)
}

fn parse_url(ctx: &Ctx<'_>, url: &str) -> Result<Url> {
    Url::parse(url).map_err(|error| Exception::throw_type(ctx, &error.to_string()))
}

fn create_window<'js>(
    ctx: Ctx<'js>,
    origin: Object<'js>,
    global: Option<Object<'js>>,
    is_main: bool,
) -> Result<Value<'js>> {
    let origin = Origin {
        text: Some(origin.get("text")?),
        partition: origin.get::<_, String>("partition")?.into(),
    };
    let (agent, blank) = (Agent::of(&ctx), parse_url(&ctx, "about:blank")?);
    let inner = agent.engine.new_realm(&ctx, global.as_ref())?;
    if is_main {
        agent.engine.set_main_realm(Realm::of(&inner));
    }
    Environment::start(&agent, &inner, blank, origin)?;
    require(&inner, FRAME_WINDOW)
}

fn end_window(ctx: Ctx<'_>, is_page_left: bool) {
    let environment = Environment::of(&ctx);
    if environment.is_main() || is_page_left {
        environment.agent.cx.record(|| What::Mark { text: PAGE_IS_LEFT.into() });
    }
    environment.agent.commits.renew();
    environment.end();
}

fn name_document(ctx: Ctx<'_>, url: Text, base: Text, name: Text, text: Text) -> Result<()> {
    let environment = Environment::of(&ctx);
    environment.url.replace(parse_url(&ctx, &url.0)?);
    environment.net.set_base_url(parse_url(&ctx, &base.0)?);
    if !text.0.is_empty() {
        let source = || What::Source { file: name.0.as_str().into(), text: text.0.as_str().into() };
        environment.agent.cx.record(source);
    }
    environment.script_name.replace(name.0);
    Ok(())
}
