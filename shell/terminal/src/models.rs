//! What only a modern machine can do for models: fetch them, convert them, and lend them threads.

use std::{fs, path::Path, sync::OnceLock, thread::available_parallelism};

use dossier_core::{Bits, Importer, Threads};
use dossier_storage::{Folder, Result};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More than this only queue for memory.
const USUAL_THREADS: usize = 4;

pub(crate) struct Hub;

impl Importer for Hub {
    fn download(&self, repository: &str, folder: &Folder) -> Result<()> {
        dossier_models::download(repository, Path::new(folder.path()))
    }

    fn convert(
        &self,
        folder: &Folder,
        name: &str,
        bits: Bits,
        sparse_after: Option<usize>,
    ) -> Result<Vec<u8>> {
        dossier_models::convert(folder, name, bits, sparse_after)
    }

    fn discard(&self, folder: &Folder) {
        // The model is installed by now, and what is left here does no harm.
        let _ = fs::remove_dir_all(folder.path());
    }
}

struct Pool(ThreadPool);

impl Threads for Pool {
    fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    fn join(&self, one: &mut (dyn FnMut() + Send), other: &mut (dyn FnMut() + Send)) {
        self.0.join(one, other);
    }
}

/// The one pool, which is started when a model first needs it.
pub(crate) fn threads(wanted: Option<usize>) -> Option<&'static dyn Threads> {
    static POOL: OnceLock<Option<Pool>> = OnceLock::new();
    let start = || {
        let count = wanted.or_else(|| Some(available_parallelism().ok()?.get().min(USUAL_THREADS)));
        // As one of the pool, the main thread hands work over without going to sleep.
        let builder = ThreadPoolBuilder::new().use_current_thread();
        builder.num_threads(count.filter(|&count| count > 1)?).build().ok().map(Pool)
    };
    POOL.get_or_init(start).as_ref().map(|pool| pool as _)
}
