//! Being found: feeds, the sitemap and metadata, and never by way of a draft.

use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Site, sample};

/// What Python's feedparser makes of a feed, once a strict XML parser has accepted it.
fn parsed(site: &Site, path: &str) -> Value {
    let file = site.folder.path().join("feed.xml");
    std::fs::write(&file, site.reader().get(path).expect(200).bytes).unwrap();
    let script = "import feedparser, json, sys, xml.dom.minidom as dom; dom.parse(sys.argv[1]); \
        print(json.dumps(feedparser.parse(sys.argv[1], resolve_relative_uris=False), default=str))";
    let output = Command::new("/usr/bin/python3").args(["-c", script]).arg(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let feed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (&feed["bozo"], &feed["version"]),
        (&json!(false), &json!("atom10")),
        "{}",
        feed["bozo_exception"]
    );
    feed
}

#[test]
fn a_feed_has_full_text_and_absolute_links_whatever_is_in_it() {
    let site = Site::new();
    site.set("url", "https://blog.example.org/");
    assert_eq!(parsed(&site, "/feed.xml")["entries"], json!([]));
    let body = "Form\u{c}feed \u{10} ]]> \u{ffff} [next](/article/2) ![](/media/a.png) [note](#n)";
    site.admin().writes(&[("title", "A & B"), ("body", body), ("tags", "C/C++, \"q\"")]);
    for path in ["/feed.xml", "/tag/c%2Fc%2B%2B/feed.xml"] {
        let entry = &parsed(&site, path)["entries"][0];
        assert_eq!(
            (&entry["title"], &entry["link"]),
            (&json!("A & B"), &json!("https://blog.example.org/article/1/a-b"))
        );
        let content = entry["content"][0]["value"].as_str().unwrap();
        for part in [
            "]]&gt;",
            "\"https://blog.example.org/article/2\"",
            "\"https://blog.example.org/media/a.png\"",
            "/a-b#n\"",
        ] {
            assert!(content.contains(part), "{content}");
        }
    }
    assert_eq!(site.clicks(1), 0);
}

#[test]
fn feedparser_reads_a_feed_of_real_posts() {
    let Some(folder) = sample("markdown") else { return };
    let site = Site::new();
    let admin = site.admin();
    let posts = crate::harness::files_in(&folder)
        .into_iter()
        .filter(|file| file.extension().is_some_and(|end| end == "md"));
    for post in posts.step_by(2) {
        admin.writes(&[("title", "Real"), ("body", &std::fs::read_to_string(post).unwrap())]);
    }
    assert_eq!(parsed(&site, "/feed.xml")["entries"].as_array().unwrap().len(), 20);
}

#[test]
fn a_feed_that_has_not_changed_is_not_sent_again() {
    let site = Site::new();
    let admin = site.admin();
    admin.publishes("First");
    let first = site.reader().get("/feed.xml");
    let holder = site.reader().with("if-none-match", first.header("etag"));
    holder.get("/feed.xml").expect(304);
    site.reader()
        .with("if-modified-since", first.header("last-modified"))
        .get("/feed.xml")
        .expect(304);
    admin.presses("delete", 1);
    holder.get("/feed.xml").expect(200);
    site.reader()
        .with("if-modified-since", first.header("last-modified"))
        .get("/feed.xml")
        .expect(200);
}

#[test]
fn search_engines_and_link_previews_are_told_about_an_article() {
    let site = Site::new();
    site.set("url", "https://blog.example.org");
    let (reader, title) = (site.reader(), "</script><b>\"Hi\"");
    site.admin().writes(&[
        ("title", title),
        ("slug", "hi"),
        ("body", "In brief."),
        ("cover", "/media/c.png"),
        ("tags", "a"),
    ]);
    let (page, address) = (reader.opens(1), "https://blog.example.org/article/1/hi");
    let graph =
        |name: &str| page.attributes(&format!("[property='og:{name}']"), "content").remove(0);
    assert_eq!(
        ["title", "url", "description", "image"].map(graph),
        [title, address, "In brief.", "https://blog.example.org/media/c.png"]
    );
    let data: Value = serde_json::from_str(&page.texts("[type='application/ld+json']")[0]).unwrap();
    assert_eq!(
        (&data["@type"], &data["headline"], &data["url"]),
        (&json!("BlogPosting"), &json!(title), &json!(address))
    );
    assert_eq!(reader.get("/sitemap.xml").texts("loc")[0], address);
    assert!(
        reader.get("/robots.txt").text.contains("Sitemap: https://blog.example.org/sitemap.xml")
    );
}

#[test]
fn what_is_not_published_leaks_nowhere() {
    let site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    admin.writes(&[("title", "Public"), ("body", "findable"), ("tags", "shared")]);
    let secret = [("title", "Hush title"), ("body", "findable hush"), ("tags", "shared, hushtag")];
    let with = |more: &[(&'static str, &'static str)]| [&secret, more].concat();
    admin.writes(&with(&[("status", "draft")]));
    admin.writes(&with(&[("publish_at", "2030-01-01")]));
    admin.writes(&with(&[("status", "draft"), ("kind", "page")]));
    let (withdrawn, binned) = (admin.writes(&secret), admin.writes(&secret));

    let paths = [
        "/",
        "/article/1",
        "/tags",
        "/tag/shared",
        "/archive",
        "/hot",
        "/bookmarks",
        "/feed.xml",
        "/tag/shared/feed.xml",
        "/sitemap.xml",
        "/search?q=findable",
        "/api/hot",
        "/api/articles",
        "/article/hotRank",
    ];
    let mentioning = || {
        paths
            .into_iter()
            .filter(|path| reader.get(path).expect(200).text.to_lowercase().contains("hush"))
            .count()
    };
    for id in [withdrawn, binned] {
        site.read(id, 1);
        reader.presses("bookmark", id);
    }
    site.flush();
    assert_eq!(mentioning(), paths.len());
    admin.edits(withdrawn, &with(&[("status", "draft")]));
    admin.presses("delete", binned);
    assert_eq!(mentioning(), 0);
    assert_eq!(reader.get("/tags").texts(".tags a"), ["shared 1"]);
    for id in 2..=binned {
        admin.opens(id).expect(200);
        ["article", "api/articles", "comments"]
            .iter()
            .for_each(|under| drop(reader.get(&format!("/{under}/{id}")).expect(404)));
    }
    ["/tag/hushtag", "/tag/hushtag/feed.xml", "/page/hush-title"]
        .iter()
        .for_each(|path| drop(reader.get(path).expect(404)));
}

#[test]
fn a_feeds_ids_stay_when_the_site_moves() {
    let site = Site::new();
    let admin = site.admin();
    let ids = || site.reader().get("/feed.xml").texts("id");
    admin.publishes("Before there was an address");
    let first = ids();
    site.set("url", "http://example.org");
    admin.publishes("In no feed yet");
    site.set("url", "https://example.org");
    admin.publishes("After the move");
    assert_eq!(first, [format!("{}/feed.xml", site.url()), format!("{}/article/1", site.url())]);
    assert_eq!(
        ids(),
        [&first[0], "https://example.org/article/3", "http://example.org/article/2", &first[1]]
    );
    let feed = parsed(&site, "/feed.xml");
    assert!(
        feed["entries"][2]["link"].as_str().unwrap().starts_with("https://example.org/article/1/")
    );
}

#[test]
fn feeds_and_link_previews_get_a_copy_of_a_large_image() {
    let site = Site::new();
    let [large, copy] =
        ["4000x3000", "w1600"].map(|size| format!("/media/{}-{size}.jpg", "a".repeat(24)));
    let body = format!("![]({large}) `<a href=\"/kept\">`");
    let id = site.admin().writes(&[("title", "Covered"), ("cover", &large), ("body", &body)]);
    let copy = site.url() + &copy;
    assert_eq!(
        site.reader().opens(id).attributes("[property='og:image']", "content"),
        [copy.as_str()]
    );
    let content = parsed(&site, "/feed.xml")["entries"][0]["content"][0]["value"].to_string();
    assert!(
        content.matches(&copy).count() == 2
            && !content.contains(&large)
            && content.contains("\"/kept")
    );
}

#[test]
fn robots_are_kept_from_our_own_routes_and_no_other_address() {
    let rules = Site::new().reader().get("/robots.txt").text;
    let is_closed = |path: &str| {
        let mut rules = rules.lines().filter_map(|line| line.strip_prefix("Disallow: "));
        rules.any(|rule| format!("{path}$").starts_with(rule))
    };
    assert!(
        ["/create", "/search?q=a", "/admin", "/admin/users", "/edit/1"].into_iter().all(is_closed)
    );
    assert!(
        !["/create-a-react-app/", "/search-tips/", "/administrivia"].into_iter().any(is_closed)
    );
}
