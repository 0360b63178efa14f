//! The DOS file system.

use alloc::{
    boxed::Box,
    format,
    rc::{Rc, Weak},
    string::String,
    vec::Vec,
};
use core::cell::{Cell, RefCell};

use dossier_storage::{Cause, Encoding, Source, Storage};

use crate::{
    handle::{DISK_FULL, Handle},
    runtime::call::{Registers, dos, drain_buffer, fill_buffer},
};

const PATH_SIZE: usize = 128;
const TOO_MANY_OPEN_FILES: u16 = 4;
const ACCESS_DENIED: u16 = 5;
const NO_MORE_FILES: u16 = 18;

/// A file's handle, while it has one.
type Slot = Cell<Option<Handle>>;

#[derive(Clone)]
pub(crate) struct Disk {
    encoding: Encoding,
    /// With `FILES=8` there are more open files than handles, so files give theirs up on demand.
    slots: Rc<RefCell<Vec<Weak<Slot>>>>,
}

impl Disk {
    pub(crate) fn new(encoding: Encoding) -> Self {
        Self { encoding, slots: Rc::default() }
    }

    /// Makes a DOS call that takes a path at DS:DX.
    fn call(&self, registers: Registers, path: &str) -> Result<Registers, u16> {
        self.call_with(registers, [path, ""])
    }

    /// The same, with a second path at ES:DI.
    fn call_with(&self, registers: Registers, paths: [&str; 2]) -> Result<Registers, u16> {
        const PATH_NOT_FOUND: u16 = 3;
        let mut bytes = Vec::new();
        for path in paths.map(|path| self.encoding.encode(path)) {
            if path.len() >= PATH_SIZE {
                return Err(PATH_NOT_FOUND);
            }
            let end = bytes.len() + PATH_SIZE;
            bytes.extend(path.iter().map(|&byte| if byte == b'/' { b'\\' } else { byte }));
            bytes.resize(end, 0);
        }
        fill_buffer(&bytes);
        let registers = registers.with_second_path(PATH_SIZE);
        dos(registers.with_buffer()).or_else(|code| {
            if code != TOO_MANY_OPEN_FILES {
                return Err(code);
            }
            self.close_all();
            dos(registers.with_buffer())
        })
    }

    /// Shows `visit` the directory entry of each match, as DOS function 4Eh lays it out.
    fn search(
        &self,
        pattern: &str,
        attributes: u16,
        visit: &mut dyn FnMut(&[u8]),
    ) -> Result<(), u16> {
        // DOS puts each entry in the transfer buffer, after the paths.
        let (mut buffer, start) = ([0; 2 * PATH_SIZE + 43], Registers::new(0x1A00).with_buffer());
        let _ = dos(start.dx(start.dx + 2 * PATH_SIZE as u16));
        self.call(Registers::new(0x4E00).cx(attributes), pattern)?;
        loop {
            drain_buffer(&mut buffer);
            visit(&buffer[2 * PATH_SIZE..]);
            dos(Registers::new(0x4F00))?;
        }
    }

    /// DOS may damage a file that is renamed or deleted while it is open.
    fn close_all(&self) {
        self.slots.borrow().iter().filter_map(Weak::upgrade).for_each(|slot| vacate(&slot));
    }

    fn open_handle(&self, path: &str) -> Result<Handle, Cause> {
        const OPEN_TO_READ_SHARED: u16 = 0x3D40;
        Ok(Handle(self.call(Registers::new(OPEN_TO_READ_SHARED), path).map_err(cause)?.ax))
    }
}

impl Storage for Disk {
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause> {
        let handle = self.open_handle(path)?;
        let slot = Rc::new(Cell::new(Some(handle)));
        let mut file = DiskFile { disk: self.clone(), path: path.into(), slot, size: 0 };
        if handle.is_device() {
            return Err(Cause::System("is not a plain file".into()));
        }
        file.size = handle.size().map_err(cause)?;
        let mut slots = self.slots.borrow_mut();
        slots.retain(|slot| slot.strong_count() > 0);
        slots.push(Rc::downgrade(&file.slot));
        #[cfg(feature = "floppy")]
        return crate::packed::open(Box::new(file));
        #[cfg(not(feature = "floppy"))]
        Ok(Box::new(file))
    }

    fn list(&self, path: &str) -> Result<Vec<String>, Cause> {
        const WITH_FOLDERS: u16 = 0x10;
        const NAME_AT: usize = 30;
        let separator = if path.is_empty() || path.ends_with(['/', '\\', ':']) { "" } else { "/" };
        let mut names = Vec::new();
        let found = self.search(&format!("{path}{separator}*.*"), WITH_FOLDERS, &mut |entry| {
            let name = entry[NAME_AT..].split(|&byte| byte == 0).next().unwrap_or_default();
            names.extend(self.encoding.decode(name).ok().filter(|name| !name.starts_with('.')));
        });
        match found {
            Ok(_) | Err(NO_MORE_FILES) => Ok(names),
            Err(code) => Err(cause(code)),
        }
    }

    fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn create(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        write_through(self.call(Registers::new(0x5B00), path), contents)
    }

    fn create_folder(&self, path: &str) -> Result<(), Cause> {
        let path = path.trim_end_matches(['/', '\\']);
        if self.list(path).is_ok() {
            return Ok(());
        } else if let Some((parent, _)) = path.rsplit_once(['/', '\\']) {
            self.create_folder(parent)?;
        }
        self.call(Registers::new(0x3900), path).map(drop).map_err(cause)
    }

    fn append(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        write_through(self.call(Registers::new(0x3D01), path), contents)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Cause> {
        self.close_all();
        if self.stamp(to).is_some() {
            self.remove(to)?;
        }
        self.call_with(Registers::new(0x5600), [from, to]).map_err(cause)?;
        // A disk reset writes the changed directory out of DOS's buffers and any cache.
        let _ = dos(Registers::new(0x0D00));
        Ok(())
    }

    fn remove(&self, path: &str) -> Result<(), Cause> {
        // With a wildcard, some versions of DOS would delete every match.
        self.stamp(path).ok_or(Cause::NotFound)?;
        self.close_all();
        self.call(Registers::new(0x4100), path).map(drop).map_err(cause)
    }

    fn stamp(&self, path: &str) -> Option<u64> {
        const HIDDEN_AND_SYSTEM: u16 = 0x06;
        const TIME_DATE_AND_SIZE: usize = 22;
        let mut stamp = None;
        if !path.is_empty() && !path.contains(['*', '?']) {
            let _ = self.search(path, HIDDEN_AND_SYSTEM, &mut |entry| {
                stamp = entry[TIME_DATE_AND_SIZE..]
                    .first_chunk()
                    .map(|bytes| u64::from_le_bytes(*bytes));
            });
        }
        stamp
    }

    fn resolve(&self, path: &str) -> String {
        let is_folder = path.is_empty() || path.ends_with(['/', '\\', ':']);
        let mut buffer = [0; 2 * PATH_SIZE];
        let named =
            self.call(Registers::new(0x6000), &[path, if is_folder { "." } else { "" }].concat());
        drain_buffer(&mut buffer);
        let whole = buffer[PATH_SIZE..].split(|&byte| byte == 0).next().filter(|_| named.is_ok());
        whole.and_then(|bytes| self.encoding.decode(bytes).ok()).unwrap_or_else(|| path.into())
    }
}

/// Adds to the end of the file that a call has just opened.
fn write_through(opened: Result<Registers, u16>, contents: &[u8]) -> Result<(), Cause> {
    let handle = Handle(opened.map_err(cause)?.ax);
    // Finding the size moves to the end.
    let written = handle.size().and_then(|_| handle.write(contents));
    handle.commit();
    written.and(handle.close()).map_err(cause)
}

struct DiskFile {
    disk: Disk,
    path: String,
    slot: Rc<Slot>,
    size: u32,
}

impl Source for DiskFile {
    fn size(&self) -> u64 {
        self.size.into()
    }

    fn read_at(&self, offset: u64, mut buffer: &mut [u8]) -> Result<(), Cause> {
        let handle = self.slot.get().map_or_else(|| self.disk.open_handle(&self.path), Ok)?;
        self.slot.set(Some(handle));
        handle.seek(offset as u32).map_err(cause)?;
        while !buffer.is_empty() {
            match handle.read(buffer).map_err(cause)? {
                0 => return Err(Cause::System("shrank while it was open".into())),
                count => buffer = &mut buffer[count..],
            }
        }
        Ok(())
    }
}

impl Drop for DiskFile {
    fn drop(&mut self) {
        vacate(&self.slot);
    }
}

fn vacate(slot: &Slot) {
    if let Some(handle) = slot.take() {
        // Nothing was written, so a failure loses nothing.
        let _ = handle.close();
    }
}

pub(crate) fn cause(code: u16) -> Cause {
    Cause::System(match code {
        2 | 3 | 15 => return Cause::NotFound,
        80 => return Cause::Exists,
        TOO_MANY_OPEN_FILES => "too many open files; raise FILES= in CONFIG.SYS".into(),
        ACCESS_DENIED => "access denied".into(),
        19 => return Cause::ReadOnly,
        83 => "the disk is write-protected, or the drive or printer is not ready".into(),
        DISK_FULL => "the disk is full".into(),
        _ => format!("DOS error {code}"),
    })
}
