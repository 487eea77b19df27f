//! How much room a disk has left.

use std::path::Path;

/// With less than this, a long article or a photo may not fit.
const LEAST_BYTES: u64 = 4 << 20;

pub fn is_full(folder: &Path) -> bool {
    // A network drive may report no size at all.
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_BYTES
    })
}
