//! Opens models within the memory that the machine has and the user allows.

use alloc::string::String;

use dossier_engine::{Footprint, Kernel, Limits, Model};
use dossier_storage::Result;

use crate::{Console, catalog::Place, machine::StartThreads, wording::say};

/// Left free for answering questions, and for sampling, while a model is open.
const RESERVE: usize = 64 * 1024;
/// In parameters.
const WORTH_THREADS: u64 = 4_000_000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Loader {
    pub(crate) limits: Limits,
    pub(crate) threads: Option<usize>,
    pub(crate) start_threads: Option<StartThreads>,
    pub(crate) kernel: Option<Kernel>,
}

impl Loader {
    pub(crate) fn kernel(self) -> Kernel {
        self.kernel.unwrap_or(Kernel::best())
    }

    pub(crate) fn open(self, place: &Place, console: &dyn Console) -> Result<Model> {
        self.open_leaving(RESERVE, place, console)
    }

    /// The same for a model that is closed again at once where memory is short, and so may squeeze in.
    pub(crate) fn open_briefly(self, place: &Place, console: &dyn Console) -> Result<Model> {
        self.open(place, console).or_else(|_| self.open_for_a_reply(place, console))
    }

    /// One reply needs little beside the model, and what is not left free need not be streamed.
    pub(crate) fn open_for_a_reply(self, place: &Place, console: &dyn Console) -> Result<Model> {
        self.open_leaving(RESERVE / 4, place, console)
    }

    fn open_leaving(self, reserve: usize, place: &Place, console: &dyn Console) -> Result<Model> {
        let _span = tracing::info_span!("open_model").entered();
        let free = console.resources().free.map(|free| free.saturating_sub(reserve));
        let mut limits = self.limits;
        limits.bytes = free.into_iter().chain(limits.bytes).min();
        let mut model = match place {
            Place::Folder(folder) => {
                Model::open_within(folder, limits.bytes.unwrap_or(usize::MAX))?
            }
            Place::File(folder, name) => Model::open_file(folder.open(name)?, limits)?,
        };
        let start = self.start_threads.filter(|_| model.parameters() >= WORTH_THREADS);
        if let Some(threads) = start.and_then(|start| start(self.threads)) {
            model.set_threads(threads);
        }
        model.set_kernel(self.kernel());
        Ok(model)
    }

    /// The CPU, the kernel, the mode and the memory, in two lines.
    pub(crate) fn describe_machine(self, console: &dyn Console) -> String {
        let found = console.resources();
        let [in_use, peak] = [found.in_use, found.peak].map(|bytes| bytes.div_ceil(1024));
        say("machine", &[&found.cpu, &self.kernel().name(), &found.mode, &in_use, &peak])
    }
}

pub(crate) fn describe_footprint(footprint: Footprint) -> String {
    let Footprint { bytes, resident, streamed, .. } = footprint;
    say("model-memory", &[&bytes.div_ceil(1024), &resident, &streamed])
}
