//! Limits on how often something may happen. Each node counts for itself, in bounded memory.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use quick_cache::sync::Cache;

const KEYS: usize = 50_000;

pub struct Throttles {
    pub comments: Throttle,
    pub marks: Throttle,
    pub sign_ins: Throttle,
}

impl Default for Throttles {
    fn default() -> Self {
        Self {
            comments: Throttle::new(SignedDuration::from_mins(1)),
            marks: Throttle::new(SignedDuration::from_mins(1)),
            sign_ins: Throttle::new(SignedDuration::from_mins(super::sign_ins::THROTTLE_MINUTES)),
        }
    }
}

pub struct Throttle {
    window: SignedDuration,
    /// Keys are kept only as digests.
    secret: RandomState,
    recent: Cache<u64, Arc<Mutex<VecDeque<Timestamp>>>>,
}

impl Throttle {
    fn new(window: SignedDuration) -> Self {
        Self { window, secret: RandomState::new(), recent: Cache::new(KEYS) }
    }

    /// Counts one more, unless there have been `limit` within the window already.
    pub fn admit(&self, key: impl Hash, limit: u32, now: Timestamp) -> bool {
        let fresh = || Ok::<_, Infallible>(Arc::default());
        let Ok(times) = self.recent.get_or_insert_with(&self.secret.hash_one(key), fresh);
        let mut times = times.lock();
        // A time that is still to come was counted by a clock that has since gone back.
        times.retain(|&time| now.duration_since(time).abs() < self.window);
        let admitted = times.len() < limit as usize;
        if admitted {
            times.push_back(now);
        }
        admitted
    }

    /// Takes back the last one counted.
    pub fn forgive(&self, key: impl Hash) {
        if let Some(times) = self.recent.get(&self.secret.hash_one(key)) {
            times.lock().pop_back();
        }
    }
}
