//! Refuses work that cannot fit before it starts.

use bytesize::ByteSize;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// Requests below this size skip the question to the operating system.
const ALWAYS_FITS: u64 = 64 << 20;

/// The bytes that this process may still take: the least of free memory and any cap on it.
pub fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let group = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let addresses = address_space_limit()
        .map(|limit| limit.saturating_sub(this_process(&mut system).map_or(0, Process::virtual_memory)));
    [group, addresses].into_iter().flatten().fold(system.available_memory(), u64::min)
}

/// This process, with its use of memory as of now.
pub fn this_process(system: &mut System) -> Option<&Process> {
    let (process, memory) =
        (sysinfo::get_current_pid().ok()?, ProcessRefreshKind::nothing().without_tasks().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, memory);
    system.process(process)
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: getrlimit only writes to the struct that it is given.
    (unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0).then_some(limit.rlim_cur)
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// Checks that `count` of `unit` (such as "samples"), at `bytes_each`, fit in memory, and says
/// how many would if not.
pub fn ensure_fits(count: u64, unit: &str, bytes_each: u64) -> Result<()> {
    let needed = count.saturating_mul(bytes_each);
    if needed <= ALWAYS_FITS {
        return Ok(());
    }
    let available = available();
    if needed <= available {
        return Ok(());
    }
    Err(Error::input(format!(
        "{count} {unit} need about {} of memory, but {} is available; about {} would fit",
        ByteSize(needed),
        ByteSize(available),
        available / bytes_each,
    )))
}
