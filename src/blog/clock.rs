//! The time, which tests set for themselves.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

/// Clocks that are closer than this agree.
const TOLERANCE: SignedDuration = SignedDuration::from_mins(1);
/// How long the machine's clock must hold to a leap forward before it is believed.
const DOUBT: Duration = Duration::from_secs(60);

pub trait Clock: Send + Sync {
    fn now(&self) -> Timestamp;

    /// Sets this clock by the machine's and the database's. Fails with how they disagree, if they do.
    fn adjust(&self, _database: Option<Timestamp>) -> Result<(), String> {
        Ok(())
    }
}

/// The machine's clock, less its leaps into the future: what those would publish cannot be taken back.
pub struct SystemClock {
    started: Instant,
    /// The time at `started`, in microseconds.
    origin: AtomicI64,
    leapt: Mutex<Option<Instant>>,
}

impl Default for SystemClock {
    fn default() -> Self {
        let origin = Timestamp::now().as_microsecond().into();
        Self { started: Instant::now(), origin, leapt: Mutex::default() }
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        let now = self.origin.load(Ordering::Relaxed) + self.started.elapsed().as_micros() as i64;
        Timestamp::from_microsecond(now).unwrap_or(Timestamp::MAX)
    }

    fn adjust(&self, database: Option<Timestamp>) -> Result<(), String> {
        self.follow(Timestamp::now(), database, DOUBT)
    }
}

impl SystemClock {
    /// Of two clocks that disagree it goes by the earlier.
    fn follow(
        &self,
        machine: Timestamp,
        database: Option<Timestamp>,
        doubt: Duration,
    ) -> Result<(), String> {
        let dissenting =
            database.filter(|&database| machine.duration_since(database).abs() > TOLERANCE);
        let lead =
            dissenting.map_or(machine, |database| database.min(machine)).duration_since(self.now());
        let mut leapt = self.leapt.lock();
        if lead > TOLERANCE && leapt.get_or_insert_with(Instant::now).elapsed() < doubt {
            return Err(format!("this machine's clock has leapt to {machine:.0}"));
        }
        *leapt = None;
        self.origin.fetch_add(lead.as_micros() as i64, Ordering::Relaxed);
        match dissenting {
            Some(database) => {
                Err(format!("this machine says {machine:.0}, and the database {database}"))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const YEAR: SignedDuration = SignedDuration::from_hours(24 * 365);

    fn is_near(clock: &SystemClock, time: Timestamp) -> bool {
        clock.now().duration_since(time).abs() < TOLERANCE
    }

    #[test]
    fn a_leap_forward_is_believed_only_if_it_lasts_and_a_step_back_at_once() {
        let (clock, now) = (SystemClock::default(), Timestamp::now());
        assert!(clock.follow(now + YEAR, Some(now + YEAR), DOUBT).is_err() && is_near(&clock, now));
        assert!(
            clock.follow(now + YEAR, None, Duration::ZERO).is_ok() && is_near(&clock, now + YEAR)
        );
        assert!(clock.follow(now, None, DOUBT).is_ok() && is_near(&clock, now));
    }

    #[test]
    fn a_machine_that_is_ahead_of_the_database_says_so_and_goes_by_the_database() {
        let (clock, now) = (SystemClock::default(), Timestamp::now());
        assert!(
            clock.follow(now + YEAR, Some(now), Duration::ZERO).is_err() && is_near(&clock, now)
        );
        assert!(
            clock.follow(now, Some(now + YEAR), Duration::ZERO).is_err() && is_near(&clock, now)
        );
    }
}
