//! Temporary files that need a name. Each is locked while in use, so that one left by a killed process
//! can be told from the others and removed.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".hotpress-partial-";
/// For its owner alone.
pub const PRIVATE: u32 = 0o600;
/// For whoever the umask allows.
pub const SHARED: u32 = 0o666;

pub fn create_in(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let file =
        builder.prefix(PREFIX).permissions(PermissionsExt::from_mode(mode)).tempfile_in(folder)?;
    // A drive that has no locks takes none from `sweep` either, which then leaves the file alone.
    drop(file.as_file().lock());
    Ok(file)
}

/// Removes those that nobody is using.
pub fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            drop(fs::remove_file(entry.path()));
        }
    }
}
