//! Moving out.

use std::process::Command;

use image::ImageFormat;

use crate::harness::{Site, files_in, sample};
use crate::images::encoded;

/// All that an export is to keep.
fn kept(site: &Site) -> Vec<Vec<Vec<String>>> {
    let queries = [
        "SELECT id, kind, status, author_name, title, slug, tags, summary, cover, published_at FROM articles WHERE in_bin = 0 ORDER BY id",
        "SELECT w.* FROM writings w JOIN articles a ON a.id = w.article_id WHERE in_bin = 0 ORDER BY id",
        "SELECT article_id, clicks, comments FROM ledger_totals WHERE article_id > 0 AND clicks + comments > 0 ORDER BY article_id",
        "SELECT article_id, name, body, state, written_at, parent_id IS NULL FROM comments ORDER BY article_id, written_at, body",
    ];
    queries.map(|query| site.sql(query)).into()
}

fn round_trip(site: &Site) -> (Site, std::path::PathBuf) {
    site.flush();
    let folder = site.folder.path().join("export");
    site.hotpress(&["export", folder.to_str().unwrap()]);
    let built = Command::new("hugo").current_dir(&folder).output().unwrap();
    assert!(
        built.status.success(),
        "{}{}",
        String::from_utf8_lossy(&built.stdout),
        String::from_utf8_lossy(&built.stderr)
    );
    let copy = Site::new();
    copy.import(&folder, &[]);
    for (ours, theirs) in kept(&copy).concat().iter().zip(kept(site).concat()) {
        assert_eq!(*ours, theirs);
    }
    assert_eq!(kept(&copy).concat().len(), kept(site).concat().len());
    (copy, folder)
}

#[test]
fn an_export_is_built_by_hugo_and_imported_without_loss() {
    let site = Site::new();
    site.set_time("2024-01-01T00:00:00Z".parse().unwrap());
    let author = site.author("author");
    author.presses("delete", author.publishes("Binned"));
    let url = author.send("POST", "/upload", &encoded(ImageFormat::Png)).json()["url"]
        .as_str()
        .unwrap()
        .to_owned();
    let body = format!(
        "\n\n---\ntitle: no\n---\n![]({url}) {{{{< x >}}}} `{{{{% open-angle %}}}}` {{{{</* y */>}}}} {{% raw %}} [a](b.md)  "
    );
    let id = author.writes(&[
        ("title", "\"Odd\": 前😀 <b> #1"),
        ("body", &body),
        ("tags", "C/C++, 1.10, true"),
        ("summary", "A\u{2028}b"),
        ("cover", &url),
    ]);
    author.writes(&[("title", "🎉"), ("status", "draft")]);
    author.writes(&[("title", "Later"), ("publish_at", "2999-01-01")]);
    author.submits("/create", &[("title", "About"), ("kind", "page")]);
    site.read(id, 3);
    site.reader().comments(id, "Waiting \"still\"\nhere");
    author.comments(id, "Mine");

    let (copy, folder) = round_trip(&site);
    copy.reader().get(&url).expect(200);
    let built = std::fs::read_to_string(&files_in(&folder.join("public/article/2"))[0]).unwrap();
    assert!(built.contains("{{&lt; x &gt;}}"), "{built}");
    assert!(site.import(&folder, &[]).contains("4 already here"));
    assert!(site.refusal(&["export", folder.to_str().unwrap()]).contains("not empty"));
}

#[test]
fn so_is_an_export_of_all_the_samples() {
    let Some(samples) = sample("") else { return };
    let site = Site::new();
    for source in ["markdown", "ghost/ghost-cli-4.x.json", "wxr/themeunittestdata.wordpress.xml"] {
        site.import(&samples.join(source), &[]);
    }
    assert_eq!(round_trip(&site).0.moved("/?p=1178"), site.moved("/?p=1178"));
}

#[test]
fn an_article_that_takes_a_purged_id_takes_neither_its_figures_nor_its_page() {
    let site = Site::new();
    let (admin, folder) = (site.admin(), site.folder.path().join("export"));
    site.set("hot.period", "week");
    site.set_time("2024-01-01T00:00:00Z".parse().unwrap());
    let id = admin.publishes("Here twice");
    site.hotpress(&["export", folder.to_str().unwrap()]);
    (0..20).for_each(|_| drop(admin.comments(id, "Purged with it")));
    site.read(id, 3);
    site.pass_days(1);
    assert_eq!((site.hot(), site.trending()), (vec![(id, 3)], vec![(id, 20)]));

    admin.presses("delete", id);
    admin.presses("purge", id);
    site.flush();
    site.import(&folder, &[]);
    assert_eq!((site.clicks(id), site.hot(), site.trending()), (0, vec![], vec![]));
    assert!(!site.reader().opens(id).text.contains("Purged with it"));
}
