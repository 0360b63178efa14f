//! The one way that Dossier reaches files.
//!
//! A platform implements [`Storage`] and [`Source`]. Everything else uses [`Folder`] and [`File`],
//! which check each read against the file's size and put the file's name in every [`Error`].
//!
//! Paths are UTF-8, with `/` between their parts. Names ignore letter case, as they do on DOS.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod checksum;
mod error;
mod file;
mod folder;
mod generations;
#[cfg(feature = "std")]
mod host;
mod memory;
mod text;

use alloc::{boxed::Box, string::String, vec::Vec};

pub use checksum::crc32;
pub use error::{Cause, Error, Result};
pub use file::File;
pub use folder::Folder;
pub use generations::numbered;
#[cfg(feature = "std")]
pub use host::Host;
pub use memory::Memory;
pub use text::{Encoding, content_lines, visible};

/// A file system.
pub trait Storage {
    /// Opens a file for reading.
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause>;

    /// Names the files and folders in a folder, in any order.
    fn list(&self, path: &str) -> Result<Vec<String>, Cause>;

    /// How text is saved here when a file does not say.
    fn encoding(&self) -> Encoding {
        Encoding::UTF8
    }

    /// Writes a new file and flushes it to the disk. An existing file is never replaced.
    fn create(&self, _path: &str, _contents: &[u8]) -> Result<(), Cause> {
        Err(Cause::ReadOnly)
    }

    /// Makes a folder and those above it. It is no error if it is there already.
    fn create_folder(&self, _path: &str) -> Result<(), Cause> {
        Err(Cause::ReadOnly)
    }

    /// Adds to the end of an existing file, and flushes it to the disk.
    fn append(&self, _path: &str, _contents: &[u8]) -> Result<(), Cause> {
        Err(Cause::ReadOnly)
    }

    /// Gives a file another name in its folder, in place of any file that has that name.
    fn rename(&self, _from: &str, _to: &str) -> Result<(), Cause> {
        Err(Cause::ReadOnly)
    }

    /// Deletes a file.
    fn remove(&self, _path: &str) -> Result<(), Cause> {
        Err(Cause::ReadOnly)
    }

    /// Waits until no other program holds the lock called `path`, and holds it until dropped.
    fn lock(&self, _path: &str) -> Result<Lock, Cause> {
        Ok(Box::new(()))
    }

    /// A value that changes when the file does, or nothing if there is no such file.
    fn stamp(&self, path: &str) -> Option<u64> {
        self.open(path).ok().map(|source| source.size())
    }

    /// The one spelling of `path` that means the same from any folder.
    fn resolve(&self, path: &str) -> String {
        path.into()
    }
}

/// Held for as long as a program is changing a folder.
pub type Lock = Box<dyn core::any::Any>;

/// The bytes of an open file.
pub trait Source {
    /// The size in bytes when the file was opened.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset`. [`File`] has checked that the range lies within the size.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause>;

    /// The whole file as memory, where the system can show it so without a copy.
    fn map(&self) -> Option<&[u8]> {
        None
    }
}
