//! What kinds of file system are mounted.

use std::sync::LazyLock;

/// How the types begin whose every call may wait for another machine or another program.
const REMOTE_TYPES: [&str; 12] = [
    "9p", "afs", "autofs", "ceph", "cifs", "fuse", "gfs", "gpfs", "lustre", "nfs", "smb",
    "virtiofs",
];
/// Every desktop has such mounts below these, for its own use.
const SYSTEM_FOLDERS: [&str; 3] = ["/proc/", "/run/", "/sys/"];

/// Whether this machine's files were all on its own disks when first asked. False if that is not known.
pub(crate) fn are_all_files_local() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        std::fs::read_to_string("/proc/self/mounts")
            .is_ok_and(|table| !table.lines().any(is_remote))
    });
    *ANSWER
}

fn is_remote(mount: &str) -> bool {
    let mut fields = mount.split(' ').skip(1);
    let (Some(folder), Some(kind)) = (fields.next(), fields.next()) else { return false };
    REMOTE_TYPES.iter().any(|remote| kind.starts_with(remote))
        && !SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system))
}

#[cfg(test)]
mod tests {
    use super::is_remote;

    #[test]
    fn network_and_fuse_mounts_are_remote_unless_they_are_the_systems_own() {
        assert!(is_remote("files:/home /home nfs4 rw 0 0"));
        assert!(is_remote("ada@far: /mnt/far\\040away fuse.sshfs rw 0 0"));
        assert!(!is_remote("/dev/sda1 / ext4 rw 0 0"));
        assert!(!is_remote("portal /run/user/1000/doc fuse.portal rw 0 0"));
    }
}
