//! `native:url`: the URL Standard's parser and setters, for `js/url.js`.

use rquickjs::function::Opt;
use rquickjs::{Ctx, Result};
use url::{Url, form_urlencoded, quirks};

use crate::script::{Exports, Text, Work};

pub(crate) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("parse", |ctx: Ctx<'_>, Text(input), Opt(base): Opt<Text>| {
        Work::Escape.charge(&ctx, input.len());
        parse(&input, base).as_ref().map(parts)
    })?;
    exports.function("update", |Text(href), Text(part), Text(value)| {
        update(&href, &part, &value).as_ref().map(parts)
    })?;
    exports.function("parseQuery", |ctx: Ctx<'_>, Text(query)| {
        Work::Escape.charge(&ctx, query.len());
        let pairs = form_urlencoded::parse(query.as_bytes()).into_owned();
        pairs.map(|(name, value)| vec![name, value]).collect::<Vec<_>>()
    })?;
    exports.function("encodeQueryPart", |ctx: Ctx<'_>, Text(part)| {
        Work::Escape.charge(&ctx, part.len());
        form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>()
    })?;
    exports.function("domainToASCII", |Text(domain)| quirks::domain_to_ascii(&domain))?;
    exports.function("domainToUnicode", |Text(domain)| quirks::domain_to_unicode(&domain))
}

fn parse(input: &str, base: Option<Text>) -> Option<Url> {
    match base {
        Some(Text(base)) => Url::parse(&base).ok()?.join(input).ok(),
        None => Url::parse(input).ok(),
    }
}

/// In the order of `PARTS` in `js/url.js`.
fn parts(url: &Url) -> Vec<String> {
    use quirks::{
        hash, host, hostname, href, origin, password, pathname, port, protocol, search, username,
    };
    let rest = [protocol, username, password, host, hostname, port, pathname, search, hash];
    [href(url).to_owned(), origin(url)]
        .into_iter()
        .chain(rest.map(|part| part(url).to_owned()))
        .collect()
}

/// `None` if the part cannot take the value, which the standard says to ignore.
fn update(href: &str, part: &str, value: &str) -> Option<Url> {
    let mut url = Url::parse(href).ok()?;
    match part {
        "protocol" => quirks::set_protocol(&mut url, value).ok()?,
        "username" => quirks::set_username(&mut url, value).ok()?,
        "password" => quirks::set_password(&mut url, value).ok()?,
        "host" => quirks::set_host(&mut url, value).ok()?,
        "hostname" => quirks::set_hostname(&mut url, value).ok()?,
        "port" => quirks::set_port(&mut url, value).ok()?,
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        _ => return None,
    }
    Some(url)
}
