//! Replaces a file's content, all or nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, process};

/// The next content of a file, in a file of its own. Dropping it leaves everything as it was.
#[derive(Debug)]
pub(crate) struct Replacement {
    pub file: Arc<File>,
    pub path: PathBuf,
    place: PathBuf,
}

impl Replacement {
    /// Creates `PLACE.PID.partial`, with the permissions of what is at `place`.
    pub fn new(place: &Path) -> io::Result<Self> {
        let create = |path: PathBuf| {
            let path = path.with_added_extension(format!("{}.partial", process::id()));
            let file = Arc::new(File::create_new(&path)?);
            io::Result::Ok(Self { file, path, place: place.to_owned() })
        };
        let unique = format!("renderloop-{:x}", fastrand::u64(..));
        let replacement = create(place.to_owned()).or_else(|cause| {
            let path = match cause.kind() {
                // A killed run had this process's id, or the name has no room for more.
                ErrorKind::AlreadyExists | ErrorKind::InvalidFilename => {
                    place.with_file_name(unique)
                }
                // A file may be writable though its folder is not.
                _ => env::temp_dir().join(unique),
            };
            create(path).map_err(|_| cause)
        })?;
        if let Ok(earlier) = fs::metadata(place) {
            // Some file systems have no permissions.
            let _ = replacement.file.set_permissions(earlier.permissions());
        }
        Ok(replacement)
    }

    /// Puts the content in its place. It must be JSON or HTML, where spaces at the end mean nothing.
    pub fn commit(&self) -> io::Result<()> {
        fs::rename(&self.path, &self.place).or_else(|cause| match cause.kind() {
            // The place is a mount, or its folder is not ours.
            ErrorKind::ResourceBusy | ErrorKind::CrossesDevices | ErrorKind::PermissionDenied => {
                overwrite(&self.place, &self.file)
            }
            _ => Err(cause),
        })
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // It has gone if it was renamed.
        let _ = fs::remove_file(&self.path);
    }
}

/// First pads the old content to the length of the new, so that a full disk is met before a byte of it has changed.
fn overwrite(place: &Path, mut content: &File) -> io::Result<()> {
    let mut file = File::options().write(true).open(place)?;
    let (old, new) = (file.seek(io::SeekFrom::End(0))?, content.metadata()?.len());
    let spaces = |count| io::repeat(b' ').take(count);
    if let Err(cause) = io::copy(&mut spaces(new.saturating_sub(old)), &mut file) {
        return file.set_len(old).and(Err(cause));
    }
    content.rewind()?;
    file.rewind()?;
    io::copy(&mut content.chain(spaces(old.saturating_sub(new))), &mut file)?;
    file.set_len(new)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_that_cannot_be_renamed_over_takes_longer_and_shorter_content() {
        let place = tempfile::NamedTempFile::new().unwrap();
        for content in ["[1]", "[1, 2, 3]", "[]"] {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(content.as_bytes()).unwrap();
            overwrite(place.path(), &file).unwrap();
            assert_eq!(fs::read_to_string(&place).unwrap(), content);
        }
    }
}
