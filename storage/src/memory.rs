use alloc::{borrow::Cow, boxed::Box, rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;

use crate::{Cause, Folder, Source, Storage};

/// Files held in memory: the ones embedded in a program, or the ones that a test makes.
///
/// Clones share their files. A folder exists when a file lies in it.
#[derive(Clone, Default)]
pub struct Memory {
    files: Rc<RefCell<Vec<(String, Contents)>>>,
}

#[derive(Clone)]
struct Contents(Rc<Cow<'static, [u8]>>);

impl Memory {
    /// Adds a file, in place of any with the same path.
    pub fn insert(&self, path: &str, contents: impl Into<Cow<'static, [u8]>>) {
        self.remove(path);
        let contents = Contents(Rc::new(contents.into()));
        self.files.borrow_mut().push((path.into(), contents));
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, path: &str) {
        let mut files = self.files.borrow_mut();
        files.retain(|(name, _)| !name.eq_ignore_ascii_case(path));
    }

    /// The top folder.
    pub fn root(&self) -> Folder {
        Folder::new(Rc::new(self.clone()), "")
    }

    fn contents(&self, path: &str) -> Result<Contents, Cause> {
        let files = self.files.borrow();
        let found = files.iter().find(|(name, _)| name.eq_ignore_ascii_case(path));
        Ok(found.ok_or(Cause::NotFound)?.1.clone())
    }
}

impl Storage for Memory {
    fn open(&self, path: &str) -> Result<Box<dyn Source>, Cause> {
        Ok(Box::new(self.contents(path)?))
    }

    fn list(&self, path: &str) -> Result<Vec<String>, Cause> {
        let mut names: Vec<String> = Vec::new();
        for (file, _) in self.files.borrow().iter() {
            let mut parts = file.split('/');
            let mut folders = path.split_terminator('/');
            let is_inside =
                folders.all(|f| parts.next().is_some_and(|p| p.eq_ignore_ascii_case(f)));
            if let Some(name) = parts.next().filter(|_| is_inside)
                && !names.iter().any(|known| known == name)
            {
                names.push(name.into());
            }
        }
        if names.is_empty() { Err(Cause::NotFound) } else { Ok(names) }
    }

    fn create(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        if self.open(path).is_ok() {
            return Err(Cause::Exists);
        }
        self.insert(path, contents.to_vec());
        Ok(())
    }

    fn create_folder(&self, _path: &str) -> Result<(), Cause> {
        Ok(())
    }

    fn append(&self, path: &str, contents: &[u8]) -> Result<(), Cause> {
        let old = self.contents(path)?;
        self.insert(path, [&old.0[..], contents].concat());
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), Cause> {
        self.insert(to, self.contents(from)?.0.to_vec());
        Storage::remove(self, from)
    }

    fn remove(&self, path: &str) -> Result<(), Cause> {
        self.contents(path).map(|_| self.remove(path))
    }
}

impl Source for Contents {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause> {
        self.0.read_at(offset, buffer)
    }

    fn map(&self) -> Option<&[u8]> {
        Some(&self.0)
    }
}

impl Source for Cow<'static, [u8]> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Cause> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}
