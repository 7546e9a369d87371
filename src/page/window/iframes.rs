//! `native:iframes`: making and ending the windows of frames. Documented in `js/frames/frames.d.ts`.
//!
//! The tree of frames, and all that happens in it, is in `js/frames`.

use rquickjs::convert::List;
use rquickjs::{Ctx, Exception, Object, Result, TypedArray, Value};
use url::Url;

use crate::page::agent::Agent;
use crate::page::dom::decode_page;
use crate::page::environment::{Environment, Origin};
use crate::script::{Exports, Realm, Text, move_global, require, with_bytes};
use crate::trace::What;
use crate::web::script_time;

/// Each window's part in the tree. The top window has loaded it if the page has ever had a frame.
pub(in crate::page) const FRAME_WINDOW: &str = "page/window/js/frames/frame_window.js";

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("createWindow", create_window)?;
    exports.function("endWindow", |ctx: Ctx<'js>| Environment::of(&ctx).end())?;
    exports
        .function("vacateGlobal", |ctx: Ctx<'js>, other: Object<'js>| move_global(&ctx, &other))?;
    exports.function("callingWindow", |ctx: Ctx<'js>| {
        require::<Value>(&Agent::of(&ctx).engine.calling_context(&ctx), FRAME_WINDOW)
    })?;
    exports.function("nameDocument", name_document)?;
    exports.function("decodePage", |bytes: TypedArray<'js, u8>, Text(fallback)| {
        List(with_bytes(&bytes, |bytes| decode_page(bytes, &fallback)))
    })?;
    let agent = Agent::of(exports.ctx());
    let since_start = |realm: &Realm| script_time(realm, agent.cx.now());
    let (top, own) = (agent.engine.first_realm(), Realm::of(exports.ctx()));
    exports.value("startedAt", since_start(&top) - since_start(&own))
}

fn parse_url(ctx: &Ctx<'_>, url: &str) -> Result<Url> {
    Url::parse(url).map_err(|error| Exception::throw_type(ctx, &error.to_string()))
}

fn create_window<'js>(
    ctx: Ctx<'js>,
    origin: Object<'js>,
    global: Option<Object<'js>>,
) -> Result<Value<'js>> {
    let origin = Origin {
        text: Some(origin.get("text")?),
        partition: origin.get::<_, String>("partition")?.into(),
    };
    let (agent, blank) = (Agent::of(&ctx), parse_url(&ctx, "about:blank")?);
    let inner = agent.engine.new_realm(&ctx, global.as_ref())?;
    Environment::start(&agent, &inner, blank, origin)?;
    require(&inner, FRAME_WINDOW)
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
