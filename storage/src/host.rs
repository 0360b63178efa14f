use std::{
    boxed::Box,
    cell::OnceCell,
    fs,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    rc::Rc,
    string::{String, ToString},
    time::UNIX_EPOCH,
    vec::Vec,
};

use memmap2::Mmap;

use crate::{Cause, Folder, Lock, Source, Storage};

/// The file system of a modern machine.
pub struct Host;

impl Host {
    /// The folder at `path`.
    pub fn folder(path: impl AsRef<Path>) -> Folder {
        Folder::new(Rc::new(Host), &path.as_ref().to_string_lossy())
    }
}

impl Storage for Host {
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause> {
        let path = any_case(path);
        // Opening a pipe would wait for its writer.
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() {
            return Err(Cause::System("is not a plain file".into()));
        }
        let (file, size) = (fs::File::open(path)?, metadata.len());
        Ok(Box::new(HostFile { file, size, map: OnceCell::new() }))
    }

    fn list(&self, path: &str) -> Result<Vec<String>, Cause> {
        let entries = fs::read_dir(any_case(path))?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn create(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        write_through(fs::File::create_new(any_case(path))?, contents)
    }

    fn append(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        write_through(fs::File::options().append(true).open(any_case(path))?, contents)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Cause> {
        let to = any_case(to);
        fs::rename(any_case(from), &to)?;
        // The new name is durable only once its folder is. Some systems cannot open a folder.
        let _ = fs::File::open(to.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn remove(&self, path: &str) -> Result<(), Cause> {
        Ok(fs::remove_file(any_case(path))?)
    }

    fn lock(&self, path: &str) -> Result<Lock, Cause> {
        let file = fs::File::options().create(true).append(true).open(any_case(path))?;
        file.lock()?;
        Ok(Box::new(file))
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        let metadata = fs::metadata(any_case(path)).ok().filter(fs::Metadata::is_file)?;
        let changed =
            metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some((changed.unwrap_or_default().as_nanos() as u64).wrapping_add(metadata.len() << 32))
    }

    fn resolve(&self, path: &str) -> String {
        let path = any_case(path);
        let whole = path.canonicalize().or_else(|_| std::path::absolute(&path));
        whole.unwrap_or(path).to_string_lossy().into()
    }

    fn create_folder(&self, path: &str) -> Result<(), Cause> {
        Ok(fs::create_dir_all(any_case(path))?)
    }
}

fn write_through(mut file: fs::File, contents: &[u8]) -> Result<(), Cause> {
    file.write_all(contents)?;
    Ok(file.sync_all()?)
}

/// Files copied from DOS often arrive in lower case, while their manifests still use upper.
fn any_case(path: &str) -> PathBuf {
    if Path::new(path).exists() {
        return path.into();
    }
    let mut found = PathBuf::from(".");
    for part in Path::new(path) {
        let exact = found.join(part);
        let other = || {
            let entries = fs::read_dir(&found).ok()?.flatten();
            let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
            alike.map(|entry| entry.path()).min()
        };
        found = if exact.exists() { exact } else { other().unwrap_or(exact) };
    }
    found
}

struct HostFile {
    file: fs::File,
    size: u64,
    map: OnceCell<Option<Mmap>>,
}

impl Source for HostFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause> {
        (&self.file).seek(SeekFrom::Start(offset))?;
        Ok((&self.file).read_exact(buffer)?)
    }

    #[allow(unsafe_code)]
    fn map(&self) -> Option<&[u8]> {
        // SAFETY: only model files are mapped. Dossier replaces those whole, and never changes one.
        self.map.get_or_init(|| unsafe { Mmap::map(&self.file) }.ok()).as_deref()
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::NotFound,
            io::ErrorKind::AlreadyExists => Cause::Exists,
            _ => Cause::System(error.to_string()),
        }
    }
}
