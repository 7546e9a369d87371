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
        let threads: Vec<_> = fs::read_dir("/proc/self/task").ok()?.flatten().collect();
        let lists = threads.iter().flat_map(|it| fs::read_to_string(it.path().join("children")));
        let children = lists.map(|pids| pids.split_whitespace().count()).sum();
        let descriptors = fs::read_dir("/proc/self/fd").ok()?.count();
        Some(Self { threads: threads.len(), children, descriptors })
    }
}
