//! Sharing work among threads, which only the program around the engine can start.

/// A pool of threads. The tokens are the same with any number of them.
pub trait Threads: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Runs both jobs, side by side if it can, and returns when both are done.
    fn join(&self, one: &mut (dyn FnMut() + Send), other: &mut (dyn FnMut() + Send));
}

/// Is given the number of its first unit, and the items of whole units.
type Work<'a, T> = &'a (dyn Fn(usize, &mut [T]) + Sync);

/// Cuts `items`, which come in units of `unit`, into a part for each thread, and works on them all.
pub(crate) fn share<T: Send>(
    threads: Option<&dyn Threads>,
    items: &mut [T],
    unit: usize,
    work: Work<T>,
) {
    match threads {
        Some(threads) => halve(threads, threads.count(), 0, items, unit, work),
        None => work(0, items),
    }
}

fn halve<T: Send>(
    threads: &dyn Threads,
    parts: usize,
    first: usize,
    items: &mut [T],
    unit: usize,
    work: Work<T>,
) {
    let early = items.len() / unit * (parts / 2) / parts.max(1);
    if early == 0 {
        return work(first, items);
    }
    let (start, end) = items.split_at_mut(early * unit);
    threads.join(&mut || halve(threads, parts / 2, first, start, unit, work), &mut || {
        halve(threads, parts - parts / 2, first + early, end, unit, work)
    });
}
