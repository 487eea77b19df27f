//! Moving in from WordPress.

use std::path::PathBuf;

use image::ImageFormat;

use crate::harness::{NONE, Site, sample};
use crate::images::encoded;

fn export(site: &Site, items: &[String]) -> PathBuf {
    let xml = format!(
        "\u{feff}<br /><b>Warning</b>: from PHP\n<?xml version=\"1.0\"?><rss xmlns:wp=\"http://wordpress.org/export/1.2/\"><channel>\
         <link>https://www.old.example</link><wp:author><wp:author_id>3</wp:author_id><wp:author_login>w</wp:author_login>\
         <wp:author_display_name>The Writer</wp:author_display_name></wp:author>{}</channel></rss>",
        items.concat()
    );
    site.files(&[("export.xml", xml.as_bytes())]).join("export.xml")
}

/// A published post, unless `more` says otherwise.
fn item(id: u32, content: &str, more: &str) -> String {
    format!(
        "<item>{more}<title>Post {id}</title><wp:post_id>{id}</wp:post_id><dc:creator>w</dc:creator><wp:status>publish</wp:status>\
         <wp:post_type>post</wp:post_type><wp:post_date_gmt>2020-03-04 05:06:07</wp:post_date_gmt>\
         <content:encoded><![CDATA[{content}]]></content:encoded></item>"
    )
}

fn meta(key: &str, value: &str) -> String {
    format!(
        "<wp:postmeta><wp:meta_key>{key}</wp:meta_key><wp:meta_value>{value}</wp:meta_value></wp:postmeta>"
    )
}

#[test]
fn markup_that_is_mended_leaves_nothing_in_the_log() {
    let site = Site::new();
    let file = export(&site, &[item(1, "<table><p>Astray</p><tr><td>1</td></tr></table>", "")]);
    let output = site.run(&["import", file.to_str().unwrap()], "");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    site.flush();
    assert!(site.reader().opens(1).texts(".prose").concat().contains("Astray"));
}

#[test]
fn the_sample_exports_come_in_with_their_counts() {
    let counts = [
        ("themeunittestdata.wordpress.xml", "55 published, 2 drafts, 1 scheduled, 21 pages", 30),
        ("valid-wxr-1.0.xml", "3 published, 0 drafts, 0 scheduled, 3 pages", 1),
        ("valid-wxr-1.1.xml", "1 published, 0 drafts, 0 scheduled, 1 pages", 1),
    ];
    for (file, expected, approved) in counts {
        let Some(path) = sample(&format!("wxr/{file}")) else { return };
        let site = Site::new();
        let report = site.import(&path, &[]);
        assert!(report.contains(&format!("Imported: {expected}")), "{report}");
        assert_eq!(site.number("SELECT COUNT(*) FROM comments WHERE state = 'approved'"), approved);
        assert_eq!(
            site.number(
                "SELECT COUNT(*) FROM renderings WHERE html LIKE '%[caption%' OR html LIKE '%/wp:%'"
            ),
            0
        );
    }
}

#[test]
fn views_are_all_time_clicks_and_a_second_run_changes_nothing() {
    let site = Site::new();
    let views = meta("views", "1,234")
        + &meta("post_views_count", "7")
        + &meta("_today_views", "9999")
        + &meta("reviews", "9999");
    let file = export(&site, &[item(1, "Read often", &views)]);
    let empty = site.dump();
    assert!(site.import(&file, &["--dry-run"]).contains("Would import: 1 published"));
    assert_eq!(site.dump(), empty);

    site.import(&file, &[]);
    assert_eq!((site.hot(), site.trending()), (vec![(1, 1234)], vec![]));
    assert!(site.redis_board("clicks").is_none_or(|board| board == [(1, 1234)]));
    assert_eq!(site.reader().get("/hot?period=day").linked(".board a"), NONE);
    let once = site.dump();
    assert!(site.import(&file, &[]).contains("1 already here"));
    assert_eq!(site.dump(), once);
    assert!(site.blog().setup_token().unwrap().is_some());
}

#[test]
fn a_classic_post_comes_out_as_a_reader_saw_it() {
    let site = Site::new();
    let content = "One\r\nline two, a_b *not emphasis* [sic] \u{8}\r\n\r\nSecond<!--more-->\n\n\
        [caption id=\"a\"]<img src=\"https://cdn.example/a.png\" /> A <i>cat</i>[/caption]\n[gallery ids=\"9\"]\n\
        [sourcecode language=\"python\"]if a &lt; b:\n\n    x[0][/sourcecode]\n[contact-form id=\"4\"] [[gallery]]\n\nhttps://youtu.be/abc";
    let picture = "<item><wp:post_id>9</wp:post_id><wp:post_type>attachment</wp:post_type><wp:attachment_url>https://cdn.example/9.jpg</wp:attachment_url></item>";
    let terms = "<title>Q&amp;amp;A &nbsp;& <![CDATA[<em>Vec<T></em>]]></title><category domain=\"category\" nicename=\"tech\">技术</category>\
        <category domain=\"post_tag\">Rust</category><category domain=\"post_format\">Aside</category>";
    let report = site.import(&export(&site, &[item(1, content, terms), picture.into()]), &[]);
    assert!(report.contains("(#1): [contact-form] could not be converted"), "{report}");

    let page = site.reader().opens(1);
    assert_eq!(
        page.texts("h1, .facts span:first-child, .facts time, .tags a"),
        ["Q&A & Vec<T>", "The Writer", "Mar 4, 2020", "技术", "Rust"]
    );
    assert_eq!(
        page.texts(".article .prose > p"),
        [
            "One line two, a_b *not emphasis* [sic] \u{8}",
            "Second",
            "[contact-form id=\"4\"] [gallery]"
        ]
    );
    assert_eq!(page.texts("p br, figcaption, .language-python"), ["", "A cat", "if a < b: x[0]"]);
    assert!(page.has(".gallery img[src$='9.jpg']") && page.has("iframe[src$=abc]"));
    assert_eq!(
        site.reader().get("/").texts(".entry p"),
        ["One line two, a_b *not emphasis* [sic] Second"]
    );
}

#[test]
fn what_was_not_public_stays_so() {
    let site = Site::new();
    let status = |status: &str| format!("<wp:status>{status}</wp:status>");
    let hidden = ["draft", "pending", "private", "trash", "future"].map(status);
    let others = [
        "<wp:post_password>x</wp:post_password>".into(),
        "<wp:post_type>product</wp:post_type>".into(),
        meta("_members_access_role", "subscriber"),
        "<content:encoded>[hide]x[/hide]</content:encoded>".into(),
        status("future") + "<wp:post_date_gmt>2999-01-01 00:00:00</wp:post_date_gmt>",
    ];
    let items: Vec<_> = (1..)
        .zip(hidden.iter().chain(&others))
        .map(|(id, more)| item(id, "Secret", more))
        .collect();
    assert!(
        site.import(&export(&site, &items), &[]).contains("0 published, 9 drafts, 1 scheduled")
    );
    assert_eq!(site.reader().get("/api/articles").json()["total"], 0);
    site.reader().get("/?p=3").expect(404);
}

#[test]
fn comments_keep_their_threads_and_states_and_earn_nothing() {
    let site = Site::new();
    site.admin();
    let comment = |(id, parent, state, user)| {
        format!(
            "<wp:comment><wp:comment_id>{id}</wp:comment_id><wp:comment_parent>{parent}</wp:comment_parent><wp:comment_user_id>{user}</wp:comment_user_id>\
             <wp:comment_approved>{state}</wp:comment_approved><wp:comment_date_gmt>2026-11-15 10:0{id}:00</wp:comment_date_gmt>\
             <wp:comment_author_IP>203.0.113.77</wp:comment_author_IP><wp:comment_content><![CDATA[No. <b>{id}</b>]]></wp:comment_content></wp:comment>"
        )
    };
    let comments = [
        (4, 3, "1", 0),
        (1, 0, "1", 0),
        (2, 0, "1", 0),
        (3, 1, "1", 3),
        (5, 0, "0", 0),
        (6, 0, "spam", 0),
    ]
    .map(comment)
    .concat();
    site.import(&export(&site, &[item(1, "Text", &comments)]), &[]);
    let page = site.reader().with("user-agent", "curl").opens(1);
    assert_eq!(page.texts(".thread:first-of-type strong, .badge"), ["1", "Author", "3", "4"]);
    assert_eq!(
        ["approved", "waiting", "rejected"].map(|state| site.admin().queue(state).len()),
        [4, 1, 1]
    );
    assert!(site.trending().is_empty() && !site.dump().concat().contains("203.0.113.77"));
}

#[test]
fn old_addresses_links_feeds_and_uploads_lead_to_the_new_ones() {
    let site = Site::new();
    let png = encoded(ImageFormat::Png);
    let uploads = site.files(&[
        ("2020/03/猫.png", &png),
        ("2020/03/猫-20x10.png", &png),
        ("2020/paper.pdf", b"%PDF"),
        ("dump.sql", b"secret"),
    ]);
    let place = "<link>https://www.old.example/2020/03/%e4%bd%a0%e5%a5%bd/</link><wp:post_name>%e4%bd%a0%e5%a5%bd</wp:post_name>\
        <category domain=\"category\" nicename=\"tech\">技术</category>".to_owned() + &meta("_wp_old_slug", "hello");
    let linking = "<a href=\"http://old.example/?p=123#x\">That</a> <img src=\"https://old.example/wp-content/uploads/2020/03/猫-20x10.png\">";
    let report = site.import(
        &export(&site, &[item(123, "First", &place), item(124, linking, "")]),
        &["--media", uploads.to_str().unwrap()],
    );
    assert!(report.contains("/dump.sql: Not imported"), "{report}");

    let new = "/article/1/%E4%BD%A0%E5%A5%BD";
    for old in [
        "/?p=123",
        "/index.php?p=123&utm=x",
        "/2020/03/%E4%BD%A0%E5%A5%BD/",
        "/2020/03/%e4%bd%a0%e5%a5%bd",
        "/2020/03/hello/",
        "/2020/03/hello/2/",
        "/2020/03/hello/comment-page-1/",
    ] {
        assert_eq!(site.moved(old), new, "{old}");
    }
    for feed in
        ["/feed/", "/?feed=rss2", "/feed/atom/", "/rss/", "/atom.xml", "/index.xml", "/blog/feed"]
    {
        assert_eq!(site.moved(feed), "/feed.xml");
    }
    assert_eq!(site.moved("/category/tech/feed/"), site.moved("/category/tech/") + "/feed.xml");
    assert_eq!(
        [site.moved("/2020/03/"), site.moved("/category/tech/page/2/")],
        ["/archive".into(), site.moved("/category/tech")]
    );
    let page = site.reader().opens(2);
    assert_eq!(page.attributes(".article .prose a", "href"), ["/?p=123#x"]);
    let picture = page.attributes(".prose img", "src").remove(0);
    assert_eq!(site.moved("/wp-content/uploads/2020/03/%E7%8C%AB-300x200.png"), picture);
    site.reader().get(&picture).expect(200);
    assert_eq!(site.reader().get(&site.moved("/wp-content/uploads/2020/paper.pdf")).text, "%PDF");
    site.reader().get("/wp-content/uploads/dump.sql").expect(404);
}

#[test]
fn an_export_that_is_cut_short_or_no_export_is_refused_whole() {
    let site = Site::new();
    let file = export(&site, &[item(1, "One", ""), item(2, "Two", "")]);
    let bytes = std::fs::read(&file).unwrap();
    for (bytes, reason) in [
        (&bytes[..bytes.len() - 60], "cut short"),
        (b"<html>", "not a WordPress export"),
        (b"{\"a\": 1}", "not a WordPress export"),
    ] {
        std::fs::write(&file, bytes).unwrap();
        assert!(site.refusal(&["import", file.to_str().unwrap()]).contains(reason));
    }
    std::fs::File::create(&file).unwrap().set_len((2 << 30) + 1).unwrap();
    assert!(site.refusal(&["import", file.to_str().unwrap()]).contains("2 GiB"));
    assert_eq!(site.number("SELECT COUNT(*) FROM articles"), 0);
}

#[test]
fn an_interrupted_import_is_finished_by_running_it_again() {
    let site = Site::new();
    let file = export(
        &site,
        &(1..=600).map(|id| item(id, "Text", &meta("views", "2"))).collect::<Vec<_>>(),
    );
    let mut first = site.command(&["import", file.to_str().unwrap()]).spawn().unwrap();
    crate::harness::within(60, "some are in", || site.number("SELECT COUNT(*) FROM articles") > 0);
    first.kill().unwrap();
    first.wait().unwrap();
    site.import(&file, &[]);
    assert_eq!(site.sql("SELECT COUNT(DISTINCT title), COUNT(*) FROM articles"), [["600", "600"]]);
    assert_eq!(site.number("SELECT SUM(clicks) FROM ledger_totals WHERE article_id > 0"), 1200);
}

#[test]
fn an_admin_uploads_an_export_in_the_browser() {
    let site = Site::new();
    let xml = std::fs::read_to_string(export(&site, &[item(1, "[unknown_thing]", "")])).unwrap();
    let body = format!(
        "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.xml\"\r\n\r\n{xml}\r\n--b--\r\n"
    );
    let page = site
        .admin()
        .with("content-type", "multipart/form-data; boundary=b")
        .send("POST", "/admin/import", body.as_bytes())
        .expect(200);
    assert_eq!(
        (page.texts(".figures dd")[0].as_str(), page.texts(".rows b")),
        ("1", vec!["Post 1 (#1)".into()])
    );
    site.reader().opens(1).expect(200);
}

#[test]
fn raw_code_keeps_its_brackets_and_prose_is_not_taken_for_code_or_maths() {
    let site = Site::new();
    let content = "Cheap $$ or dear $$$, a[c] here\n\n[c]int x;[/c]\n<pre lang=\"c\">#include <stdio.h></pre>";
    site.import(&export(&site, &[item(1, content, "")]), &[]);
    assert_eq!(
        site.reader().opens(1).texts(".article .prose > *"),
        ["Cheap $$ or dear $$$, a[c] here", "int x;", "#include <stdio.h>"]
    );
}
