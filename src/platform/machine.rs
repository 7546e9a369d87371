//! Facts about the machine. Most come from Linux's `/proc` and `/sys`, and are refused on other systems.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::ptr;
use std::str::FromStr;

/// What `uname` prints.
pub(crate) struct Names {
    pub system: String,
    pub host: String,
    pub release: String,
    pub version: String,
}

pub(crate) struct Account {
    pub name: String,
    pub group: u32,
    pub home: String,
    pub shell: String,
}

pub(crate) struct Processor {
    pub model: Option<String>,
    pub megahertz: Option<f64>,
    /// Milliseconds spent on programs, on programs of low priority, in the kernel, idle, and on interrupts.
    pub times: [f64; 5],
}

pub(crate) fn names() -> io::Result<Names> {
    let mut names = MaybeUninit::<libc::utsname>::zeroed();
    // SAFETY: on success, the call has filled each field with a string that ends in NUL.
    unsafe {
        if libc::uname(names.as_mut_ptr()) != 0 {
            return Err(io::Error::last_os_error());
        }
        let libc::utsname { sysname, nodename, release, version, .. } = names.assume_init_ref();
        let [system, host, release, version] =
            [sysname, nodename, release, version].map(|name| text_at(name.as_ptr()));
        Ok(Names { system, host, release, version })
    }
}

/// `None` if no account has this user id.
pub(crate) fn account(user: u32) -> Option<Account> {
    let (mut entry, mut strings, mut found) =
        (MaybeUninit::uninit(), vec![0; 64 << 10], ptr::null_mut());
    // SAFETY: `found` stays null, or points to `entry`, whose strings the call has put in `strings`.
    unsafe {
        libc::getpwuid_r(user, entry.as_mut_ptr(), strings.as_mut_ptr(), strings.len(), &mut found);
        let entry = found.as_ref()?;
        let [name, home, shell] =
            [entry.pw_name, entry.pw_dir, entry.pw_shell].map(|text| text_at(text));
        Some(Account { name, group: entry.pw_gid, home, shell })
    }
}

/// # Safety
/// `text` is null, or a string that ends in NUL.
unsafe fn text_at(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: it is not null, so by the caller's promise it ends in NUL.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

pub(crate) fn processors() -> io::Result<Vec<Processor>> {
    Ok(parse_processors(&read("/proc/cpuinfo")?, &read("/proc/stat")?))
}

/// How many processors this process may run on.
pub(crate) fn usable_processors() -> io::Result<usize> {
    if !cfg!(target_os = "linux") {
        return std::thread::available_parallelism().map(usize::from);
    }
    let status = read("/proc/self/status")?;
    let mask = values(&status, "Cpus_allowed").flat_map(str::chars);
    Ok(mask.filter_map(|digit| digit.to_digit(16)).map(|bits| bits.count_ones() as usize).sum())
}

pub(crate) fn total_bytes() -> io::Result<u64> {
    bytes_in("/proc/meminfo", "MemTotal")
}

pub(crate) fn available_bytes() -> io::Result<u64> {
    bytes_in("/proc/meminfo", "MemAvailable")
}

/// The memory that this process has in use.
pub(crate) fn resident_bytes() -> Option<u64> {
    bytes_in("/proc/self/status", "VmRSS").ok()
}

/// Over the last 1, 5 and 15 minutes.
pub(crate) fn load_averages() -> io::Result<Vec<f64>> {
    Ok(numbers(&read("/proc/loadavg")?).take(3).collect())
}

pub(crate) fn uptime_seconds() -> io::Result<f64> {
    numbers(&read("/proc/uptime")?).next().ok_or_else(|| ErrorKind::InvalidData.into())
}

/// A network interface's MAC address. It is empty if there is none.
pub(crate) fn hardware_address(interface: &str) -> io::Result<String> {
    let device = interface.split_once(':').map_or(interface, |(device, _alias)| device);
    Ok(read(&format!("/sys/class/net/{device}/address"))?.trim().to_owned())
}

fn read(path: &str) -> io::Result<String> {
    if !cfg!(target_os = "linux") {
        return Err(io::Error::new(
            ErrorKind::Unsupported,
            "renderloop can tell this only on Linux",
        ));
    }
    std::fs::read_to_string(path)
        .map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))
}

fn numbers<T: FromStr>(text: &str) -> impl Iterator<Item = T> {
    text.split_whitespace().map_while(|word| word.parse().ok())
}

/// The rest of each line that begins with `name:`.
fn values<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.filter(move |(key, _)| key.trim_end() == name).map(|(_, value)| value.trim())
}

fn bytes_in(path: &str, name: &str) -> io::Result<u64> {
    let kibibytes: Option<u64> = values(&read(path)?, name).flat_map(numbers).next();
    kibibytes
        .map(|count| count << 10)
        .ok_or_else(|| io::Error::other(format!("{path} has no {name}")))
}

fn parse_processors(descriptions: &str, statistics: &str) -> Vec<Processor> {
    const MILLISECONDS_PER_TICK: f64 = 10.0;
    let (mut models, mut speeds) =
        (values(descriptions, "model name"), values(descriptions, "cpu MHz"));
    let describe = |line: &str| {
        // The line with no number after `cpu` has the sums.
        let (_, ticks) =
            line.strip_prefix("cpu")?.split_once(' ').filter(|(number, _)| !number.is_empty())?;
        let ticks: Vec<f64> = numbers(ticks).collect();
        let [user, nice, system, idle, _, interrupts] = *ticks.first_chunk()?;
        Some(Processor {
            model: models.next().map(str::to_owned),
            megahertz: speeds.next().and_then(|speed| speed.parse().ok()),
            times: [user, nice, system, idle, interrupts]
                .map(|ticks| ticks * MILLISECONDS_PER_TICK),
        })
    };
    statistics.lines().filter_map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::parse_processors;

    #[test]
    fn each_processor_has_its_own_times_and_what_is_known_of_its_model() {
        let statistics = "cpu  9 9 9 9 9 9 9\ncpu0 1 2 3 4 5 6 7\ncpu1 0 0 0 8 0 0 0\nctxt 5\n";
        let found =
            parse_processors("model\t: 1\nmodel name\t: A: B\ncpu MHz\t\t: 2.5\n", statistics);
        let [first, second] = &found[..] else { panic!("{} processors", found.len()) };
        assert_eq!((first.model.as_deref(), first.megahertz), (Some("A: B"), Some(2.5)));
        assert_eq!(first.times, [10.0, 20.0, 30.0, 40.0, 60.0]);
        assert_eq!((&second.model, second.times[3]), (&None, 80.0));
    }
}
