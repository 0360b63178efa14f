//! The output head: whole, in 4 bits, or cut to a shortlist.
//!
//! `GPT2HSL.BIN` is `HSL1`, the version, V, a count, and that many distinct ids.

use alloc::{boxed::Box, format, rc::Rc, vec, vec::Vec};

use dossier_storage::{File, Folder, Result};

use super::{
    q4::Q4Tensor,
    read_integers, require_header, require_size,
    tensors::{FixedTensor, Linears},
};
use crate::{Q12, Token, basic::head::Head, basic::linear::Linear, basic::weights::Tensor};

/// Also gives the memory that it takes while streamed. A 4-bit head switches the shortlist off.
pub(super) fn read(
    folder: &Folder,
    stored: &Linears,
    q4: Option<Q4Tensor>,
) -> Result<(Head, usize)> {
    let (width, vocabulary) = (stored.inputs, stored.outputs);
    let bias = || stored.bias.load(0, vocabulary);
    let mut head = if let Some(q4) = q4 {
        let sketch = q4.sketch();
        Head {
            linear: Linear::new(Box::new(q4), width, bias()?),
            shortlist: None,
            sketch,
            outline: None,
        }
    } else if let Some(list) = folder.find("GPT2HSL.BIN")? {
        let (tokens, whole) = (Rc::new(read_shortlist(&list, vocabulary)?), bias()?);
        let bias = tokens.iter().map(|&token| whole[token as usize]).collect();
        let listed = Listed { whole: stored.weight.starting_at(0), vocabulary, tokens };
        let shortlist = Some(listed.tokens.clone());
        Head {
            linear: Linear::new(Box::new(listed), width, bias),
            shortlist,
            sketch: None,
            outline: None,
        }
    } else {
        return Ok((
            Head { linear: stored.load(0)?, shortlist: None, sketch: None, outline: None },
            4 * vocabulary,
        ));
    };
    head.linear.saturates_products = true;
    // Each row has a bias, and a scale or a token.
    let bytes = 8 * head.linear.bias.len();
    Ok((head, bytes))
}

/// The columns of a head that a shortlist names.
struct Listed {
    whole: FixedTensor,
    vocabulary: usize,
    tokens: Rc<Vec<Token>>,
}

impl Tensor for Listed {
    fn read(&self, start: usize, values: &mut [Q12]) -> Result<()> {
        const RUN: usize = 512;
        let (mut run, mut held, listed) = ([Q12::ZERO; RUN], 0..0, self.tokens.len());
        for (index, value) in (start..).zip(values) {
            let token = self.tokens[index % listed] as usize;
            let at = index / listed * self.vocabulary + token;
            if !held.contains(&at) {
                held = at..at + RUN.min(self.vocabulary - token);
                self.whole.read(at, &mut run[..held.len()])?;
            }
            *value = run[at - held.start];
        }
        Ok(())
    }

    fn file(&self) -> &File {
        &self.whole.file
    }
}

fn read_shortlist(file: &File, vocabulary: usize) -> Result<Vec<Token>> {
    require_header(file, "HSL1", &[("version", 1), ("vocabulary size", vocabulary)])?;
    let count = read_integers(file, 12, 1)?.next().unwrap_or_default();
    if !(1..=vocabulary as i32).contains(&count) {
        return Err(file.invalid(format!("expected 1 to {vocabulary} ids, found {count}")));
    }
    require_size(file, 16 + 4 * count as u64)?;
    let mut is_listed = vec![false; vocabulary];
    for id in read_integers(file, 16, count as usize)? {
        match is_listed.get_mut(id as usize) {
            Some(listed @ false) => *listed = true,
            _ => return Err(file.invalid(format!("id {id} is repeated or out of range"))),
        }
    }
    let mut tokens = Vec::with_capacity(count as usize);
    tokens.extend((0..).zip(is_listed).filter_map(|(token, listed)| listed.then_some(token)));
    Ok(tokens)
}
