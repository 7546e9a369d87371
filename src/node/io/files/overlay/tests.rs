//! The disk is the oracle: the overlay must answer every sequence of calls as a real folder does.

use std::fs;

use super::super::{Copying, Open};
use super::inode::CAPACITY;
use super::*;

const NAMES: [&str; 12] =
    ["a", "b", "d", "e", "l", "d/a", "d/e", "e/a", "l/a", "d/e/b", "d/../a", "a/b"];
const FLAGS: [i32; 5] = [
    flags::O_RDWR,
    flags::O_WRONLY | flags::O_CREAT | flags::O_TRUNC,
    flags::O_WRONLY | flags::O_CREAT | flags::O_APPEND,
    flags::O_RDWR | flags::O_CREAT | flags::O_EXCL,
    flags::O_RDONLY,
];

fn sample_folder() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    fs::create_dir(path.join("d")).unwrap();
    fs::write(path.join("a"), "first").unwrap();
    fs::write(path.join("d/a"), "second").unwrap();
    crate::platform::files::symlink("d", path.join("l")).unwrap();
    (folder, path)
}

fn copy_file(files: &dyn FileSystem, from: &Path, to: &Path) -> io::Result<()> {
    let source = Copying::open_source(files, from)?;
    let mut copying = Copying::begin(files, source, to, flags::O_WRONLY | flags::O_CREAT)?;
    while !copying.copy(4096, &|| false)? {}
    Ok(())
}

/// Makes one random call below `base`, and describes it with its result.
fn random_call(files: &dyn FileSystem, base: &Path, random: &mut fastrand::Rng) -> String {
    let [name, other] = [(); 2].map(|()| NAMES[random.usize(..NAMES.len())]);
    let (path, other_path) = (base.join(name), base.join(other));
    let (call, flags) = (random.u8(..13), FLAGS[random.usize(..FLAGS.len())]);
    let position = random.bool().then(|| random.u64(..9));
    let done = |result: io::Result<()>| result.map(|()| String::new());
    let result = match call {
        0 => done(files.mkdir(&path, 0o777)),
        1 => done(files.rmdir(&path)),
        2 => done(files.unlink(&path)),
        3 => done(files.rename(&path, &other_path)),
        4 => done(files.link(&path, &other_path)),
        5 => done(files.symlink(Path::new(other).file_name().unwrap().as_ref(), &path)),
        6 => done(copy_file(files, &path, &other_path)),
        7 => done(files.open(&path, flags, 0o666).and_then(|file| file.truncate(3))),
        8 => done(
            files
                .open(&path, flags, 0o666)
                .and_then(|file| Open::new(file).write_all(b"new", position, &|| false)),
        ),
        9 => files.read_file(&path).map(|bytes| format!("{bytes:?}")),
        10 => files.read_dir(&path).map(|names| format!("{names:?}")),
        11 => files.realpath(&path).map(|real| format!("{:?}", real.strip_prefix(base))),
        _ => files
            .lstat(&path)
            .map(|stat| format!("{:?}", (stat.kind(), stat.is_file().then_some(stat.size)))),
    };
    format!("call {call} on {name}, {other}: {:?}", result.map_err(|error| error.raw_os_error()))
}

fn snapshot(path: &Path) -> String {
    match Disk.read_dir(path) {
        Ok(names) if !path.is_symlink() => names
            .iter()
            .map(|(name, _)| format!("{name:?}({})", snapshot(&path.join(name))))
            .collect(),
        _ => format!("{:?} {:?}", fs::read(path).ok(), Disk.lstat(path).unwrap().changed),
    }
}

#[test]
fn answers_as_the_disk_does_and_leaves_it_alone() {
    for seed in 0..150 {
        let ((_real, real), (_lower, lower)) = (sample_folder(), sample_folder());
        let (overlay, before) = (Overlay::over_disk().unwrap(), snapshot(&lower));
        let [mut left, mut right] = [seed; 2].map(fastrand::Rng::with_seed);
        for _ in 0..80 {
            assert_eq!(
                random_call(&overlay, &lower, &mut left),
                random_call(&Disk, &real, &mut right),
                "seed {seed}"
            );
        }
        assert_eq!(snapshot(&lower), before, "seed {seed}");
    }
}

#[test]
fn lists_what_was_written() {
    let ((_folder, path), overlay) = (sample_folder(), Overlay::over_disk().unwrap());
    overlay.add_file(&path.join("new/note"), b"hi").unwrap();
    overlay.rename(&path.join("a"), &path.join("b")).unwrap();
    overlay.add_file(&path.join("brief"), b"gone again").unwrap();
    overlay.unlink(&path.join("brief")).unwrap();
    overlay.read_file(&path.join("d/a")).unwrap();
    let expected = [
        (path.join("a"), Written::Removed),
        (path.join("b"), Written::From(path.join("a"))),
        (path.join("new"), Written::Directory),
        (path.join("new/note"), Written::File(b"hi".to_vec())),
    ];
    assert_eq!(overlay.written(), expected);
}

#[test]
fn the_empty_overlay_sees_no_real_file() {
    let ((_folder, path), overlay) = (sample_folder(), Overlay::empty());
    assert_eq!(overlay.read_file(&path.join("a")).unwrap_err().kind(), io::ErrorKind::NotFound);
    assert_eq!(overlay.read_dir("/tmp/../..".as_ref()).unwrap().len(), 2);
}

#[test]
fn refuses_to_grow_past_its_capacity() {
    let overlay = Overlay::empty();
    let file = overlay.open("big".as_ref(), flags::O_RDWR | flags::O_CREAT, 0o666).unwrap();
    assert_eq!(file.truncate(CAPACITY).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(file.write(b"x", Some(u64::MAX)).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(file.write(b"x", None).unwrap(), 1);
}
