//! Making the allocator give freed memory back at once while heavy work runs.
//!
//! jemalloc otherwise keeps it for ten seconds, for each thread's arena apart. That suits requests,
//! but several large jobs in a row would then take as much as all of them at once.

use parking_lot::Mutex;

/// How many [`Frugal`] there are.
static HOLDERS: Mutex<usize> = Mutex::new(0);
const USUAL_DELAY_MS: isize = 10_000;

/// Freed memory goes back to the system at once for as long as one of these lives.
pub struct Frugal(());

impl Frugal {
    pub fn begin() -> Self {
        let mut holders = HOLDERS.lock();
        *holders += 1;
        if *holders == 1 {
            keep_freed_memory_for(0);
        }
        Self(())
    }
}

impl Drop for Frugal {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock();
        *holders -= 1;
        if *holders == 0 {
            keep_freed_memory_for(USUAL_DELAY_MS);
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_memory_for(milliseconds: isize) {
    use tikv_jemalloc_ctl::{Access, Name, arenas};
    let existing = (0..arenas::narenas::read().unwrap_or(0)).map(|index| format!("arena.{index}"));
    for arena in existing.chain(["arenas".into()]) {
        let name = format!("{arena}.dirty_decay_ms\0");
        // SAFETY: jemalloc documents both keys as an `ssize_t` that any thread may write.
        #[allow(unsafe_code)]
        let key = unsafe { Name::<isize>::new(name.as_bytes()) };
        // It fails for an arena that no thread has used yet, which will take the value of `arenas`.
        let _ = key.and_then(|key| key.write(milliseconds));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn keep_freed_memory_for(_milliseconds: isize) {}
