//! Turns a path into a place in the overlay's tree, as the kernel would.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::super::{Follow, fail};
use super::inode::{Content, Node};
use crate::platform::files::name_from_bytes;
use crate::platform::{errno, flags};

const MOST_LINKS: usize = 40;
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 4095;

/// A name in a folder, which may or may not be taken.
pub(super) struct Place {
    /// The root is its own folder.
    pub folder: Node,
    pub node: Option<Node>,
    /// Absolute, and free of links and dots.
    pub path: PathBuf,
}

impl Place {
    pub fn existing(&self) -> io::Result<Node> {
        self.node.clone().map_or_else(|| fail(errno::ENOENT), Ok)
    }

    /// Makes the name stand for `node`, or for nothing.
    pub fn put(&self, node: Option<Node>) -> io::Result<()> {
        let Some(name) = self.path.file_name() else { return fail(errno::EBUSY) };
        let mut folder = self.folder.lock();
        folder.permit(flags::W_OK)?;
        folder.set_child(name, node);
        Ok(())
    }
}

pub(super) fn walk(root: &Node, cwd: &Path, path: &Path, follow: Follow) -> io::Result<Place> {
    walk_telling(root, cwd, path, follow, |_, _| ())
}

/// Calls `looks_up` with each folder and name on the way.
pub(super) fn walk_telling(
    root: &Node,
    cwd: &Path,
    path: &Path,
    follow: Follow,
    mut looks_up: impl FnMut(&Path, &OsStr),
) -> io::Result<Place> {
    match path.as_os_str().len() {
        0 => return fail(errno::ENOENT),
        length if length > LONGEST_PATH => return fail(errno::ENAMETOOLONG),
        _ => {}
    }
    let wants_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
    let mut ahead = Vec::new();
    push_names(&mut ahead, &cwd.join(path));
    let (mut trail, mut reached, mut links) = (vec![root.clone()], PathBuf::from("/"), 0);
    while let Some(name) = ahead.pop() {
        let folder = trail[trail.len() - 1].clone();
        if !folder.lock().stat.is_dir() {
            return fail(errno::ENOTDIR);
        }
        if name == ".." && reached.pop() {
            trail.pop();
        }
        if name == "." || name == ".." {
            continue;
        }
        if name.len() > LONGEST_NAME || reached.as_os_str().len() > LONGEST_PATH {
            return fail(errno::ENAMETOOLONG);
        }
        looks_up(&reached, &name);
        let Some(node) = folder.lock().child(&name)? else {
            return if ahead.is_empty() {
                Ok(Place { folder, node: None, path: reached.join(name) })
            } else {
                fail(errno::ENOENT)
            };
        };
        match &node.lock().content {
            Content::Link(_) if links == MOST_LINKS => return fail(errno::ELOOP),
            Content::Link(target) if !ahead.is_empty() || wants_folder || follow == Follow::Yes => {
                links += 1;
                push_names(&mut ahead, target);
                if target.is_absolute() {
                    trail.truncate(1);
                    reached = PathBuf::from("/");
                }
            }
            _ => {
                trail.push(node.clone());
                reached.push(name);
            }
        }
    }
    let node = trail.pop().unwrap_or_else(|| root.clone());
    if wants_folder && !node.lock().stat.is_dir() {
        return fail(errno::ENOTDIR);
    }
    Ok(Place {
        folder: trail.pop().unwrap_or_else(|| root.clone()),
        node: Some(node),
        path: reached,
    })
}

/// Pushes the names in `path` so that the first is on top. `Path::components` would drop the dots.
fn push_names(stack: &mut Vec<OsString>, path: &Path) {
    let names = path
        .as_os_str()
        .as_encoded_bytes()
        .rsplit(|&byte| byte == b'/')
        .filter(|name| !name.is_empty());
    stack.extend(names.map(|name| name_from_bytes(name.to_vec())));
}
