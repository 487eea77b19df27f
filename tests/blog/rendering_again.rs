//! Stored HTML follows the renderer, after an upgrade and after a restore.

use crate::harness::{Site, Stores};

const FORGED: &str = "<p>Use vector</p><script>alert(1)</script>";

fn site_with_old_html(stores: Stores) -> Site {
    let mut site = Site::on(stores, |_| {});
    site.set("moderation", "none");
    let admin = site.admin();
    admin.writes(&[("title", "Old"), ("body", "Use vector<int> here.")]);
    admin.writes(&[("title", "Summed up"), ("body", "Text"), ("summary", "My own")]);
    site.reader().comments(1, "3~5 or 4~6");
    site.flush();
    site.stop();
    site.sql(&format!("UPDATE renderings SET html = '{FORGED}'"));
    site.sql(&format!("UPDATE comments SET html = '{FORGED}'"));
    site.sql("UPDATE articles SET summary = 'Use vector' WHERE id = 1");
    site
}

#[track_caller]
fn is_rendered_anew(site: &Site) {
    site.flush();
    let reader = site.reader();
    assert_eq!(reader.opens(1).texts(".prose"), ["Use vector<int> here.", "3~5 or 4~6"]);
    assert_eq!(reader.get("/").texts(".entry p"), ["My own", "Use vector<int> here."]);
    assert_eq!(reader.get("/search?q=int").linked("#results h2 a"), [1]);
}

#[test]
fn an_upgrade_renders_old_texts_again_and_changes_no_date() {
    let mut site = site_with_old_html(Stores::new());
    site.sql("UPDATE renderings SET renderer = 0");
    site.sql("UPDATE comments SET renderer = 0");
    let dates =
        "SELECT published_at, updated_at, version, (SELECT COUNT(*) FROM revisions) FROM articles";
    let before = site.sql(dates);
    site.pass_days(3);
    site.start();
    is_rendered_anew(&site);
    assert_eq!(site.sql(dates), before);
    assert_eq!(site.reader().get("/feed.xml").texts("updated"), ["2026-11-15T12:00:00Z"; 3]);
}

#[test]
fn a_backups_html_is_sanitised_at_once_and_then_rendered_again() {
    let (source, stores) = (site_with_old_html(Stores::embedded()), Stores::new());
    let file = source.folder.path().join("blog.tar.gz");
    source.hotpress(&["backup", file.to_str().unwrap()]);
    stores.hotpress(&["restore", file.to_str().unwrap()]);
    assert!(!stores.dump().concat().contains("<script>"));
    is_rendered_anew(&Site::on(stores, |_| {}));
}

#[test]
fn a_text_that_is_past_todays_limits_keeps_its_html_and_holds_up_no_other() {
    let mut site = site_with_old_html(Stores::new());
    site.sql(&format!("UPDATE writings SET body = '{}' WHERE article_id = 2", "*".repeat(400_000)));
    site.sql("UPDATE renderings SET renderer = 0, html = '<p>Kept</p>'");
    site.sql("UPDATE comments SET renderer = 0");
    site.start();
    is_rendered_anew(&site);
    assert_eq!(site.reader().opens(2).texts(".prose"), ["Kept"]);
}
