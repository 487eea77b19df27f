//! The memory that heavy work shares: images, rendering, search, import and long pages.
//!
//! A job says beforehand how much it may take, and waits until that much is free. Light jobs have a
//! queue of their own, so a reader's search never waits behind thirty photos. A job must not wait for
//! a second share while it holds one.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::allocator::Frugal;

/// The most that one job can have, and all heavy jobs together.
pub const HEAVY_BYTES: usize = 176 << 20;
const LIGHT_BYTES: usize = 40 << 20;
const LARGEST_LIGHT_JOB: usize = LIGHT_BYTES / 2;
/// What a slow job asks for at least, so that it never holds up the light ones.
pub const LEAST_HEAVY_JOB: usize = LARGEST_LIGHT_JOB + 1;
/// It also bounds how many jobs hold a thread.
const LEAST_SHARE: usize = 1 << 20;
/// What a job of this size frees goes straight back to the system.
const WORTH_RETURNING: usize = 8 << 20;

pub struct Budget {
    heavy: Arc<Semaphore>,
    light: Arc<Semaphore>,
}

/// A share of the budget, which goes back when it is dropped.
pub struct Share {
    _frugal: Option<Frugal>,
    _permit: OwnedSemaphorePermit,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            heavy: Arc::new(Semaphore::new(HEAVY_BYTES)),
            light: Arc::new(Semaphore::new(LIGHT_BYTES)),
        }
    }
}

impl Budget {
    /// Jobs are served in the order in which they asked. An estimate past the whole gets the whole.
    pub async fn reserve(&self, bytes: usize) -> Share {
        let is_heavy = bytes > LARGEST_LIGHT_JOB;
        let queue = if is_heavy { &self.heavy } else { &self.light };
        let permit =
            queue.clone().acquire_many_owned(bytes.clamp(LEAST_SHARE, HEAVY_BYTES) as u32).await;
        Share {
            _permit: permit.expect("it is never closed"),
            _frugal: (bytes > WORTH_RETURNING).then(Frugal::begin),
        }
    }

    pub fn reserve_blocking(&self, bytes: usize) -> Share {
        futures_executor::block_on(self.reserve(bytes))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn heavy_jobs_wait_their_turn_and_light_ones_pass_them() {
        let budget = Budget::default();
        let first = budget.reserve_blocking(usize::MAX);
        let mut second = Box::pin(budget.reserve(30 << 20));
        assert!((&mut second).now_or_never().is_none());
        assert!(budget.reserve(LARGEST_LIGHT_JOB).now_or_never().is_some());
        drop(first);
        assert!(second.now_or_never().is_some());
    }
}
