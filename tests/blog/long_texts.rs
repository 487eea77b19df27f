//! Long articles, and input that is short but would swell. The benchmark measures their memory.

use crate::harness::Site;

/// It does not compress, so its page is sent from disk.
fn long_text(bytes: usize) -> String {
    let mut state = 1_u32;
    let character = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        char::from_u32(0x4e00 + (state >> 16) % 20_000).unwrap()
    };
    (0..bytes / 3).map(character).collect()
}

#[test]
fn a_long_page_is_sent_whole_and_a_feed_has_only_the_texts_that_fit() {
    let site = Site::new();
    let (admin, text) = (site.admin(), long_text(1_200_000));
    admin.publishes("Short");
    let [older, _] =
        ["Older", "Newer"].map(|title| admin.writes(&[("title", title), ("body", &text)]));
    for encoding in ["gzip", ""] {
        let page = site.reader().with("accept-encoding", encoding).opens(older);
        assert!(page.texts(".prose") == [text.as_str()] && page.has("#respond"));
    }
    let feed = site.reader().get("/feed.xml");
    assert_eq!(feed.texts("entry:has(content) > title"), ["Newer", "Short"]);
    site.reader().with("if-none-match", feed.header("etag")).get("/feed.xml").expect(304);
}

#[test]
fn limits_count_what_a_text_would_become() {
    let site = Site::new();
    let admin = site.admin().with("x-fragment", "1");
    let empty_cells =
        format!("{}|\n{}|\n{}", "|a".repeat(700), "|-".repeat(700), "x\n".repeat(700));
    for (body, status, limit) in [
        (empty_cells, 422, "300000 lines"),
        ("\"".repeat(400_000), 422, "300000 lines"),
        ("# h\n".repeat(80_000), 422, "600000 HTML tags"),
        ("x".repeat(9 << 20), 413, "4 MiB"),
    ] {
        assert!(
            admin.post("/preview", &[("body", &body)]).expect(status).text.contains(limit),
            "{limit}"
        );
    }
}

#[test]
fn an_export_with_one_post_too_long_to_hold_is_refused_before_anything_is_imported() {
    let (site, long) = (Site::new(), "x".repeat(25 << 20));
    let ghost = format!(r#"{{"data": {{"posts": [{{"title": "Fine"}}, {{"html": "{long}"}}]}}}}"#);
    let wordpress = format!(
        "<rss><channel><wp:x/><item><title>Fine</title></item><item>{long}</item></channel></rss>"
    );
    for export in [ghost, wordpress] {
        let file = site.files(&[("export", export.as_bytes())]).join("export");
        assert!(site.refusal(&["import", file.to_str().unwrap()]).contains("over 24 MiB"));
    }
    assert_eq!(site.number("SELECT COUNT(*) FROM articles"), 0);
}
