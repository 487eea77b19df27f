//! A real server by the production path, the people who visit it, and a look into its stores.

mod browser;
mod node;
mod page;
mod process;
mod relay;
mod site;
mod stores;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use browser::{Browser, CHROME, PASSWORD};
pub use page::Page;
pub use process::{Daemon, free_port};
pub use relay::Relay;
pub use site::Site;
pub use stores::{Stores, query_mysql};

pub type Id = i64;
pub const NONE: [Id; 0] = [];

/// Says that a test was skipped, past the test runner's capture of its output.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let line = format!("skipped {}: {reason}\n", thread.name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Something in the folder of other people's data, which is no part of this repository.
pub fn sample(name: &str) -> Option<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    let folder = std::env::var_os("HOTPRESS_SAMPLES").map_or(beside, PathBuf::from);
    if !folder.is_dir() {
        skip("there is no folder of samples");
        return None;
    }
    Some(folder.join(name))
}

/// Every file under a folder, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] })
        .collect()
}

/// For promises about the real clock: waits until `holds`, and fails if that takes too long.
#[track_caller]
pub fn within(seconds: u64, what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(seconds);
    while !holds() {
        assert!(Instant::now() < deadline, "not within {seconds} s: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
