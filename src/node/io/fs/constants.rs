//! `fs.constants`.

use rquickjs::{Ctx, Object, Result};

macro_rules! of_the_system {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name as i32)),*] };
}

const SYSTEM: &[(&str, i32)] = of_the_system! {
    F_OK R_OK W_OK X_OK
    O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOFOLLOW O_SYNC O_DSYNC O_NONBLOCK
    S_IFMT S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK
    S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH S_IXOTH
};

const LIBUV: &[(&str, i32)] = &[
    ("COPYFILE_EXCL", 1),
    ("COPYFILE_FICLONE", 2),
    ("COPYFILE_FICLONE_FORCE", 4),
    ("UV_DIRENT_UNKNOWN", 0),
    ("UV_DIRENT_FILE", 1),
    ("UV_DIRENT_DIR", 2),
    ("UV_DIRENT_LINK", 3),
    ("UV_DIRENT_FIFO", 4),
    ("UV_DIRENT_SOCKET", 5),
    ("UV_DIRENT_CHAR", 6),
    ("UV_DIRENT_BLOCK", 7),
];

pub(super) fn all<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let constants = Object::new(ctx.clone())?;
    constants.set_prototype(None)?;
    SYSTEM.iter().chain(LIBUV).try_for_each(|&(name, value)| constants.set(name, value))?;
    Ok(constants)
}
