//! Tables that are built once and then mapped from the user's cache.
//!
//! A file is the table's bytes and then a [`Seal`], so the table starts on a page boundary. Every
//! load checks the seal against the whole file, and anything that fails the check is rebuilt.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    marker::PhantomData,
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;

use crate::{
    Error, Result,
    kernel::memory::HugeSlice,
    support::{atomic, memory, progress},
};

const EXTENSION: &str = "cubelab-table";
const LOCK_EXTENSION: &str = "cubelab-lock";

/// A read-only table. Clones share it.
#[derive(Clone)]
pub struct Table<T> {
    bytes: Arc<Bytes>,
    element: PhantomData<T>,
}

enum Bytes {
    Built(HugeSlice<u8>),
    Mapped(Mmap),
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(match &*self.bytes {
            Bytes::Built(bytes) => bytes,
            Bytes::Mapped(file) => &file[..file.len() - size_of::<Seal>()],
        })
    }
}

/// What follows the table in its file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seal {
    format: [u8; 8],
    version: u32,
    checksum: u32,
}

impl Seal {
    fn of(name: &str, version: u32, table: &[u8]) -> Self {
        let parts: Vec<u32> = table.par_chunks(1 << 22).map(crc32fast::hash).collect();
        let checksum = crc32fast::hash(&[name.as_bytes(), bytemuck::cast_slice(&parts)].concat());
        Self { format: *b"cubelab1", version, checksum }
    }
}

/// The table `name` of `len` elements from the user's [`Cache`], kept for the rest of the process.
///
/// If it is missing, damaged or of another version, `build` fills a zeroed one.
pub fn cached<T: Pod>(
    name: &str,
    version: u32,
    len: usize,
    build: impl FnOnce(&mut [T]) -> Result<()> + Send,
) -> Result<Table<T>> {
    type Slot = Arc<Mutex<Option<Arc<Bytes>>>>;
    static LOADED: LazyLock<Mutex<HashMap<(String, u32), Slot>>> = LazyLock::new(Mutex::default);
    let key = (name.to_owned(), version);
    let slot = LOADED.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    let bytes = match &*slot {
        Some(bytes) => bytes,
        None => slot.insert(Cache::of_user().load(name, version, len, build)?.bytes),
    };
    Ok(Table { bytes: bytes.clone(), element: PhantomData })
}

/// A folder of tables.
#[derive(Debug, Clone)]
pub struct Cache {
    folder: Option<PathBuf>,
}

/// A table on disk.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Entry {
    /// Its name and version, such as `two-phase-small-htm-v1`.
    pub name: String,
    /// The size of its file.
    pub bytes: u64,
}

impl Cache {
    /// Keeps nothing, and so builds a table on every call.
    pub const NOWHERE: Self = Self { folder: None };

    /// The folder that `CUBELAB_CACHE` names, or else `cubelab` in the system's cache for this user.
    pub fn of_user() -> Self {
        let named = std::env::var_os("CUBELAB_CACHE").filter(|folder| !folder.is_empty());
        Self { folder: named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("cubelab"))) }
    }

    /// The cache in `folder`, which need not exist yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// Its folder. A user without a home has none, and builds tables on every run.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Like [`cached`], but from this folder and afresh on every call.
    pub fn load<T: Pod>(
        &self,
        name: &str,
        version: u32,
        len: usize,
        build: impl FnOnce(&mut [T]) -> Result<()> + Send,
    ) -> Result<Table<T>> {
        let path = self.folder().map(|folder| folder.join(format!("{name}-v{version}.{EXTENSION}")));
        let wanted = Wanted { name, version, size: len * size_of::<T>(), path };
        let bytes = apart(|| wanted.map_or_build(|bytes| build(bytemuck::cast_slice_mut(bytes))))??;
        Ok(Table { bytes: Arc::new(bytes), element: PhantomData })
    }

    /// The tables on disk, by name.
    pub fn list(&self) -> Result<Vec<Entry>> {
        let entry = |path: &PathBuf| {
            let name = path.file_stem()?.to_string_lossy().into_owned();
            Some(Entry { name, bytes: path.metadata().ok()?.len() })
        };
        Ok(self.files()?.iter().filter(|path| has_extension(path, EXTENSION)).filter_map(entry).collect())
    }

    /// Removes every table, and whatever an interrupted build left. Other files stay.
    pub fn clear(&self) -> Result<()> {
        for path in self.files()? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if has_extension(&path, EXTENSION)
                || has_extension(&path, LOCK_EXTENSION)
                || name.starts_with(atomic::TEMPORARY_PREFIX)
            {
                fs::remove_file(&path)
                    .map_err(|cause| Error::failed(format!("cannot remove {}: {cause}", path.display())))?;
            }
        }
        Ok(())
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let Some(folder) = self.folder().filter(|folder| folder.exists()) else { return Ok(Vec::new()) };
        let entries = fs::read_dir(folder).map_err(|cause| Error::reading(folder, cause))?;
        let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        files.sort();
        Ok(files)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// Runs `work` on threads of its own. A rayon worker that held a table's lock while it waited in
/// its own pool could pick up a job that wants the same table, and wait for itself.
fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let pool = pool.map_err(Error::failed)?;
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

struct Wanted<'a> {
    name: &'a str,
    version: u32,
    size: usize,
    path: Option<PathBuf>,
}

impl Wanted<'_> {
    fn map_or_build(&self, build: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Bytes> {
        if let Some(file) = self.map() {
            return Ok(Bytes::Mapped(file));
        }
        let _lock = self.lock();
        // Another process may have built it while this one waited.
        if let Some(file) = self.map() {
            return Ok(Bytes::Mapped(file));
        }
        if self.path.as_deref().is_some_and(Path::exists) {
            progress::note(format_args!("the cached table {} is damaged; rebuilding it", self.name));
        }
        memory::ensure_fits(self.size as u64, &format!("bytes of the table {}", self.name), 1)?;
        let mut table = HugeSlice::zeroed(self.size)?;
        build(&mut table)?;
        if let Err(error) = self.store(&table) {
            progress::note(format_args!("{error}; set CUBELAB_CACHE to a writable folder to keep tables"));
        }
        Ok(Bytes::Built(table))
    }

    fn map(&self) -> Option<Mmap> {
        let file = File::open(self.path.as_ref()?).ok()?;
        // SAFETY: tables are replaced by rename and never written in place.
        let file = unsafe { Mmap::map(&file) }.ok()?;
        // Only a hint: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = file.advise(memmap2::Advice::HugePage);
        let (table, seal) = file.split_at_checked(self.size)?;
        (seal == bytemuck::bytes_of(&Seal::of(self.name, self.version, table))).then_some(file)
    }

    /// Makes other builders of this table wait. Without a lock they only repeat the work.
    fn lock(&self) -> Option<File> {
        let path = self.path.as_ref()?;
        fs::create_dir_all(path.parent()?).ok()?;
        let lock = File::create(path.with_extension(LOCK_EXTENSION)).ok()?;
        lock.lock().ok().map(|()| lock)
    }

    fn store(&self, table: &[u8]) -> Result<()> {
        let path = self.path.as_ref().ok_or_else(|| Error::failed("this user has no cache folder"))?;
        let seal = Seal::of(self.name, self.version, table);
        atomic::write(path, |file| {
            file.write_all(table)?;
            file.write_all(bytemuck::bytes_of(&seal))
        })
    }
}
