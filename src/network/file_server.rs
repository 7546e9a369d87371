//! What the network peer can serve: the files below the root and the sites' folders, and the routes. It never opens a socket.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::mem;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use super::route::{Route, suggest_route};
use super::site::Site;
use crate::platform::FileId;
use crate::protocol::{
    MAX_BODY_BYTES, NetworkError, PAGE_ORIGIN, Request, Response, USUAL_LATENCY,
};
use crate::run::Program;

/// The files and routes of one page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FileServer {
    page_url: String,
    /// By origin.
    roots: BTreeMap<String, Root>,
    routes: Vec<Route>,
    is_sealed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Root {
    /// With every symbolic link resolved.
    #[serde(with = "crate::platform::any_path")]
    real: PathBuf,
    /// As the user wrote it, for messages.
    #[serde(with = "crate::platform::any_path")]
    shown: PathBuf,
}

/// Why a page's root or routes cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    /// The root, or a site's, is not a folder that can be read.
    #[error("cannot use {path} as the root: {cause}", path = .0.display(), cause = .1)]
    Root(PathBuf, io::Error),
    /// The page's file lies elsewhere.
    #[error("{0} is not below the root {root}", root = .1.display())]
    PageOutsideRoot(String, PathBuf),
    /// A route's URL is not one that a page can request.
    #[error("cannot route `{0}`: it is not an http, https, ws or wss URL, nor a path")]
    RouteUrl(String),
    /// A route's file cannot be read.
    #[error("cannot route to {path}: {cause}", path = .0.display(), cause = .1)]
    RouteFile(PathBuf, io::Error),
}

impl FileServer {
    /// The root is the program's folder unless `root` names another. Code with no file has none.
    pub fn new(
        program: &Program,
        root: Option<&Path>,
        sites: &[Site],
        routes: &[Route],
    ) -> Result<Self, SiteError> {
        let folder = program.path().and_then(Path::parent);
        let root = match (root, folder) {
            (Some(root), _) => Some(Root::new(root, root)?),
            (None, Some(folder)) => {
                Some(Root::new(folder, Path::new(&*program.name).parent().unwrap_or(folder))?)
            }
            (None, None) => None,
        };
        let page_url = page_url(program, root.as_ref())?;
        let routes =
            routes.iter().map(|route| checked(route, &page_url)).collect::<Result<_, _>>()?;
        let mut roots = BTreeMap::from_iter(root.map(|root| (PAGE_ORIGIN.to_owned(), root)));
        for site in sites {
            roots.insert(site.origin().to_owned(), Root::new(site.folder(), site.folder())?);
        }
        Ok(Self { page_url: page_url.into(), roots, routes, is_sealed: false })
    }

    /// A site with nothing on it, for a stranger's page.
    pub fn sealed() -> Self {
        let page_url = format!("{PAGE_ORIGIN}/");
        Self { page_url, roots: BTreeMap::new(), routes: Vec::new(), is_sealed: true }
    }

    pub fn page_url(&self) -> &str {
        &self.page_url
    }

    /// The answer to `request`, and how long it takes to arrive.
    pub fn serve(&self, request: &Request) -> (Duration, Result<Response, NetworkError>) {
        let failure = |reason: String| NetworkError::new(&request.url, reason);
        let refusal = |reason: String| NetworkError::refusal(&request.url, reason);
        let (latency, mut answer) = match Url::parse(&request.url) {
            Ok(url) => match (self.route(&url), url.scheme()) {
                (Some(route), _) => (
                    route.latency,
                    respond(&route.file, &route.file, route.status)
                        .map_err(|e| refusal(e.to_string())),
                ),
                (None, "http" | "https") => (None, self.serve_file(&url).map_err(refusal)),
                (None, scheme) => {
                    (None, Err(failure(format!("a page cannot load {scheme}: URLs"))))
                }
            },
            Err(error) => (None, Err(failure(error.to_string()))),
        };
        if let Ok(response) = &mut answer {
            let content = mem::take(&mut response.body);
            match (response.status, request.method.as_str()) {
                (204 | 205 | 304, _) => {}
                (_, "HEAD") => response.omitted = content.len(),
                _ => response.body = content,
            }
        }
        (latency.unwrap_or(USUAL_LATENCY), answer)
    }

    pub(super) fn has_route(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| self.route(&url).is_some())
    }

    /// The route that fits `url` best. Of equals, the last one given wins.
    fn route(&self, url: &Url) -> Option<&Route> {
        let fits = self.routes.iter().filter_map(|route| Some((route.fit(url)?, route)));
        fits.max_by_key(|(fit, _)| *fit).map(|(_, route)| route)
    }

    fn serve_file(&self, url: &Url) -> Result<Response, String> {
        if self.is_sealed {
            return Err("this sandbox has no files and no network; use a data: or blob: URL".into());
        }
        let origin = &url[..Position::BeforePath];
        let root = self.roots.get(origin).ok_or_else(|| match origin {
            PAGE_ORIGIN => {
                "code with no file has no folder to load from; name one with --root".to_owned()
            }
            _ => format!(
                "renderloop never uses the real network; answer it with {}, or serve its origin with --site",
                suggest_route(&url[..Position::AfterPath])
            ),
        })?;
        let relative = percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy();
        Ok(root.serve(Path::new(&*relative))?.unwrap_or_else(|| Response {
            name: url.as_str().into(),
            status: 404,
            content_type: "text/plain; charset=utf-8".to_owned(),
            body: b"not found".to_vec(),
            omitted: 0,
            file: None,
        }))
    }
}

impl Root {
    fn new(path: &Path, shown: &Path) -> Result<Self, SiteError> {
        // The final `.` makes the system refuse anything but a folder.
        let real = path
            .join(".")
            .canonicalize()
            .map_err(|cause| SiteError::Root(path.to_owned(), cause))?;
        Ok(Self { real, shown: shown.to_owned() })
    }

    /// The file at `relative`, or a folder's `index.html`; `None` if there is no such file.
    fn serve(&self, relative: &Path) -> Result<Option<Response>, String> {
        let Ok(real) = self.real.join(relative).canonicalize() else { return Ok(None) };
        if !real.starts_with(&self.real) {
            return Err(format!(
                "it leads outside {}; name a wider folder with --root or --site",
                self.real.display()
            ));
        }
        if real.is_dir() {
            return self.serve(&relative.join("index.html"));
        }
        respond(&real, &self.shown.join(relative), 200).map(Some).map_err(|cause| cause.to_string())
    }
}

fn page_url(program: &Program, root: Option<&Root>) -> Result<Url, SiteError> {
    let mut url = Url::parse(PAGE_ORIGIN).expect("the origin is a URL");
    let (Some(path), Some(root)) = (program.path(), root) else { return Ok(url) };
    let outside = || SiteError::PageOutsideRoot(program.name.to_string(), root.shown.clone());
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).ok_or_else(outside)?;
    let folders = folder.strip_prefix(&root.real).map_err(|_| outside())?;
    let segments = folders.iter().chain(path.file_name()).map(|segment| segment.to_string_lossy());
    url.path_segments_mut().expect("the origin has a path").clear().extend(segments);
    Ok(url)
}

/// The route with an absolute URL, once its file is known to be readable.
fn checked(route: &Route, page_url: &Url) -> Result<Route, SiteError> {
    let url = page_url
        .join(&route.url)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
    let url = url.ok_or_else(|| SiteError::RouteUrl(route.url.clone()))?;
    open(&route.file).map_err(|cause| SiteError::RouteFile(route.file.clone(), cause))?;
    Ok(Route { url: url[..Position::AfterQuery].to_owned(), ..route.clone() })
}

/// Opens a file that can be served. A pipe or a device could hold the peer up for ever.
fn open(path: &Path) -> io::Result<File> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_BODY_BYTES as u64 {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {}",
            ByteSize(MAX_BODY_BYTES as u64)
        )));
    }
    File::open(path)
}

fn respond(path: &Path, shown: &Path, status: u16) -> io::Result<Response> {
    let mut body = Vec::new();
    let mut opened = open(path)?;
    opened.read_to_end(&mut body)?;
    let file = Some(FileId::of(&opened.metadata()?));
    let mime = mime_guess::from_path(shown).first_or_octet_stream();
    let is_text =
        mime.type_() == "text" || matches!(mime.subtype().as_str(), "json" | "javascript");
    let content_type = if is_text { format!("{mime}; charset=utf-8") } else { mime.to_string() };
    Ok(Response {
        name: shown.to_string_lossy().into(),
        status,
        content_type,
        body,
        omitted: 0,
        file,
    })
}
