//! The keys and values of earlier positions, and attention over them.

use alloc::vec::Vec;

use dossier_storage::{Cause, Error, File, Result};

use crate::{Config, Q12, basic::functions::ExpTable, kernel::truncating::fits_16_bits};

/// Stands for a value that needs more than 16 bits. Trained models have almost none.
const OUTLIER: i16 = i16::MIN;

pub(crate) struct Cache {
    /// `(L, P, 2, E)`: each position's key, then its value.
    narrow: Vec<i16>,
    /// The place and the value of each outlier, in order.
    outliers: Vec<(u32, Q12)>,
}

impl Cache {
    pub(crate) fn values(config: &Config) -> usize {
        config.layers * config.context * 2 * config.width
    }

    /// `file` takes the blame if memory runs out, here and in [`Self::store`].
    pub(crate) fn new(values: usize, file: &File) -> Result<Self> {
        Ok(Self { narrow: file.buffer(values, 0)?, outliers: Vec::new() })
    }

    pub(crate) fn store(&mut self, start: usize, values: &[Q12], file: &File) -> Result<()> {
        let mut next = self.outlier_from(start);
        self.outliers.drain(next..self.outlier_from(start + values.len()));
        for (at, &value) in (start..).zip(values) {
            self.narrow[at] = value.0.try_into().unwrap_or(OUTLIER);
            if self.narrow[at] == OUTLIER {
                let shortage = Cause::OutOfMemory(size_of_val(&*self.outliers));
                self.outliers.try_reserve(1).map_err(|_| Error::new(file.path(), shortage))?;
                self.outliers.insert(next, (at as u32, value));
                next += 1;
            }
        }
        Ok(())
    }

    fn outlier_from(&self, at: usize) -> usize {
        self.outliers.partition_point(|&(place, _)| (place as usize) < at)
    }

    fn value(&self, at: usize) -> Q12 {
        match self.narrow[at] {
            OUTLIER => self.outliers[self.outlier_from(at)].1,
            value => Q12(value.into()),
        }
    }

    /// Attends to `scores.len()` positions of the layer that starts at `first`.
    pub(crate) fn attend(
        &self,
        first: usize,
        query: Query,
        scores: &mut [Q12],
        out: &mut [Q12],
        watch: &mut impl FnMut(usize, &[Q12]),
    ) {
        if self.outliers.is_empty() && fits_16_bits(query.values) {
            query.attend_narrow(&self.narrow[first..], scores, out, watch);
        } else {
            query.attend(|at| self.value(first + at), scores, out, watch);
        }
    }
}

pub(crate) struct Query<'a> {
    pub(crate) values: &'a [Q12], // (E)
    pub(crate) heads: usize,
    pub(crate) scale: Q12,
    pub(crate) exp: &'a ExpTable,
}

impl Query<'_> {
    /// What a score is multiplied by.
    pub(crate) fn scale(channels: usize) -> Q12 {
        Q12::ONE / Q12(Q12::ONE.0 * channels as i32).sqrt()
    }

    /// The same as [`Self::attend`] where everything fits 16 bits, so that no product or sum passes 32.
    fn attend_narrow(
        &self,
        layer: &[i16],
        scores: &mut [Q12],
        out: &mut [Q12],
        watch: &mut impl FnMut(usize, &[Q12]),
    ) {
        let (width, channels, scale) =
            (self.values.len(), self.values.len() / self.heads, self.scale);
        out.fill(Q12::ZERO);
        for (head, (query, out)) in
            self.values.chunks(channels).zip(out.chunks_mut(channels)).enumerate()
        {
            let keys = layer[head * channels..].chunks(2 * width);
            scores
                .iter_mut()
                .zip(keys)
                .for_each(|(score, key)| *score = narrow_dot(query, key) * scale);
            self.exp.softmax(scores);
            watch(head, scores);
            let values = layer[width + head * channels..].chunks(2 * width);
            for (share, value) in scores.iter().zip(values).filter(|(share, _)| share.0 != 0) {
                add_share(share.0, value, out);
            }
        }
    }

    fn attend(
        &self,
        cached: impl Fn(usize) -> Q12,
        scores: &mut [Q12],
        out: &mut [Q12],
        watch: &mut impl FnMut(usize, &[Q12]),
    ) {
        let (width, channels) = (self.values.len(), self.values.len() / self.heads);
        let scale = self.scale;
        for head in (0..width).step_by(channels) {
            let query = &self.values[head..][..channels];
            for (position, score) in scores.iter_mut().enumerate() {
                *score =
                    dot(query, |channel| cached(2 * width * position + head + channel)) * scale;
            }
            self.exp.softmax(scores);
            watch(head / channels, scores);
            for (channel, out) in (head..).zip(&mut out[head..][..channels]) {
                *out = dot(scores, |position| cached(2 * width * position + width + channel));
            }
        }
    }
}

/// This and the next go by fours, and are kept apart to have a 386's few registers to themselves.
#[inline(never)]
fn add_share(share: i32, value: &[i16], sums: &mut [Q12]) {
    // A share is never negative, so the value's sign says which way to round.
    let add = |(sum, &v): (&mut Q12, &i16)| {
        sum.0 += (share * i32::from(v) + (i32::from(v) as u32 >> 20) as i32) >> 12;
    };
    let (fours, rest) = sums.as_chunks_mut::<4>();
    rest.iter_mut().zip(&value[4 * fours.len()..]).for_each(add);
    for (sums, values) in fours.iter_mut().zip(value.as_chunks::<4>().0) {
        sums.iter_mut().zip(values).for_each(add);
    }
}

#[inline(never)]
fn narrow_dot(query: &[Q12], key: &[i16]) -> Q12 {
    let product = |(q, &k): (&Q12, &i16)| q.0 * i32::from(k) / Q12::ONE.0;
    let ((fours, rest), keys) = (query.as_chunks::<4>(), key.as_chunks::<4>().0);
    let whole: i32 =
        fours.iter().zip(keys).map(|(q, k)| q.iter().zip(k).map(product).sum::<i32>()).sum();
    Q12(whole + rest.iter().zip(&key[4 * fours.len()..]).map(product).sum::<i32>())
}

#[inline(always)]
fn dot(left: &[Q12], right: impl Fn(usize) -> Q12) -> Q12 {
    Q12::saturate(left.iter().enumerate().map(|(index, &x)| (x * right(index)).wide()).sum())
}

#[cfg(test)]
mod tests {
    use alloc::borrow::Cow;

    use proptest::{collection::vec, prelude::*};

    use super::*;

    proptest! {
        #[test]
        fn narrow_attention_equals_the_wide(query in vec(-32767..=32767, 14), layer in vec(-32767..=32767i16, 84), size in 0..12) {
            let (values, exp) = (query.into_iter().map(|x| Q12(x >> size)).collect::<Vec<_>>(), ExpTable::standard());
            let query = Query { values: &values, heads: 2, scale: Query::scale(7), exp: &exp };
            let (mut narrow, mut wide) = ([Q12::ONE; 14], [Q12::ZERO; 14]);
            query.attend_narrow(&layer, &mut [Q12::ZERO; 3], &mut narrow, &mut |_, _| ());
            query.attend(|at| Q12(layer[at].into()), &mut [Q12::ZERO; 3], &mut wide, &mut |_, _| ());
            prop_assert_eq!(narrow, wide);
        }

        #[test]
        fn every_value_comes_back_whole(
            stores in vec((0..8usize, vec(prop_oneof![-32770..-32765, 32765..32770, any::<i32>()], 4)), 1..12),
        ) {
            let file = File::new("test".into(), Box::new(Cow::from(Vec::new())));
            let (mut cache, mut expected) = (Cache::new(12, &file).unwrap(), [Q12::ZERO; 12]);
            for (start, values) in stores {
                let values: Vec<_> = values.into_iter().map(Q12).collect();
                cache.store(start, &values, &file).unwrap();
                expected[start..][..4].copy_from_slice(&values);
            }
            prop_assert_eq!(core::array::from_fn(|at| cache.value(at)), expected);
            prop_assert_eq!(cache.outliers.len(), expected.iter().filter(|v| v.0.unsigned_abs() > 32767).count());
        }
    }
}
