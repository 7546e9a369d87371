//! Replaces a file's content once the new content is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, process};

/// The next content of a file, in a file of its own. Dropping it leaves everything as it was.
#[derive(Debug)]
pub(crate) struct Replacement {
    pub file: Arc<File>,
    pub path: PathBuf,
    place: PathBuf,
    is_committed: AtomicBool,
}

impl Replacement {
    /// Creates `PLACE.PID.partial`, with the permissions of what is at `place`.
    pub fn new(place: &Path) -> io::Result<Self> {
        let create = |path: PathBuf| {
            let path = path.with_added_extension(format!("{}.partial", process::id()));
            let file = Arc::new(File::create_new(&path)?);
            io::Result::Ok(Self { file, path, place: place.to_owned(), is_committed: false.into() })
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

    /// Fails if [`commit`](Self::commit) would, because `place` is a mount or its folder is not writable.
    pub fn rehearse(place: &Path) -> io::Result<()> {
        let replacement = Self::new(place)?;
        fs::remove_file(&replacement.path)?;
        // Like a rename, a link cannot cross a mount. Its other failures mean nothing: some file systems have no links.
        let is_mount = fs::hard_link(place, &replacement.path)
            .is_err_and(|cause| cause.kind() == ErrorKind::CrossesDevices);
        if is_mount || replacement.path.parent() != place.parent() {
            let why = "each save replaces the file, so it cannot be a mount, and its folder must be writable";
            return Err(io::Error::other(why));
        }
        Ok(())
    }

    /// Puts the content in its place, in one step.
    pub fn commit(&self) -> io::Result<()> {
        fs::rename(&self.path, &self.place).inspect(|()| self.is_committed.store(true, Relaxed))
    }

    /// Overwrites a file that cannot be replaced. A kill may then damage it, so this is only for what a run can make
    /// again. It must be JSON or HTML, where spaces at the end mean nothing.
    pub fn commit_or_overwrite(&self) -> io::Result<()> {
        self.commit().or_else(|cause| match cause.kind() {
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
        // After the rename its name is free, and another renderer in this process may have taken it.
        if !*self.is_committed.get_mut() {
            let _ = fs::remove_file(&self.path);
        }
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

    /// No one can add a file to that folder, not even root.
    #[test]
    #[cfg(target_os = "linux")]
    fn a_rehearsal_finds_a_folder_that_is_not_writable() {
        let refusal = Replacement::rehearse(Path::new("/proc/self/comm")).unwrap_err();
        assert!(refusal.to_string().contains("its folder must be writable"));
    }

    #[test]
    fn a_rehearsal_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let place = tempfile::NamedTempFile::new_in(&folder).unwrap();
        Replacement::rehearse(place.path()).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn one_that_was_committed_leaves_the_next_alone() {
        let place = tempfile::NamedTempFile::new().unwrap();
        let first = Replacement::new(place.path()).unwrap();
        first.commit().unwrap();
        let second = Replacement::new(place.path()).unwrap();
        drop(first);
        second.commit().unwrap();
    }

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
