//! What a time was measured with, and how much memory the work took.

use std::{
    path::PathBuf,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, System};

use super::cache::hash_file;
use crate::{Error, Result, kernel::Isa, results::Machine, support::memory};

/// All that a measured time depends on, besides the work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Platform {
    /// The hash of the program's file.
    pub binary: String,
    pub machine: Machine,
}

impl Platform {
    pub fn current() -> Result<Self> {
        static BINARY: LazyLock<Result<String>> = LazyLock::new(|| {
            own_file()
                .and_then(|path| hash_file(&path))
                .map_err(|cause| Error::failed(format!("cannot read cubelab's own file: {cause}")))
        });
        static PROCESSOR: LazyLock<Option<String>> = LazyLock::new(|| {
            let mut system = System::new().ok()?;
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            Some(system.cpus().first()?.brand().trim().into())
        });
        let machine = Machine {
            processor: PROCESSOR.clone().unwrap_or_else(|| "unknown".into()),
            instructions: Isa::current().name().into(),
            threads: rayon::current_num_threads(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        };
        Ok(Self { binary: BINARY.clone()?, machine })
    }

    /// How this differs from the platform that something was timed on.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        let (now, then) = (&self.machine, &earlier.machine);
        if now.threads != then.threads {
            Some(format!("it was timed with --threads {}, not {}", then.threads, now.threads))
        } else if now != then {
            Some(format!("it was timed on {} with {}", then.processor, then.instructions))
        } else {
            (self.binary != earlier.binary).then(|| "it was timed with another build of cubelab".into())
        }
    }
}

/// The file that holds this code. Under Python that is the module, not the interpreter.
fn own_file() -> std::io::Result<PathBuf> {
    #[cfg(all(unix, feature = "python"))]
    // SAFETY: zeros are a valid Dl_info, which dladdr only writes to; on success the name is a C
    // string that lives as long as this code stays loaded.
    unsafe {
        use std::{ffi, os::unix::ffi::OsStrExt};
        let mut info: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(own_file as *const _, &mut info) != 0 {
            let path = PathBuf::from(ffi::OsStr::from_bytes(ffi::CStr::from_ptr(info.dli_fname).to_bytes()));
            if path.is_absolute() {
                return Ok(path);
            }
        }
    }
    std::env::current_exe()
}

/// Samples the process's resident memory until it is dropped.
///
/// Resetting the kernel's own high-water mark would be exact, but would hide the run's true peak
/// from `time` and from cluster accounting.
pub struct MemoryWatch(Arc<Samples>);

#[derive(Default)]
struct Samples {
    latest: AtomicU64,
    peak: AtomicU64,
}

impl MemoryWatch {
    const PERIOD: Duration = Duration::from_millis(25);

    pub fn start() -> Self {
        let samples = Arc::new(Samples::default());
        let watched = Arc::downgrade(&samples);
        let watch = move || -> Option<()> {
            let mut system = System::new().ok()?;
            loop {
                let bytes = memory::this_process(&mut system)?.memory();
                watched.upgrade().map(|samples| {
                    samples.latest.store(bytes, Relaxed);
                    samples.peak.fetch_max(bytes, Relaxed)
                })?;
                std::thread::sleep(Self::PERIOD);
            }
        };
        // Without the thread, peaks are reported as unknown.
        let _ = std::thread::Builder::new().spawn(watch);
        Self(samples)
    }

    /// The peak since the last call.
    pub fn take_peak(&self) -> Option<u64> {
        Some(self.0.peak.swap(0, Relaxed).max(self.0.latest.load(Relaxed))).filter(|&bytes| bytes > 0)
    }
}
