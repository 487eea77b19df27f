//! Calendar days in the site's time zone, and runs of them.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use jiff::civil::{Date, DateTime, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::named::named;
use super::refusal::Refusal;

const EPOCH: Date = date(1970, 1, 1);
const FORTNIGHT: i32 = 14;

/// A calendar day, counted from 1970-01-01.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(pub i32);

impl Day {
    pub fn of(moment: Timestamp, zone: &TimeZone) -> Self {
        zone.to_datetime(moment).date().into()
    }

    /// Today, given the latest day that the site has begun: a change of zone never moves it back.
    /// No two zones are more than two days apart, so a day later still came from a wrong clock.
    pub fn today(now: Timestamp, zone: &TimeZone, begun: Self) -> Self {
        let local = Self::of(now, zone);
        if begun > local + 2 { local } else { local.max(begun) }
    }

    pub fn date(self) -> Date {
        EPOCH.saturating_add(SignedDuration::from_hours(24 * i64::from(self.0)))
    }

    /// The fortnight that it is in. They follow each other from day 0.
    pub fn fortnight(self) -> Days {
        Days::ending(self + (FORTNIGHT - 1 - self.0.rem_euclid(FORTNIGHT)), FORTNIGHT)
    }

    /// The first moment after this day.
    pub fn end(self, zone: &TimeZone) -> Timestamp {
        zone.to_timestamp((self + 1).date().into()).unwrap_or(Timestamp::MAX)
    }
}

impl From<Date> for Day {
    fn from(date: Date) -> Self {
        Self((date.duration_since(EPOCH).as_hours() / 24) as i32)
    }
}

impl Add<i32> for Day {
    type Output = Self;

    fn add(self, days: i32) -> Self {
        Self(self.0 + days)
    }
}

impl Sub<i32> for Day {
    type Output = Self;

    fn sub(self, days: i32) -> Self {
        Self(self.0 - days)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date().fmt(f)
    }
}

impl FromStr for Day {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        Ok(wall_time(typed)?.date().into())
    }
}

/// A date with the year first and perhaps a time, with any separators: `2026-03-08T09:30`,
/// `2026/3/8 9:30`, `2026年3月8日`. Any other order is ambiguous, and refused.
fn wall_time(typed: &str) -> Result<DateTime, Refusal> {
    let parse = || {
        let separator = |c| "-/.:T 年月日时分秒：".contains(c);
        let mut numbers = typed.trim().split(separator).filter(|number| !number.is_empty());
        let year = numbers.next()?.parse().ok().filter(|year| (1900..9000).contains(year))?;
        let rest: Vec<i8> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let part = |index: usize| rest.get(index).copied().unwrap_or(0);
        let time = DateTime::new(year, part(0), part(1), part(2), part(3), part(4), 0);
        time.ok().filter(|_| rest.len() <= 5)
    };
    parse().ok_or_else(|| Refusal::new(|t| t.not_a_date).with(typed))
}

/// A moment typed with its offset, or else as the clocks of `zone` show it.
pub fn moment(typed: &str, zone: &TimeZone) -> Result<Timestamp, Refusal> {
    typed.trim().parse().or_else(|_| {
        let moment = zone.to_timestamp(wall_time(typed)?);
        moment.map_err(|_| Refusal::new(|t| t.not_a_date).with(typed))
    })
}

/// A run of days, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Days {
    pub first: Day,
    pub last: Day,
}

impl Days {
    /// More than the calendar has.
    pub const EVER: Self = Self { first: Day(-10_000_000), last: Day(10_000_000) };

    pub fn ending(last: Day, length: i32) -> Self {
        Self { first: last - (length - 1), last }
    }

    pub fn length(self) -> i32 {
        self.last.0 - self.first.0 + 1
    }

    /// The run of the same length that ends just before this one.
    pub fn before(self) -> Self {
        Self::ending(self.first - 1, self.length())
    }

    /// The longest stretch of these days that cuts no fortnight.
    pub fn whole_fortnights(self) -> Option<Self> {
        let first = (self.first - 1).fortnight().last + 1;
        let last = (self.last + 1).fortnight().first - 1;
        (first <= last).then_some(Self { first, last })
    }

    pub fn iter(self) -> impl Iterator<Item = Day> {
        (self.first.0..=self.last.0).map(Day)
    }
}

named! {
    /// How far back a ranking looks. Each period includes today.
    pub enum Period {
        Day = "day",
        Week = "week",
        Month = "month",
        All = "all",
    }
}

impl Period {
    pub fn days(self, today: Day) -> Option<Days> {
        let length = match self {
            Self::Day => 1,
            Self::Week => 7,
            Self::Month => 30,
            Self::All => return None,
        };
        Some(Days::ending(today, length))
    }
}
