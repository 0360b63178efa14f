//! Chooses which tensors stay in memory. The rest are read from their files for each token.

use dossier_storage::Result;

use crate::{
    Footprint, Q12,
    basic::{outline::Outline, weights::Weights},
    budget::Budget,
};

/// Spends up to `spare` bytes beyond `least`, first where a byte saves the most reading.
pub(crate) fn settle(
    weights: &mut Weights,
    least: usize,
    spare: usize,
    scratch: &mut [Q12],
) -> Result<Footprint> {
    let (mut budget, mut resident, mut total) = (Budget(spare), 0, 1);
    let sketch_bytes = weights.head.sketch_bytes();
    let has_sketch_room = budget.take(sketch_bytes);
    for linear in weights.layers.iter_mut().flat_map(|layer| layer.linears()) {
        resident += usize::from(linear.hold(&mut budget)?);
        total += 1;
    }
    weights.positions.hold(&mut budget)?;
    weights.head.hold(&mut budget)?;
    // The sketch is made last, so that a resident head is read only once.
    let head = &mut weights.head;
    let outline_bytes = Outline::bytes(&head.linear);
    if has_sketch_room && head.linear.narrow_row(0).is_some() && outline_bytes <= sketch_bytes {
        head.outline = Outline::new(&head.linear);
        budget.0 += sketch_bytes - head.outline.as_ref().map_or(0, |_| outline_bytes);
    } else if has_sketch_room && !head.hold_sketch(scratch)? {
        budget.0 += sketch_bytes;
    }
    resident += usize::from(weights.head.is_resident());
    Ok(Footprint { bytes: least + (spare - budget.0), resident, streamed: total - resident })
}
