//! The flags of `open(2)` and `access(2)`, and the bits of a file's mode.

pub(crate) use libc::O_ACCMODE;

use super::constants::constants;

constants! {
    /// What a caller may ask for.
    REQUESTS: i32 =
    F_OK R_OK W_OK X_OK
    O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOFOLLOW O_SYNC O_DSYNC O_NONBLOCK
}

constants! {
    /// They have 32 bits here, although macOS gives them 16.
    MODE_BITS: u32 =
    S_IFMT S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK
    S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH S_IXOTH
}
