use std::fmt::Display;
use std::fs;

/// What this process holds at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Census {
    pub threads: usize,
    /// Those that have died and were not waited for count too.
    pub children: usize,
    pub descriptors: usize,
}

impl Census {
    /// `None` where there is no `/proc`.
    pub(crate) fn take() -> Option<Self> {
        let threads = fs::read_dir("/proc/self/task").ok()?.count();
        let children = Self::children_of("self").len();
        let descriptors = fs::read_dir("/proc/self/fd").ok()?.count();
        Some(Self { threads, children, descriptors })
    }

    /// Empty where there is no `/proc`.
    pub(crate) fn children_of(process: impl Display) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        let lists: String =
            threads.flat_map(|it| fs::read_to_string(it.path().join("children"))).collect();
        lists.split_whitespace().flat_map(str::parse).collect()
    }

    /// One that has died and was not waited for is not.
    pub(crate) fn is_running(pid: u32) -> bool {
        let status = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        status.rsplit_once(") ").is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X']))
    }
}
