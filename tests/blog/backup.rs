//! Backing up and restoring.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use image::ImageFormat;

use crate::harness::{Site, Stores, files_in};
use crate::images::encoded;

/// A blog with rows in every table.
fn full_site(stores: Stores) -> Site {
    let site = Site::on(stores, |_| {});
    let admin = site.admin();
    site.set("title", "007");
    let url = admin.send("POST", "/upload", &encoded(ImageFormat::Png)).json()["url"]
        .as_str()
        .unwrap()
        .to_owned();
    let id = admin.writes(&[
        ("title", "前😀𠮷后"),
        ("body", &format!("'?' \\ \0 ![]({url})")),
        ("tags", "42"),
    ]);
    site.import(&site.files(&[("2020-01-02-old.md", b"# Imported\nText")]), &[]);
    site.reader().with("referer", "https://example.org/").opens(id);
    site.reader().presses("like", id);
    site.reader().comments(id, "NULL");
    admin.rules("approve", &admin.queue("waiting"));
    admin.submits("/admin/rankings/1/boost", &[("points", "5"), ("until", "2999-01-01")]);
    site.flush();
    site
}

fn back_up(stores: &Stores) -> String {
    let file = stores.folder.path().join("blog.tar.gz").to_str().unwrap().to_owned();
    stores.hotpress(&["backup", &file]);
    file
}

fn media(stores: &Stores) -> Vec<Vec<u8>> {
    files_in(&stores.data().join("media")).iter().map(|file| fs::read(file).unwrap()).collect()
}

#[track_caller]
fn is_the_full_site(stores: Stores) {
    let site = Site::on(stores, |_| {});
    site.flush();
    assert_eq!((site.hot(), site.trending()), (vec![(1, 1)], vec![(1, 165)]));
    assert_eq!(
        site.reader().get("/search?q=%E5%89%8D").texts(".brand, #results h2"),
        ["007", "前😀𠮷后"]
    );
    site.reader().get(&site.reader().opens(1).attributes(".prose img", "src")[0]).expect(200);
    assert_eq!(site.moved("/2020/01/02/old/"), "/article/2/old");
    assert_eq!(site.admin().publishes("Next"), 3);
}

#[test]
fn from_sqlite_to_the_set_up_under_test_and_back_no_row_changes() {
    let first = full_site(Stores::embedded());
    // More than one piece of a table.
    first.sql("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000) INSERT INTO referrers SELECT i, 1, 'a.example', 1 FROM n");
    let (second, third) = (Stores::new(), Stores::embedded());
    second.hotpress(&["restore", &back_up(&first)]);
    third.hotpress(&["restore", &back_up(&second)]);
    let tables: std::collections::BTreeSet<_> =
        first.dump().iter().map(|row| row.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(tables.len(), 14);
    assert!(second.dump() == first.dump() && third.dump() == first.dump());
    assert_eq!(media(&third), media(&first));
    is_the_full_site(second);
}

#[test]
fn a_damaged_backup_or_a_blog_that_is_not_empty_is_refused_and_nothing_changes() {
    let source = full_site(Stores::embedded());
    let (file, mut site) = (back_up(&source), Site::new());
    site.read(site.admin().publishes("Here before"), 9);
    assert!(site.refusal(&["restore", "--force", &file]).contains("stop the server"));
    site.stop();
    let (before, whole) = (site.dump(), fs::read(&file).unwrap());
    assert!(site.refusal(&["restore", &file]).contains("not empty"));

    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for bytes in
        [&whole[..0], &whole[..100], &whole[..whole.len() / 2], &whole[..whole.len() - 1], &flipped]
    {
        fs::write(&file, bytes).unwrap();
        assert!(site.refusal(&["restore", "--force", &file]).contains("backup"));
        assert!(site.dump() == before && media(&site).is_empty());
    }
    fs::write(&file, whole).unwrap();
    site.hotpress(&["restore", "--force", &file]);
    assert!(site.redis.is_none() || site.ask_redis::<i64>(&["DBSIZE"]) == 0);
    site.start();
    site.flush();
    assert_eq!(
        (site.hot(), site.reader().get("/search?q=before").has("#results h2")),
        (vec![(1, 1)], false)
    );
}

#[test]
fn no_path_in_a_backup_leaves_the_media_folder() {
    let (source, target) = (full_site(Stores::embedded()), Stores::new());
    let file = back_up(&source);
    let mut archive = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(fs::File::open(&file).unwrap()), &mut archive)
        .unwrap();
    let manifest = &archive[..512
        + tar::Header::from_byte_slice(&archive[..512]).size().unwrap().next_multiple_of(512)
            as usize];
    for (path, kind) in [
        ("media/../escaped", tar::EntryType::Regular),
        ("/media/escaped", tar::EntryType::Regular),
        ("media/link", tar::EntryType::Symlink),
    ] {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(kind);
        header.set_size(0);
        header.set_cksum();
        let forged = [manifest, header.as_bytes()].concat();
        std::io::copy(
            &mut flate2::read::GzEncoder::new(&forged[..], Default::default()),
            &mut fs::File::create(&file).unwrap(),
        )
        .unwrap();
        assert!(target.refusal(&["restore", &file]).contains("which no backup should"));
    }
    assert!(!target.data().join("escaped").exists() && media(&target).is_empty());
}

#[test]
fn a_backup_taken_under_load_is_of_one_moment() {
    let (site, done) = (full_site(Stores::new()), AtomicBool::new(false));
    let file = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                site.read(1, 3);
                site.reader().presses("like", 1);
            }
        });
        crate::harness::within(20, "the load is on", || site.reader().count_of(1, "likes") > 1);
        let file = back_up(&site);
        done.store(true, Ordering::Relaxed);
        file
    });
    let copy = Stores::embedded();
    copy.hotpress(&["restore", &file]);
    assert!(copy.ledger_clicks(1) > 0 && copy.number("SELECT COUNT(*) FROM marks") > 1);
    copy.hotpress(&["doctor"]);
}

/// What each released format version wrote of `full_site`, which every later version must open.
#[test]
fn the_database_and_the_backup_of_each_release_open_whole() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases");
    if let Ok(version) = std::env::var("HOTPRESS_KEEP_RELEASE") {
        let (site, folder) = (full_site(Stores::embedded()), releases.join(version));
        fs::create_dir_all(&folder).unwrap();
        fs::copy(back_up(&site), folder.join("backup.tar.gz")).unwrap();
        site.sql(&format!("VACUUM INTO '{}'", folder.join("hotpress.sqlite").display()));
    }
    for release in releases.read_dir().unwrap().map(|release| release.unwrap().path()) {
        let (restored, opened) = (Stores::new(), Stores::embedded());
        for stores in [&restored, &opened] {
            stores.hotpress(&["restore", release.join("backup.tar.gz").to_str().unwrap()]);
        }
        // The restore leaves the media there for the old database.
        ["-wal", "-shm"].iter().for_each(|end| {
            drop(fs::remove_file(opened.data().join(format!("hotpress.sqlite{end}"))))
        });
        fs::write(
            opened.data().join("hotpress.sqlite"),
            fs::read(release.join("hotpress.sqlite")).unwrap(),
        )
        .unwrap();
        opened.hotpress(&["doctor"]);
        assert_eq!(opened.dump(), restored.dump());
        is_the_full_site(restored);
        is_the_full_site(opened);
    }
}

#[test]
fn an_id_is_not_given_again_after_a_purge_and_a_restore() {
    let (source, target) = (Site::on(Stores::embedded(), |_| {}), Stores::new());
    let admin = source.admin();
    let [kept, purged] = ["Kept", "Purged"].map(|title| admin.publishes(title));
    admin.comments(purged, "Gone too");
    ["delete", "purge"].into_iter().for_each(|button| drop(admin.presses(button, purged)));
    target.hotpress(&["restore", &back_up(&source)]);
    let site = Site::on(target, |_| {});
    assert_eq!(site.admin().publishes("Next"), 3);
    assert!(site.admin().comments(kept, "Next").header("location").ends_with("#comment-2"));
}

#[test]
fn what_a_killed_backup_or_import_leaves_is_removed_by_the_next_run() {
    let mut site = Site::new();
    site.stop();
    let left = [site.folder.path().into(), site.data(), site.data().join("media")]
        .map(|folder| folder.join(".hotpress-partial-1"));
    left.iter().for_each(|file| fs::write(file, "half").unwrap());
    let in_use = site.data().join(".hotpress-partial-2");
    let holder = fs::File::create(&in_use).unwrap();
    holder.lock().unwrap();
    back_up(&site);
    site.start();
    assert!(in_use.exists() && !left.iter().any(|file| file.exists()));
}
