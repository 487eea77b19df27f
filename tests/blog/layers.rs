//! The layout in `docs/architecture.md` holds.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::harness::files_in;

const STORES: [&str; 6] = ["db", "scoreboard", "search", "media", "mail", "formats"];

fn depth(layer: &str) -> Option<usize> {
    [&["cli"][..], &["web"], &["blog"], &STORES, &["domain", "system"]]
        .iter()
        .position(|level| level.contains(&layer))
}

#[test]
fn imports_point_one_way_and_each_library_has_one_user() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let import = Regex::new(r"crate::(\w+)").unwrap();
    let owned = [
        ("actix_web", "web"),
        ("askama", "web"),
        ("diesel", "db"),
        ("use ::redis", "scoreboard"),
        ("tantivy::", "search"),
        ("Html::stored", "db"),
    ];
    for file in files_in(&source).iter().filter(|file| file.parent() != Some(&source)) {
        let layer = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let text = fs::read_to_string(file).unwrap();
        for used in import.captures_iter(&text).map(|found| found.get(1).unwrap().as_str()) {
            assert!(used == layer || depth(used) > depth(layer), "{file:?} imports {used}");
        }
        for (name, owner) in owned {
            assert!(layer == owner || !text.contains(name), "{file:?} uses {name}");
        }
        assert!(
            layer != "domain"
                || !["::now()", "std::fs", "std::io"].iter().any(|impure| text.contains(impure)),
            "{file:?}"
        );
    }
}
