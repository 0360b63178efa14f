//! A model file's frame: a head that can be read with TYPE, and then its sections.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `DOSSDMF` and a line feed |
//! | 12 | the version, the text's length and its CRC-32, as little-endian `u32` |
//! | | the text: `key=value` lines. A section's value is its offset, length and CRC-32, and for a matrix its bits and shift. |
//! | | zeros up to a multiple of 64, from where the offsets count |
//!
//! Sections start on multiples of 64, in the order that a token needs them, so that they can be
//! mapped, or streamed without a seek.

use alloc::{format, rc::Rc, string::String, vec::Vec};
use core::{ops::Range, str::FromStr};

use dossier_storage::{Cause, Error, File, Result, crc32};

pub(crate) const TAG: &[u8; 8] = b"DOSSDMF\n";
pub(crate) const VERSION: u32 = 1;
pub(crate) const HEADER: usize = 20;
pub(crate) const ALIGNMENT: usize = 64;
pub(crate) const SECTION: &str = "section.";
const LONGEST_TEXT: usize = 1 << 18;

pub(crate) struct Container {
    pub(crate) file: Rc<File>,
    text: String,
    start: usize,
}

/// A part of the file, which is in memory once it is held.
pub(crate) struct Section {
    pub(crate) file: Rc<File>,
    range: Range<usize>,
    checksum: u32,
    place: Place,
}

enum Place {
    Disk,
    Mapped,
    Copied(Vec<u8>),
}

impl Container {
    pub(crate) fn open(file: File) -> Result<Self> {
        if file.size() < HEADER as u64 || file.read(0, TAG.len())? != TAG {
            return Err(file.invalid("is not a Dossier model file"));
        }
        let header = file.read(0, HEADER)?;
        let [version, length, checksum] = [2, 3, 4].map(|at| integer(&header, at));
        if version > VERSION {
            return Err(Error::new(file.path(), Cause::Newer(version)));
        }
        let text = file.read(HEADER as u64, LONGEST_TEXT.min(length as usize))?;
        let is_sound = version == VERSION && crc32(0, &text) == checksum;
        let text =
            String::from_utf8(text).ok().filter(|_| is_sound).ok_or_else(|| damaged(&file))?;
        let start = (HEADER + text.len()).next_multiple_of(ALIGNMENT);
        Ok(Self { file: Rc::new(file), text, start })
    }

    pub(crate) fn find(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
    }

    pub(crate) fn value<T: FromStr>(&self, key: &str) -> Result<T> {
        self.find(key).and_then(|value| value.parse().ok()).ok_or_else(|| self.bad(key))
    }

    pub(crate) fn bad(&self, key: &str) -> Error {
        self.file.invalid(format!("its {key} is missing or out of range"))
    }

    /// A section, and the two numbers that follow its checksum.
    pub(crate) fn section(&self, name: &str) -> Result<(Section, [usize; 2])> {
        let value = self.find(&[SECTION, name].concat()).ok_or_else(|| self.bad(name))?;
        let mut numbers =
            value.split(' ').map(|number| number.parse::<u32>().unwrap_or(0) as usize);
        let [offset, length, checksum, bits, shift] = [(); 5].map(|()| numbers.next().unwrap_or(0));
        self.file.require(self.start as u64 + offset as u64, length as u64)?;
        let (start, file) = (self.start + offset, self.file.clone());
        let (range, checksum) = (start..start + length, checksum as u32);
        Ok((Section { file, range, checksum, place: Place::Disk }, [bits, shift]))
    }

    /// The `count` integers of a section.
    pub(crate) fn integers(&self, name: &str, count: usize) -> Result<Vec<i32>> {
        let (section, _) = self.section(name)?;
        if section.len() != 4 * count {
            return Err(self.bad(name));
        }
        Ok(section.copy()?.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes)).collect())
    }

    pub(crate) fn verify(&self) -> Result<()> {
        let mut buffer = self.file.buffer(16 * 1024, 0)?;
        for (name, _) in self.text.lines().filter_map(|l| l.strip_prefix(SECTION)?.split_once('='))
        {
            let ((section, _), mut checksum, step) = (self.section(name)?, 0, buffer.len());
            for start in (0..section.len()).step_by(step) {
                let part = section.view(start..section.len().min(start + step), &mut buffer)?;
                checksum = crc32(checksum, part);
            }
            if checksum != section.checksum {
                return Err(damaged(&self.file));
            }
        }
        Ok(())
    }
}

impl Section {
    #[cfg(feature = "write")]
    pub(crate) fn of(bytes: Vec<u8>) -> Self {
        let nothing = alloc::boxed::Box::new(alloc::borrow::Cow::from(Vec::new()));
        let file = Rc::new(File::new("matrix".into(), nothing));
        Self { file, range: 0..bytes.len(), checksum: 0, place: Place::Copied(bytes) }
    }

    pub(crate) fn len(&self) -> usize {
        self.range.len()
    }

    /// A copy always has its checksum compared, and a mapping if it `is_checked`.
    pub(crate) fn hold(&mut self, is_checked: bool) -> Result<()> {
        self.place = match self.file.map().map(|all| &all[self.range.clone()]) {
            Some(bytes) if is_checked && crc32(0, bytes) != self.checksum => {
                return Err(damaged(&self.file));
            }
            Some(_) => Place::Mapped,
            None => Place::Copied(self.copy()?),
        };
        Ok(())
    }

    fn copy(&self) -> Result<Vec<u8>> {
        let bytes = self.file.read(self.range.start as u64, self.len())?;
        if crc32(0, &bytes) == self.checksum { Ok(bytes) } else { Err(damaged(&self.file)) }
    }

    pub(crate) fn held(&self) -> Option<&[u8]> {
        match &self.place {
            Place::Disk => None,
            Place::Mapped => Some(&self.file.map()?[self.range.clone()]),
            Place::Copied(bytes) => Some(bytes),
        }
    }

    /// A part of it, by way of `buffer` unless it is held.
    pub(crate) fn view<'a>(&'a self, part: Range<usize>, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        if let Some(bytes) = self.held() {
            return Ok(&bytes[part]);
        }
        let buffer = &mut buffer[..part.len()];
        self.file.read_at((self.range.start + part.start) as u64, buffer)?;
        Ok(buffer)
    }
}

/// The `u32` with this index.
pub(crate) fn integer(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

fn damaged(file: &File) -> Error {
    file.invalid("its checksum is wrong; copy or install it again")
}
