//! Sites: folders that stand in for other origins.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::protocol::PAGE_ORIGIN;

/// Serves an origin from a folder. As text, it is `ORIGIN=FOLDER`.
///
/// ```
/// let site: renderloop::peers::Site = "http://Other.test:80/=widgets".parse()?;
/// assert_eq!(site.origin(), "http://other.test");
/// # Ok::<(), renderloop::peers::OriginError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    origin: String,
    #[serde(with = "crate::platform::any_path")]
    folder: PathBuf,
}

/// Why a site cannot be served under an origin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OriginError {
    /// The text lacks the origin or the folder.
    #[error("a site is ORIGIN=FOLDER, such as http://other.test=widgets")]
    Malformed,
    /// It is more or less than a scheme, a host and a port.
    #[error("`{0}` is not an http or https origin, such as http://other.test")]
    NotAnOrigin(String),
    /// The root already serves it.
    #[error("{PAGE_ORIGIN} is the page's own origin; name its folder with --root")]
    PagesOwn,
}

impl Site {
    /// `origin` is a scheme, a host and perhaps a port.
    pub fn new(origin: &str, folder: impl Into<PathBuf>) -> Result<Self, OriginError> {
        let url = Url::parse(origin).ok().filter(is_bare_origin);
        let url = url.ok_or_else(|| OriginError::NotAnOrigin(origin.to_owned()))?;
        match &url[..Position::BeforePath] {
            PAGE_ORIGIN => Err(OriginError::PagesOwn),
            origin => Ok(Self { origin: origin.to_owned(), folder: folder.into() }),
        }
    }

    /// The origin as a page's `location.origin` gives it.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The folder that holds its files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

fn is_bare_origin(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && url.as_str() == url.origin().ascii_serialization() + "/"
}

impl FromStr for Site {
    type Err = OriginError;

    fn from_str(text: &str) -> Result<Self, OriginError> {
        match text.split_once('=') {
            Some((origin, folder)) if !folder.is_empty() => Self::new(origin, folder),
            _ => Err(OriginError::Malformed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_origin_is_taken() {
        let site: Site = "HTTPS://a.test:8443=x=y".parse().unwrap();
        assert_eq!((site.origin(), site.folder()), ("https://a.test:8443", Path::new("x=y")));
        for origin in ["a.test", "ws://a.test", "http://a.test/app", "http://me@a.test", ""] {
            assert_eq!(Site::new(origin, "."), Err(OriginError::NotAnOrigin(origin.into())));
        }
        assert_eq!(Site::new("http://LOCALHOST:80", "."), Err(OriginError::PagesOwn));
        assert_eq!("http://a.test=".parse::<Site>(), Err(OriginError::Malformed));
    }
}
