//! Who may ask.
//!
//! Any web page can send requests to loopback. `Origin` gives such a page away, and `Host` does if it has pointed its
//! own name at 127.0.0.1. Other programs can forge both, but do not know the token.

use std::io;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};

use super::http::{Head, Response, Status};

#[derive(Debug)]
pub(super) struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 18];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        Ok(Self { port, token: BASE64_URL_SAFE_NO_PAD.encode(secret) })
    }

    /// A browser never sends the fragment, and the page removes it.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }

    pub fn check_site(&self, head: &Head) -> Result<(), Response> {
        let Some(host) = head.header("host")?.filter(|host| self.is_own(host)) else {
            let reason = format!("the Host must be 127.0.0.1:{0} or localhost:{0}", self.port);
            return Err(Response::text(Status::Forbidden, reason));
        };
        match head.header("origin")? {
            Some(origin) if origin.strip_prefix("http://") != Some(host) => {
                Err(Response::text(Status::Forbidden, "the Origin must be the playground itself"))
            }
            _ => Ok(()),
        }
    }

    pub fn check_token(&self, head: &Head) -> Result<(), Response> {
        let given = head.header("authorization")?.and_then(|value| value.strip_prefix("Bearer "));
        // The time that comparing digests takes says nothing about the token.
        if given.map(Sha256::digest) == Some(Sha256::digest(&self.token)) {
            return Ok(());
        }
        Err(Response::text(
            Status::Unauthorized,
            "this needs the token that `renderloop serve` printed",
        ))
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port.parse() == Ok(self.port)
    }
}
