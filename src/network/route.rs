//! Routes: files that stand in for remote URLs.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::run::{DurationError, parse_duration};

/// Answers a URL with a file. As text, it is `URL=FILE[,latency=DUR][,status=CODE]`.
///
/// ```
/// let route: renderloop::peers::Route = "https://example.com/find?q=a=found.json,status=503".parse()?;
/// assert_eq!((route.url.as_str(), route.status), ("https://example.com/find?q=a", 503));
/// # Ok::<(), renderloop::peers::RouteError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// Absolute, or relative to the page. Without a query it matches any query, and a final `*` matches any ending.
    pub url: String,
    /// The response's body. It may lie outside the root.
    #[serde(with = "crate::platform::any_path")]
    pub file: PathBuf,
    /// How long the response takes, if not the usual time.
    pub latency: Option<Duration>,
    /// The response's HTTP status.
    pub status: u16,
}

/// Why a text is not a route.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RouteError {
    /// It lacks the URL or the file.
    #[error("a route is URL=FILE[,latency=DUR][,status=CODE]")]
    Malformed,
    /// An option that routes do not have.
    #[error("`{0}` is not an option of a route; use latency or status")]
    UnknownOption(String),
    /// The latency is no duration.
    #[error(transparent)]
    Latency(#[from] DurationError),
    /// The status is not one that a response can have.
    #[error("`{0}` is not an HTTP status from 200 to 599")]
    Status(String),
}

impl FromStr for Route {
    type Err = RouteError;

    fn from_str(text: &str) -> Result<Self, RouteError> {
        let mut route =
            Self { url: String::new(), file: PathBuf::new(), latency: None, status: 200 };
        let mut rest = text;
        while let Some((before, name, value)) = split_option(rest) {
            route.set(name, value)?;
            rest = before;
        }
        // A query may have `=` in it, and a file's name seldom does.
        let (url, file) = rest.rsplit_once('=').ok_or(RouteError::Malformed)?;
        if url.is_empty() || file.is_empty() {
            return Err(RouteError::Malformed);
        }
        Ok(Self { url: url.to_owned(), file: file.into(), ..route })
    }
}

/// The option that would answer `url`, quoted for a shell.
pub(super) fn suggest_route(url: &str) -> String {
    format!("--route '{}=FILE'", url.replace('\'', r"'\''"))
}

/// Splits off a final `,name=value`, unless that comma belongs to the URL.
fn split_option(text: &str) -> Option<(&str, &str, &str)> {
    let (before, option) = text.rsplit_once(',')?;
    let (name, value) = option.split_once('=')?;
    let follows_file = before
        .split_once('?')
        .map_or(before, |(_, query)| query.split_once('=').unzip().1.unwrap_or(""));
    let is_known =
        ["latency", "status"].iter().any(|known| name.trim().eq_ignore_ascii_case(known));
    (is_known || follows_file.contains('=')).then_some((before, name.trim(), value.trim()))
}

impl Route {
    fn set(&mut self, option: &str, value: &str) -> Result<(), RouteError> {
        match option.to_lowercase().as_str() {
            "latency" => self.latency = Some(parse_duration(value)?),
            "status" => {
                let status = value.parse().ok().filter(|status| (200..600).contains(status));
                self.status = status.ok_or_else(|| RouteError::Status(value.to_owned()))?;
            }
            _ => return Err(RouteError::UnknownOption(option.to_owned())),
        }
        Ok(())
    }

    /// How well the route, whose own URL is absolute by now, fits `url`: the most exact fit scores highest.
    pub(super) fn fit(&self, url: &Url) -> Option<usize> {
        let whole = &url[..Position::AfterQuery];
        let fits = match self.url.strip_suffix('*') {
            Some(start) => whole.starts_with(start),
            None => self.url == whole || self.url == url[..Position::AfterPath],
        };
        fits.then(|| {
            2 * self.url.trim_end_matches('*').len() + usize::from(!self.url.ends_with('*'))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn options_are_told_from_the_query() {
        let route: Route = "/a?ids=1,2&x=y=data.json,Latency=1.5s, status=404".parse().unwrap();
        let latency = Some(Duration::from_millis(1500));
        assert_eq!(
            route,
            Route { url: "/a?ids=1,2&x=y".into(), file: "data.json".into(), latency, status: 404 }
        );
        assert_eq!("/a?ids=1,two=f".parse::<Route>().unwrap().url, "/a?ids=1,two");
    }

    #[test]
    fn mistakes_are_refused() {
        let refusal = |text: &str| text.parse::<Route>().unwrap_err();
        assert_eq!(refusal("/a"), RouteError::Malformed);
        assert_eq!(refusal("/a=,status=500"), RouteError::Malformed);
        assert_eq!(refusal("/a=f,status=99"), RouteError::Status("99".into()));
        assert_eq!(refusal("/a=f,delay=5ms"), RouteError::UnknownOption("delay".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_written_route_reads_back(
            url in r"/[a-zé/]{0,6}(\?q=[0-9,]{0,4}(&r=[a-z]{0,3})?)?\*?",
            file in "[a-zé. ]{1,8}",
            millis in 0..100_000_u64,
            status in 200..600_u16,
        ) {
            let text = format!("{url}={file},latency={millis}ms,status={status}");
            let latency = Some(Duration::from_millis(millis));
            prop_assert_eq!(text.parse(), Ok(Route { url, file: file.into(), latency, status }));
        }

        #[test]
        fn any_text_is_a_whole_route_or_a_refusal(text in r"([=,?* ]|status|latency|[0-9]{1,21}|ms|\PC){0,12}") {
            if let Ok(route) = text.parse::<Route>() {
                let (url, file) = (route.url, route.file.display());
                let start = format!("{url}={file}");
                prop_assert!(!url.is_empty() && text.starts_with(&start));
                prop_assert!((200..600).contains(&route.status));
            }
        }
    }
}
