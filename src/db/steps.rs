//! Writing a long list in short steps, so that a batch of clicks does not hold the pages up.
//!
//! A scheduler leaves a busy thread on its core for several milliseconds. Where pages and the database
//! share a core, that is how long every reader waits, unless the writer gives way sooner.

use std::time::{Duration, Instant};
use std::{iter, thread};

use super::Location;

/// About a millisecond of a database's work.
const SHORT: usize = 128;
const LONG: usize = 2000;
/// Long enough to answer the readers who waited for a step. A mere yield often returns at once.
const PAUSE: Duration = Duration::from_millis(2);
/// Giving way takes time, and other writers wait meanwhile. After this much, a change hurries.
const LEISURE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy)]
pub(super) struct Steps {
    short_until: Instant,
}

impl Steps {
    /// With a database on another machine, short steps would only be more round trips.
    pub fn from_now(location: &Location) -> Self {
        let leisure = if location.is_on_this_machine() { LEISURE } else { Duration::ZERO };
        Self { short_until: Instant::now() + leisure }
    }

    pub fn through<T>(self, mut rest: &[T]) -> impl Iterator<Item = &[T]> {
        let mut has_begun = false;
        iter::from_fn(move || {
            let is_short = Instant::now() < self.short_until;
            let step = rest.split_off(..rest.len().min(if is_short { SHORT } else { LONG }));
            let step = step.filter(|step| !step.is_empty())?;
            if std::mem::replace(&mut has_begun, true) && is_short {
                thread::sleep(PAUSE);
            }
            Some(step)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_cover_their_list_and_are_long_once_there_is_no_leisure() {
        let list: Vec<_> = (0..4100).collect();
        let lengths = |steps: Steps| {
            assert!(steps.through(&list).flatten().eq(&list));
            steps.through(&list).map(<[_]>::len).collect::<Vec<_>>()
        };
        let at_leisure = Steps { short_until: Instant::now() + Duration::from_secs(3600) };
        assert_eq!(lengths(at_leisure), [&[128; 32][..], &[4]].concat());

        let at = |host| Location::new(Some(&format!("mysql://a@{host}/b")), "".as_ref()).unwrap();
        assert_eq!(lengths(Steps::from_now(&at("db.example"))), [2000, 2000, 100]);
        let hosts = ["localhost", "127.0.0.1:3307", "[::1]", "10.0.0.1"];
        assert_eq!(hosts.map(|host| at(host).is_on_this_machine()), [true, true, true, false]);
    }
}
