//! The limit on open files, which every connection counts against.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// More than a server can use, and no more than any system allows.
const ENOUGH: u64 = 10_240;

/// Raises the soft limit, which is often only 1,024, as far as is useful and allowed. Returns it.
pub fn raise_limit() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let (current, wanted) = (current.unwrap_or(u64::MAX), maximum.unwrap_or(ENOUGH).min(ENOUGH));
    let raised = Rlimit { current: Some(wanted), maximum };
    if current < wanted && setrlimit(Resource::Nofile, raised).is_ok() { wanted } else { current }
}
