//! The keys and values of earlier positions, and attention over them.
//!
//! A sparse cache has room for the first block and a ring of recent ones. Until it is full, nothing
//! is dropped, and so the results are those of a whole one.

use alloc::vec::Vec;
use core::ops::Range;

use super::functions::{decay, narrow, shrink};
use crate::Q12;

pub(crate) const BLOCK: usize = 32;

/// How many positions a cache has room for. A sparse one has whole blocks, and at least two.
#[derive(Clone, Copy)]
pub(crate) struct Slots(pub(crate) usize);

impl Slots {
    pub(crate) fn new(context: usize, sparse_after: Option<usize>) -> Self {
        let sparse = |length: usize| length.min(context).next_multiple_of(BLOCK).max(2 * BLOCK);
        Self(sparse_after.map_or(context, sparse).min(context))
    }

    fn of(self, position: usize) -> usize {
        if position < self.0 { position } else { BLOCK + (position - BLOCK) % (self.0 - BLOCK) }
    }

    /// The slots that `position` attends to, the oldest first.
    fn seen_from(self, position: usize) -> [Range<usize>; 3] {
        let end = self.of(position) + 1;
        if position < self.0 {
            return [0..end, 0..0, 0..0];
        }
        [0..BLOCK, end.next_multiple_of(BLOCK)..self.0, BLOCK..end]
    }

    pub(crate) fn count_from(self, position: usize) -> usize {
        self.seen_from(position).iter().map(Range::len).sum()
    }

    /// How many positions from this one can be stored before any of them attends.
    pub(crate) fn batch_from(self, position: usize) -> usize {
        if position < self.0 { self.0 - position } else { BLOCK - position % BLOCK }
    }

    /// Whether a cache that has seen `length` positions still has what `position` attends to.
    pub(crate) fn can_return(self, length: usize, position: usize) -> bool {
        length <= self.0 || position <= BLOCK || position / BLOCK >= (length - 1) / BLOCK
    }
}

/// One layer's keys and values. They grow into their capacity, so unused room is never touched.
pub(crate) struct Cache {
    pub(crate) values: Vec<i16>, // (slots, 2, key heads, D)
    pub(crate) shifts: Vec<u8>,  // (slots, 2, key heads)
    pub(crate) slots: Slots,
    pub(crate) key_heads: usize,
    pub(crate) channels: usize,
}

impl Cache {
    #[inline(always)]
    pub(crate) fn store(&mut self, position: usize, key_and_value: &[Q12]) {
        let (first, channels) = (self.slots.of(position) * 2 * self.key_heads, self.channels);
        if self.shifts.len() <= first {
            self.shifts.resize(first + 2 * self.key_heads, 0);
            self.values.resize(self.shifts.len() * channels, 0);
        }
        for (at, head) in (first..).zip(key_and_value.chunks(channels)) {
            self.shifts[at] = narrow(head, &mut self.values[at * channels..][..channels]);
        }
    }

    /// Sets `out`, and leaves each position's share in `shares`, with 15 bits of fraction.
    #[inline(always)]
    pub(crate) fn attend(&self, query: Query, out: &mut [Q12], shares: &mut [Q12]) {
        let (channels, stride) = (self.channels, 2 * self.key_heads);
        let seen = self.slots.seen_from(query.position);
        let shares = &mut shares[..self.slots.count_from(query.position)];
        let vector = |at: usize| &self.values[at * channels..][..channels];

        let (mut next, mut highest, mut widest) = (0, Q12::MIN, 0);
        for run in &seen {
            for slot in run.clone() {
                let key = slot * stride + query.key_head;
                let products = query.values.iter().zip(vector(key));
                let dot: i32 = products.map(|(&q, &k)| i32::from(q) * i32::from(k)).sum();
                let shift = 28u8.saturating_sub(query.shift + self.shifts[key]);
                shares[next] = shrink(i64::from(dot) * i64::from(query.scale), shift.into());
                highest = highest.max(shares[next]);
                widest = widest.max(self.shifts[key + self.key_heads]);
                next += 1;
            }
        }
        let mut total = 0;
        for share in shares.iter_mut() {
            share.0 = decay(highest - *share) as i32;
            total += share.wide();
        }
        let inverse = i64::from(((1 << 46) / total) as i32);

        // The shares add up to 2^15 and half their number, so these sums stay below 2^31.
        out.fill(Q12::ZERO);
        next = 0;
        for run in &seen {
            for slot in run.clone() {
                let value = slot * stride + self.key_heads + query.key_head;
                let share = ((shares[next].wide() * inverse + (1 << 30)) >> 31).min(32767) as i32;
                let less = widest - self.shifts[value];
                let weight = i32::from(((share + ((1 << less) >> 1)) >> less) as i16);
                if weight != 0 {
                    out.iter_mut()
                        .zip(vector(value))
                        .for_each(|(sum, &v)| sum.0 += weight * i32::from(v));
                }
                shares[next].0 = share;
                next += 1;
            }
        }
        out.iter_mut().for_each(|sum| *sum = shrink(sum.wide() << widest, 15));
    }
}

/// One head's query, narrowed.
pub(crate) struct Query<'a> {
    pub(crate) values: &'a [i16], // (D)
    pub(crate) shift: u8,
    /// One over the root of D, with 16 bits of fraction.
    pub(crate) scale: i32,
    pub(crate) key_head: usize,
    pub(crate) position: usize,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_position_sees_the_first_block_and_the_recent_ones(after in 1..300usize, last in 0..700usize) {
            let slots = Slots::new(700, Some(after));
            let mut held = vec![0; slots.0];
            (0..=last).for_each(|position| held[slots.of(position)] = position);
            let seen: Vec<_> = slots.seen_from(last).into_iter().flatten().map(|slot| held[slot]).collect();
            let is_kept = |at: &usize| *at < BLOCK || last / BLOCK - at / BLOCK < slots.0 / BLOCK - 1;
            prop_assert_eq!(&seen, &(0..=last).filter(is_kept).collect::<Vec<_>>());
            prop_assert!(last >= after || seen.len() == last + 1);
        }
    }
}
