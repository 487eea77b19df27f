//! Faults that are no outage: the server says so, and mends itself.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::process::Command;

use jiff::SignedDuration;
use serde_json::json;

use crate::harness::{Site, Stores, files_in, skip, within};

#[track_caller]
fn is_well_again(site: &Site) {
    within(30, "it is well again", || site.reader().health()["status"] == "ok");
}

#[test]
fn a_job_that_panics_is_reported_and_run_again() {
    let site = Site::new();
    let id = site.admin().writes(&[("title", "Due"), ("publish_at", "2026-11-15T12:30")]);
    site.make_panic(Some("schedule"));
    within(10, "health tells", || site.reader().health()["failing"] == json!(["schedule"]));
    site.leap_to(site.now() + SignedDuration::from_hours(1));
    site.make_panic(None);
    within(10, "it is published", || site.reader().opens(id).status == 200);
    is_well_again(&site);
}

#[test]
fn clicks_that_the_ledger_rejects_hold_up_nothing_else_and_are_kept() {
    let site = Site::new();
    let admin = site.admin();
    let ids = ["One", "Bad", "Three"].map(|title| admin.publishes(title));
    let later = admin.writes(&[("title", "Due"), ("publish_at", "2026-11-15T12:30")]);
    site.read(2, 1);
    site.flush();
    // One more click overflows it.
    site.sql(&format!("UPDATE ledger_days SET readers = {} WHERE article_id = 2", i64::MAX));
    ids.into_iter().for_each(|id| site.read(id, 2));
    within(10, "the others are stored", || [1, 3].map(|id| site.ledger_clicks(id)) == [2, 2]);
    within(10, "health tells", || site.reader().health()["failing"] == json!(["ledger"]));
    assert_eq!(site.reader().health()["database"], "up");
    site.leap_to(site.now() + SignedDuration::from_hours(1));
    within(10, "it is published", || {
        site.reader().get(&format!("/api/articles/{later}")).status == 200
    });

    site.sql("UPDATE ledger_days SET readers = 1 WHERE article_id = 2");
    is_well_again(&site);
    assert_eq!(site.ledger_clicks(2), 3);
}

/// Copies every table, and returns what puts the copies in their place, as loading a dump does.
fn dump(site: &Site) -> impl Fn() {
    let tables = [
        "articles",
        "writings",
        "renderings",
        "revisions",
        "ledger_days",
        "ledger_totals",
        "batches",
        "site",
    ];
    tables.iter().for_each(|table| {
        drop(site.sql(&format!("CREATE TABLE old_{table} AS SELECT * FROM {table}")))
    });
    move || {
        for table in tables {
            site.sql(&format!("DELETE FROM {table}"));
            site.sql(&format!("INSERT INTO {table} SELECT * FROM old_{table}"));
        }
    }
}

#[test]
fn an_older_dump_under_a_running_server_is_followed() {
    let site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    let kept = admin.publishes("Kept");
    site.flush();
    let load = dump(&site);
    let lost = admin.publishes("Lost");
    admin.edits(kept, &[("title", "Edited")]);
    [kept, lost].into_iter().for_each(|id| site.read(id, 2));
    site.flush();

    load();
    let next = admin.publishes("Next");
    site.flush();
    assert_eq!(
        reader.get("/").texts(".entry h2, .entry .clicks"),
        ["Next", "0 clicks", "Kept", "0 clicks"]
    );
    assert_eq!((next, reader.opens(lost).status), (3, 404));
    assert_eq!(reader.get("/search?q=text").linked("#results h2 a"), [next, kept]);
    admin.edits(kept, &[("title", "Edited again")]);
    assert_eq!(reader.opens(kept).texts("h1"), ["Edited again"]);
    is_well_again(&site);
}

#[test]
fn a_restore_beside_a_live_node_is_followed() {
    let Some(stores) = Stores::servers() else { return };
    let site = Site::on(stores, |_| {});
    let admin = site.admin();
    let kept = admin.publishes("Kept");
    site.hotpress(&["backup", "blog.tar.gz"]);
    site.read(admin.publishes("Lost"), 3);
    site.flush();
    site.hotpress(&["restore", "--force", "--data", "elsewhere", "blog.tar.gz"]);
    let next = admin.publishes("Next");
    [kept, next].into_iter().for_each(|id| site.read(id, 1));
    site.flush();
    assert_eq!((site.hot(), site.ledger_clicks(next)), (vec![(3, 1), (kept, 1)], 1));
    assert_eq!(site.redis_board("clicks"), Some(site.hot()));
    site.hotpress(&["doctor"]);
}

#[test]
fn a_damaged_search_index_is_rebuilt() {
    let site = Site::new();
    let id = site.admin().publishes("Findable");
    site.flush();
    for file in files_in(&site.data().join("search"))
        .iter()
        .filter(|file| file.extension().is_some_and(|end| end == "store"))
    {
        let garbage = vec![0xff; file.metadata().unwrap().len() as usize / 3];
        fs::File::options().write(true).open(file).unwrap().write_all(&garbage).unwrap();
    }
    let search = || site.reader().get("/search?q=findable");
    search().expect(503);
    within(20, "it is found again", || search().linked("#results h2 a") == [id]);
    is_well_again(&site);
    site.hotpress(&["doctor"]);
}

#[test]
fn the_doctor_finds_a_damaged_page_of_the_database() {
    let mut site = Site::on(Stores::embedded(), |_| {});
    site.admin().publishes("Stored");
    site.stop();
    site.sql("PRAGMA wal_checkpoint(TRUNCATE)");
    let page = site.number("SELECT rootpage FROM sqlite_schema WHERE name = 'revisions'");
    let mut file =
        fs::File::options().write(true).open(site.data().join("hotpress.sqlite")).unwrap();
    file.seek(SeekFrom::Start((page as u64 - 1) * 4096)).unwrap();
    file.write_all(&[0; 4096]).unwrap();
    assert!(site.refusal(&["doctor"]).contains("wrong with the database"));
}

#[test]
fn today_and_the_feeds_recover_when_the_clock_does() {
    let mut site = Site::new();
    let (admin, reader, now) = (site.admin(), site.reader(), site.now());
    let first = admin.publishes("First");
    admin.submits("/admin/rankings/1/boost", &[("points", "500"), ("until", "2026-12-01")]);
    let today = site.blog().today();
    site.pass_days(365);
    let held = reader.get("/feed.xml").header("last-modified").to_owned();
    site.set_time(now);

    admin.publishes("Second");
    reader.with("if-modified-since", &held).get("/feed.xml").expect(200);
    site.read(first, 1);
    assert_eq!((site.blog().today(), site.trending()), (today, vec![(first, 510)]));
    site.restart();
    assert_eq!(site.blog().today(), today);
}

/// In a mount namespace of its own, the data folder is a disk of 8 MiB.
#[test]
fn a_full_disk_is_named_and_the_blog_can_still_be_backed_up() {
    let stores = Stores::embedded();
    if !Command::new("unshare").args(["-Urm", "true"]).status().is_ok_and(|status| status.success())
    {
        return skip("it needs a mount namespace");
    }
    let script = r#"set -e; mkdir data; mount -t tmpfs -o size=8m none data
        "$0" settings title Kept; cat /dev/zero > data/filler || true
        "$0" doctor 2>&1 || true; "$0" backup blog.tar.gz"#;
    let mut command = Command::new("unshare");
    command
        .args(["-Urm", "sh", "-c", script, env!("CARGO_BIN_EXE_hotpress")])
        .current_dir(stores.folder.path());
    let output = command.env_remove("DATABASE_URL").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("is full"), "{output:?}");
    stores.hotpress(&["restore", "blog.tar.gz"]);
    assert_eq!(stores.hotpress(&["settings", "title"]), "Kept\n");
}
