//! The files of a release: a ZIP, a hard disk, and a set of floppies in each size.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use crate::{Build, DosFile, Image, floppies, single, write_all};

const FLOPPY_KILOBYTES: [usize; 3] = [1440, 1200, 720];

impl Build {
    /// Writes `DOSSIER.ZIP`, `HARDDISK.IMG`, `DOSHELP.IMG`, and `DISKn.IMG` in the folders `1440`, `1200` and `720`.
    pub fn release(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        write_zip(&self.files, &folder.join("DOSSIER.ZIP"))?;
        let disk = Image::hard_disk(&folder.join("HARDDISK.IMG"))?;
        disk.make_folder("/DOSSIER")?;
        fill(&disk, &self.files, "/DOSSIER/")?;
        single::write(&folder.join("DOSHELP.IMG"))?;
        for kilobytes in FLOPPY_KILOBYTES {
            let set = folder.join(kilobytes.to_string());
            fs::create_dir_all(&set)?;
            for (number, files) in (1..).zip(floppies::spread(&self.files, kilobytes)) {
                let path = set.join(format!("DISK{number}.IMG"));
                fill(&Image::floppy(&path, kilobytes)?, &files, "/")?;
            }
        }
        Ok(())
    }
}

/// The DOS folder itself is not copied, because someone who has run it has their data there.
pub(crate) fn fill(image: &Image, files: &[DosFile], inside: &str) -> Result<()> {
    let staged = tempfile::tempdir()?;
    write_all(staged.path(), files)?;
    image.put_all(staged.path(), inside)
}

/// Deflate with no extensions, which is the latest that PKUNZIP 2.04 knows.
fn write_zip(files: &[DosFile], path: &Path) -> Result<()> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::from_date_and_time(2000, 1, 1, 0, 0, 0)?);
    let mut zip = ZipWriter::new(fs::File::create(path)?);
    for (name, contents) in files {
        zip.start_file(format!("DOSSIER/{name}"), options)?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish().map(drop)?)
}
