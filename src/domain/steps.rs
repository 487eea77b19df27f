//! Taking a long list in short steps, so that the work behind the pages does not hold them up.
//!
//! A scheduler leaves a busy thread on its core for several milliseconds. Where pages and stores
//! share a core, that is how long every reader waits, unless the thread gives way sooner.

/// Giving way takes time too, so a longer list gets longer steps instead of more than these.
const MOST_STEPS: usize = 48;
/// Keeps a statement or a command well within what a store accepts.
const LONGEST: usize = 2000;

/// The list in pieces of at least `shortest`, with the core offered to other threads between them.
pub fn of<T>(list: &[T], shortest: usize) -> impl Iterator<Item = &[T]> {
    let length = list.len().div_ceil(MOST_STEPS).clamp(shortest, LONGEST);
    list.chunks(length).enumerate().map(|(number, step)| {
        if number > 0 {
            std::thread::yield_now();
        }
        step
    })
}
