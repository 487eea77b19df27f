//! Writing, scheduling and deleting.

use crate::harness::{NONE, PASSWORD, Site};

#[test]
fn a_draft_is_only_its_authors_and_the_admins_until_it_is_published() {
    let site = Site::new();
    let (author, reader) = (site.author("author"), site.reader());
    let saved = author
        .submits("/create", &[("title", "Soon"), ("body", "\nText\r\nmore"), ("status", "draft")]);
    assert_eq!(saved.header("location"), "/edit/1");
    assert_eq!(author.follows(saved).field("body"), "\nText\nmore");
    reader.opens(1).expect(404);
    site.author("other").opens(1).expect(404);
    for staff in [&author, &site.admin()] {
        let preview = staff.opens(1).expect(200);
        assert_eq!(
            (preview.verdict(), preview.header("cache-control")),
            ("own", "private, no-store")
        );
    }
    site.pass_days(1);
    author.edits(1, &[("title", "Now"), ("body", "Final")]);
    assert_eq!(
        reader.get("/").texts(".entry h2, .entry p, .entry time"),
        ["Now", "Final", "Nov 16, 2026"]
    );
}

#[test]
fn an_author_changes_only_their_own_and_an_admin_any() {
    let site = Site::new();
    let (author, other) = (site.author("author"), site.author("other"));
    let id = author.publishes("Mine");
    let before = site.dump();
    other.get("/edit/1").expect(403);
    for path in ["/edit/1", "/edit/1/autosave", "/article/1/delete", "/article/1/restore"] {
        other.post(path, &[("title", "Theirs")]).expect(403);
    }
    assert_eq!(site.dump(), before);
    assert_eq!(other.get("/admin/articles").linked(".rows .name"), NONE);
    site.admin().edits(id, &[("title", "Edited")]);
    assert_eq!(site.reader().opens(id).texts("h1, .facts span:first-child"), ["Edited", "author"]);
}

#[test]
fn the_bin_gives_an_article_back_with_its_clicks_or_deletes_it_for_good() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.publishes("Binned");
    site.read(id, 2);
    author.post("/article/1/purge", &[]).expect(404);
    author.presses("delete", id);
    site.reader().opens(id).expect(404);
    assert_eq!(author.get("/admin/articles").linked(".rows .name"), NONE);
    assert_eq!(author.get("/admin/articles?show=bin").linked(".rows .name"), [id]);
    author.presses("restore", id);
    assert_eq!(site.reader().opens(id).texts(".clicks"), ["3 clicks"]);

    let kept = author.publishes("Kept");
    site.flush();
    author.presses("delete", id);
    author.presses("purge", id);
    assert!(!site.dump().concat().contains("Binned"));
    assert_eq!(site.reader().get("/").linked(".entry h2 a"), [kept]);
    author.presses("delete", kept);
    author.presses("purge", kept);
    assert_eq!(author.publishes("Never an old id"), 3);
}

#[test]
fn a_node_that_missed_a_deletion_drops_the_article_when_it_is_purged() {
    let site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    let [gone, kept] = ["Gone", "Kept"].map(|title| admin.publishes(title));
    [gone, kept].into_iter().for_each(|id| site.read(id, 2));
    site.flush();
    site.sql(&format!("UPDATE articles SET in_bin = TRUE WHERE id = {gone}"));
    assert_eq!(reader.get("/").linked(".entry h2 a"), [kept, gone]);

    admin.presses("purge", gone);
    assert_eq!(reader.get("/").linked(".entry h2 a"), [kept]);
    assert_eq!((site.hot(), site.trending()), (vec![(kept, 2)], vec![(kept, 20)]));
    reader.opens(gone).expect(404);
}

#[test]
fn a_refused_form_comes_back_with_its_text_and_the_limit() {
    let site = Site::new();
    let author = site.author("author");
    let many: Vec<_> = (0..201).map(|n| n.to_string()).collect();
    let faults = [
        ("title", " ".to_owned(), "A title is needed"),
        ("title", "字".repeat(301), "300 characters"),
        ("tags", many.join(","), "200 tags"),
        ("body", "字".repeat((4 << 20) / 3 + 1), "4 MiB"),
        ("body", "<div>".repeat(100_000), "400 levels"),
        ("status", "secret".into(), "not one of"),
        ("publish_at", "01/02/2027".into(), "year first"),
        ("cover", "javascript:alert(1)".into(), "address of an image"),
    ];
    for (name, value, reason) in &faults {
        let mut fields =
            vec![("title", "A <title>"), ("body", "</textarea> & text"), ("tags", "a")];
        fields.retain(|field| field.0 != *name);
        fields.push((name, value));
        let page = author.post("/create", &fields).expect(422);
        assert!(page.reason().contains(reason), "{}", page.reason());
        for (name, value) in fields.iter().filter(|field| field.0 != "status") {
            assert!(page.field(name) == *value, "{name} is lost");
        }
    }
    assert_eq!(site.number("SELECT COUNT(*) FROM articles"), 0);
    author.writes(&[
        ("title", &"字".repeat(300)),
        ("tags", &many[..200].join("、")),
        ("body", &"字".repeat((4 << 20) / 3)),
    ]);
}

#[test]
fn any_character_is_read_back_unchanged() {
    let mut site = Site::new();
    let (author, odd) = (site.author("前😀𠮷后"), "前😀𠮷后");
    let first = author.writes(&[("title", odd), ("body", odd), ("tags", &format!("{odd},😀"))]);
    let second = author.writes(&[("title", "Fire"), ("tags", "🔥")]);
    site.restart();
    let reader = site.reader();
    assert_eq!(
        reader.opens(first).texts("h1, .facts span:first-child, .article .prose, .tags a"),
        [odd, odd, odd, odd, "😀"]
    );
    assert_eq!(reader.get("/tag/%F0%9F%98%80").linked(".entry h2 a"), [first]);
    assert_eq!(reader.get("/tag/%F0%9F%94%A5").linked(".entry h2 a"), [second]);
}

#[test]
fn three_hundred_thousand_chinese_characters_are_saved_and_shown_whole() {
    let site = Site::new();
    let body: String =
        (0..300_000).map(|n| char::from_u32(0x4e00 + n * 7 % 20_000).unwrap()).collect();
    let author = site.author("author");
    let id = author.writes(&[("title", "长文"), ("body", &body)]);
    assert!(site.reader().opens(id).texts(".article .prose") == [body.as_str()]);
    assert!(author.get("/edit/1").field("body") == body);
}

#[test]
fn addresses_work_for_any_title_and_survive_a_rename() {
    let site = Site::new();
    let (author, reader) = (site.author("author"), site.reader());
    let saved = ["你好", "你好", "🎉"]
        .map(|title| author.submits("/create", &[("title", title)]).header("location").to_owned());
    assert_eq!(
        saved,
        ["/article/1/%E4%BD%A0%E5%A5%BD", "/article/2/%E4%BD%A0%E5%A5%BD", "/article/3"]
    );
    for (id, address) in (1..).zip(&saved) {
        author.edits(id, &[("title", &format!("Renamed {id}")), ("slug", "My Own")]);
        let page = reader.get(address).expect(200);
        assert_eq!(page.texts("h1"), [format!("Renamed {id}")]);
        assert_eq!(
            page.attributes("[rel=canonical]", "href"),
            [format!("{}/article/{id}/my-own", site.url())]
        );
    }
}

#[test]
fn a_slug_follows_the_title_until_it_is_typed_or_the_article_has_been_out() {
    let site = Site::new();
    let author = site.author("author");
    let draft = [("title", "First"), ("status", "draft")];
    let typed = author.writes(&[draft[0], draft[1], ("slug", "mine")]);
    let (untyped, withdrawn) = (author.writes(&draft), author.publishes("First"));
    author.edits(withdrawn, &draft);
    for (id, shown, slug) in
        [(typed, "mine", "mine"), (untyped, "", "second"), (withdrawn, "first", "first")]
    {
        assert_eq!(author.get(&format!("/edit/{id}")).field("slug"), shown);
        let saved = author.edits(id, &[("title", "Second")]);
        assert_eq!(saved.header("location"), format!("/article/{id}/{slug}"));
    }
}

#[test]
fn an_article_scheduled_for_no_date_is_not_published() {
    let site = Site::new();
    let author = site.author("author");
    let form = [("title", "Not yet"), ("body", "A secret"), ("status", "scheduled")];
    assert_eq!(author.post("/create", &form).expect(422).field("body"), "A secret");
    let id = author.writes(&[form[0], form[2], ("publish_at", "2999-01-01")]);
    author.edits(id, &form);
    author.post(&format!("/edit/{id}"), &[form[0], form[2], ("publish_at", "")]).expect(422);
    site.reader().opens(id).expect(404);
}

#[test]
fn a_scheduled_article_appears_at_its_time_in_the_sites_zone_even_after_downtime() {
    let mut site = Site::new();
    site.set("timezone", "Asia/Shanghai");
    let author = site.author("author");
    let saved =
        author.submits("/create", &[("title", "Evening"), ("publish_at", "2026-11-15T21:00")]);
    assert_eq!(author.follows(saved).texts("output"), ["Scheduled for Nov 15, 2026 21:00"]);
    author.writes(&[("title", "Later"), ("publish_at", "2026年11月17日 9:00")]);
    site.pass_minutes(59);
    site.reader().opens(1).expect(404);
    site.pass_minutes(1);
    assert_eq!(
        site.reader().get("/api/articles/1").json()["data"]["publishedAt"],
        "2026-11-15T13:00:00Z"
    );
    site.stop();
    site.pass_days(3);
    site.start();
    site.flush();
    assert_eq!(site.reader().get("/").linked(".entry h2 a"), [2, 1]);
}

#[test]
fn a_page_stands_in_the_navigation_and_in_no_list() {
    let site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    let saved = [(); 2]
        .map(|()| admin.submits("/create", &[("title", "About"), ("kind", "page"), ("tags", "x")]));
    assert_eq!(
        saved.each_ref().map(|page| page.header("location")),
        ["/page/about", "/page/about-2"]
    );
    admin.edits(1, &[("title", "About us"), ("body", "Hello")]);
    let index = reader.get("/");
    assert_eq!(index.texts(".masthead a[href^='/page/']"), ["About us", "About"]);
    assert_eq!(index.linked(".entry h2 a"), NONE);
    let page = reader.get("/page/about").expect(200);
    assert_eq!((page.verdict(), page.texts(".prose")), ("", vec!["Hello".into()]));
    reader.get("/tag/x").expect(404);
    reader.post("/article/1/like", &[]).expect(404);

    admin.edits(1, &[("title", "About us"), ("slug", "us")]);
    assert_eq!(reader.get("/page/about").expect(301).header("location"), "/page/us");
    admin.presses("delete", 1);
    assert_eq!(
        admin.submits("/create", &[("title", "Us"), ("kind", "page")]).header("location"),
        "/page/us"
    );
    admin.presses("restore", 1);
    assert_eq!(reader.get("/page/us-1").texts("h1"), ["About us"]);
}

#[test]
fn optional_fields_stay_when_a_save_leaves_them_out() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.writes(&[
        ("title", "Dressed"),
        ("summary", "In short"),
        ("cover", "https://example.org/a.png"),
    ]);
    author.edits(id, &[("title", "Dressed"), ("body", "Before <!--more--> after")]);
    let index = || site.reader().get("/");
    assert_eq!(index().texts(".entry p"), ["In short"]);
    assert_eq!(index().attributes(".entry img", "src"), ["https://example.org/a.png"]);
    author
        .edits(id, &[("title", "Dressed"), ("body", "Before <!--more--> after"), ("summary", "")]);
    assert_eq!(index().texts(".entry p"), ["Before"]);
}

#[test]
fn text_survives_a_sign_in_that_expires_in_mid_article() {
    let site = Site::new();
    let author = site.author("author");
    site.pass_days(31);
    let text = [("title", "Long night"), ("body", "Hours of work")];
    let asked = author.post("/create", &text).expect(403);
    assert!(asked.has("#editor [type=password]") && asked.field("body") == "Hours of work");
    let with = |password| [text[0], text[1], ("name", "author"), ("password", password)];
    assert_eq!(
        author.post("/create", &with("a wrong one")).expect(422).field("body"),
        "Hours of work"
    );
    assert_eq!(site.number("SELECT COUNT(*) FROM articles"), 0);
    assert_eq!(
        author.follows(author.submits("/create", &with(PASSWORD))).texts(".article .prose"),
        ["Hours of work"]
    );
    author.get("/create").expect(200);
}

#[test]
fn the_staffs_list_filters_and_searches() {
    let site = Site::new();
    let admin = site.admin();
    admin.writes(&[("title", "École 100%"), ("tags", "热榜")]);
    admin.writes(&[("title", "École draft"), ("status", "draft")]);
    admin.writes(&[("title", "Soon 1000"), ("publish_at", "2030-01-01")]);
    let found = |query: &str| admin.get(&format!("/admin/articles?{query}")).linked(".rows .name");
    assert_eq!(found(""), [3, 2, 1]);
    assert_eq!(
        [found("show=published"), found("show=draft"), found("show=scheduled")],
        [[1], [2], [3]]
    );
    assert_eq!(found("q=%C3%A9COLE"), [2, 1]);
    assert_eq!(
        [found("q=100%25"), found("q=%E6%A6%9C+cole"), found("q=cole&show=draft")],
        [[1], [1], [2]]
    );
}

#[test]
fn a_date_set_before_the_title_leaves_the_slug_to_follow_it() {
    let site = Site::new();
    let author = site.author("author");
    author
        .post("/create/autosave", &[("body", "x"), ("publish_at", "2020-01-02T10:00")])
        .expect(200);
    assert_eq!(author.get("/edit/1").field("slug"), "");
    assert_eq!(author.edits(1, &[("title", "At last")]).header("location"), "/article/1/at-last");
}

#[test]
fn the_editor_shows_a_date_to_the_minute_and_an_update_does_not_move_it() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.writes(&[("title", "Exact"), ("publish_at", "2020-01-02T10:00:42")]);
    let shown = author.get("/edit/1").field("publish_at");
    author.edits(id, &[("title", "Exact"), ("publish_at", &shown)]);
    let stored = site.reader().get("/api/articles/1").json()["data"]["publishedAt"].clone();
    assert_eq!(
        (shown.as_str(), stored.as_str()),
        ("2020-01-02T10:00", Some("2020-01-02T10:00:42Z"))
    );
}

#[test]
fn a_draft_takes_no_pages_address() {
    let site = Site::new();
    let page = [("title", "About"), ("kind", "page")];
    let other = site.author("other");
    let draft = other.writes(&[page[0], page[1], ("status", "draft")]);
    assert_eq!(site.admin().submits("/create", &page).header("location"), "/page/about");
    assert_eq!(other.edits(draft, &page).header("location"), "/page/about-1");
}
