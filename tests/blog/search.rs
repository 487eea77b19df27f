//! Searching.

use crate::harness::{Id, NONE, Page, Site, within};

fn results(site: &Site, query: &str) -> Page {
    site.reader().get(&format!("/search?{}", serde_urlencoded::to_string([("q", query)]).unwrap()))
}

fn found(site: &Site, query: &str) -> Vec<Id> {
    results(site, query).expect(200).linked("#results h2 a")
}

#[test]
fn chinese_word_beginnings_and_a_mix_are_found_titles_first() {
    let site = Site::new();
    let admin = site.admin();
    let titled = admin.writes(&[("title", "Redis 文章热榜"), ("body", &"别的内容。".repeat(500))]);
    let mentions = admin.writes(&[("title", "Notes"), ("body", &"用Redis做热榜。".repeat(50))]);
    admin.writes(&[("title", "Other"), ("body", "天气很热，credit"), ("tags", "Misc")]);
    site.flush();
    for query in ["热榜", "榜", "redi", "REDIS 热榜", "redis热榜", "ｒｅｄｉｓ", "\"热榜\" -redis*"]
    {
        assert_eq!(found(&site, query), [titled, mentions], "{query}");
    }
    assert_eq!(
        [found(&site, "文章热榜"), found(&site, "misc"), found(&site, "天气 cred")],
        [[1], [3], [3]]
    );
    assert_eq!(found(&site, "热榜 天气"), NONE);
    assert_eq!(results(&site, "REDI 热榜").texts("h2 mark"), ["Redi", "热榜"]);
}

#[test]
fn the_excerpt_is_the_passage_that_matched_and_stays_text() {
    let site = Site::new();
    let body = format!("{} `<b>needle</b>` {}", "before ".repeat(100), "after ".repeat(100));
    site.admin().writes(&[("title", "Haystack"), ("body", &body)]);
    site.flush();
    let page = results(&site, "needle");
    assert_eq!(page.texts("#results mark"), ["needle"]);
    let excerpt = page.texts("#results p").remove(0);
    assert!(
        excerpt.starts_with("…before")
            && excerpt.contains("<b>needle</b>")
            && excerpt.ends_with("after…"),
        "{excerpt}"
    );
}

#[test]
fn any_text_is_a_query_up_to_the_limit() {
    let site = Site::new();
    site.admin().publishes("Anything");
    site.flush();
    for query in [
        "",
        " ",
        "(",
        "title:*",
        "\\",
        "<script>",
        "😀",
        "\0",
        "AND",
        &"字".repeat(200),
        &"ﷺ".repeat(200),
    ] {
        assert_eq!(found(&site, query), NONE, "{query}");
    }
    assert!(site.reader().get("/search").expect(200).has("#results"));
    let refused = results(&site, &"x".repeat(201)).expect(422);
    assert!(refused.reason().contains("200") && refused.field("q").len() == 201);
}

#[test]
fn the_index_follows_edits_by_itself_and_is_rebuilt_when_lost_or_damaged() {
    let mut site = Site::new();
    let admin = site.admin();
    let id = admin.writes(&[("title", "Fruit"), ("body", "apple")]);
    site.flush();
    admin.edits(id, &[("title", "Fruit"), ("body", "banana")]);
    within(2, "the edit is found", || found(&site, "banana") == [id]);
    assert_eq!(found(&site, "apple"), NONE);

    let index = site.data().join("search");
    let harms: [&dyn Fn(); 2] = [&|| std::fs::remove_dir_all(&index).unwrap(), &|| {
        std::fs::write(index.join("meta.json"), "?").unwrap()
    }];
    for harm in harms {
        site.stop();
        harm();
        site.start();
        site.flush();
        assert_eq!(found(&site, "banana"), [id]);
    }
    // A repair beside the running server.
    std::fs::write(index.join("meta.json"), "?").unwrap();
    site.hotpress(&["doctor", "--repair"]);
    let later = admin.writes(&[("title", "More fruit"), ("body", "cherry")]);
    site.flush();
    assert_eq!([found(&site, "banana"), found(&site, "cherry")], [[id], [later]]);

    admin.edits(id, &[("title", "Fruit"), ("body", "banana"), ("status", "draft")]);
    assert_eq!(found(&site, "banana"), NONE);
}

#[test]
fn a_chinese_run_must_be_whole_and_accents_do_not_matter_but_plus_signs_do() {
    let site = Site::new();
    let admin = site.admin();
    admin.writes(&[("title", "C++ at the café"), ("body", "在北京大学")]);
    admin.writes(&[("title", "Plain C"), ("body", "北京 京大 大学")]);
    site.flush();
    assert_eq!(
        ["北京大学", "c++", "CAFE", "c"].map(|query| found(&site, query)),
        [[1], [1], [1], [2]]
    );
}

#[test]
fn a_word_is_marked_whatever_its_accents() {
    let site = Site::new();
    site.admin().writes(&[("title", "Un CAFÉ"), ("body", "Décafé? Un cafe\u{301} à l'école.")]);
    site.flush();
    let marked = |query: &str| site.reader().get(&format!("/search?q={query}")).texts("mark");
    assert_eq!(marked("cafe+ecole"), ["CAFÉ", "cafe\u{301}", "école"]);
    assert_eq!(marked("caf%C3%A9"), marked("cafe"));
}
