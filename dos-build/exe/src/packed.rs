//! The floppy edition's packed files, which read as if they were not.
//!
//! One is `DOSSPAK` and Ctrl-Z; then, as little-endian `u32`, the unpacked size, the size of a
//! piece, where each piece starts and where the last ends; then each piece, deflated by itself.

use alloc::{boxed::Box, vec, vec::Vec};
use core::cell::RefCell;

use dossier_storage::{Cause, Source};
use miniz_oxide::inflate::{
    TINFLStatus,
    core::{
        DecompressorOxide, decompress, inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
    },
};

const TAG: &[u8; 8] = b"DOSSPAK\x1a";
const HEADER: usize = 16;
/// A directory and the blocks that it points to are read by turns.
const KEPT_PIECES: usize = 2;
const LARGEST: u32 = 1 << 24;

struct Packed {
    inner: Box<dyn Source>,
    size: u32,
    piece: usize,
    starts: Vec<[u8; 4]>,
    /// The pieces read last, by their numbers, the latest last.
    kept: RefCell<Vec<(usize, Vec<u8>)>>,
}

/// Gives back any other file as it is.
pub(crate) fn open(inner: Box<dyn Source>) -> Result<Box<dyn Source>, Cause> {
    let mut header = [0; HEADER];
    if inner.size() < HEADER as u64
        || inner.read_at(0, &mut header).is_err()
        || !header.starts_with(TAG)
    {
        return Ok(inner);
    }
    let size = u32::from_le_bytes(header.as_chunks().0[2]).min(LARGEST);
    let piece = u32::from_le_bytes(header.as_chunks().0[3]).clamp(4096, 16 * 1024) as usize;
    let mut starts = vec![[0; 4]; (size as usize).div_ceil(piece) + 1];
    inner.read_at(HEADER as u64, starts.as_flattened_mut())?;
    Ok(Box::new(Packed { inner, size, piece, starts, kept: RefCell::default() }))
}

impl Packed {
    fn unpack(&self, number: usize) -> Result<Vec<u8>, Cause> {
        let [start, end] = [number, number + 1].map(|at| u32::from_le_bytes(self.starts[at]));
        let (mut packed, mut piece) =
            (vec![0; (end.wrapping_sub(start) as usize).min(2 * self.piece)], vec![0; self.piece]);
        self.inner.read_at(start.into(), &mut packed)?;
        let (state, flags) =
            (&mut Box::<DecompressorOxide>::default(), TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF);
        match decompress(state, &packed, &mut piece, 0, flags) {
            (TINFLStatus::Done, ..) => Ok(piece),
            _ => Err(Cause::Invalid("is damaged; copy it again".into())),
        }
    }
}

impl Source for Packed {
    fn size(&self) -> u64 {
        self.size.into()
    }

    fn read_at(&self, offset: u64, mut buffer: &mut [u8]) -> Result<(), Cause> {
        let (kept, mut at) = (&mut *self.kept.borrow_mut(), offset as usize);
        while let Some(part) = buffer
            .split_off_mut(..buffer.len().min(self.piece - at % self.piece))
            .filter(|part| !part.is_empty())
        {
            let piece = match kept.iter().position(|(number, _)| *number == at / self.piece) {
                Some(place) => kept.remove(place).1,
                None => self.unpack(at / self.piece)?,
            };
            part.copy_from_slice(&piece[at % self.piece..][..part.len()]);
            kept.drain(..kept.len().saturating_sub(KEPT_PIECES - 1));
            kept.push((at / self.piece, piece));
            at += part.len();
        }
        Ok(())
    }
}
