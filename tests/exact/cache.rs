use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use cubelab::{Error, solve::cache::Cache};
use rayon::prelude::*;

/// Long enough to have several checksummed parts.
const LEN: usize = 1_500_000;

/// Loads a table of counting numbers, checks it, and says whether it had to be built.
fn was_built(folder: &Path, version: u32) -> bool {
    let mut built = false;
    let fill = |table: &mut [u32]| {
        built = true;
        table.par_iter_mut().enumerate().for_each(|(index, entry)| *entry = index as u32);
        Ok(())
    };
    let table = Cache::at(folder).load("counting", version, LEN, fill).unwrap();
    assert!(table.iter().copied().eq(0..LEN as u32));
    built
}

#[test]
fn a_table_is_built_once_for_each_version() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        [1, 1, 2, 1, 2].map(|version| was_built(folder.path(), version)),
        [true, false, true, false, false]
    );
}

#[test]
fn any_damage_is_noticed_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    assert!(was_built(folder.path(), 1));
    let path = folder.path().join("counting-v1.cubelab-table");
    let sound = fs::read(&path).unwrap();
    let flipped = [0, sound.len() / 2, 4 * LEN - 1, 4 * LEN, sound.len() - 6, sound.len() - 1].map(|at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        bytes
    });
    let resized = [0, 7, 4 * LEN, sound.len() - 1, sound.len() + 1].map(|len| {
        let mut bytes = sound.clone();
        bytes.resize(len, 0);
        bytes
    });
    for damaged in flipped.into_iter().chain(resized) {
        fs::write(&path, damaged).unwrap();
        assert!(was_built(folder.path(), 1));
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn a_cache_that_cannot_be_written_still_serves() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let folder = file.path().join("below a file");
    assert!(was_built(&folder, 1) && was_built(&folder, 1));
}

#[test]
fn callers_that_start_together_build_once() {
    let (folder, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    pool.install(|| {
        (0..16)
            .into_par_iter()
            .for_each(|_| _ = builds.fetch_add(was_built(folder.path(), 1).into(), Relaxed))
    });
    assert_eq!(builds.into_inner(), 1);
}

#[test]
fn a_failed_build_leaves_no_table() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    assert_eq!(
        cache.load::<u8>("stopped", 1, 8, |_| Err(Error::Interrupted)).err(),
        Some(Error::Interrupted)
    );
    assert_eq!(cache.list().unwrap(), []);
}

#[test]
fn clearing_spares_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    fs::write(folder.path().join("notes.table"), "mine").unwrap();
    assert!(was_built(folder.path(), 1));
    assert_eq!(cache.list().unwrap().iter().map(|entry| &entry.name).collect::<Vec<_>>(), ["counting-v1"]);
    cache.clear().unwrap();
    let left: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.table"]);
}
