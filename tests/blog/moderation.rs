//! Holding comments, and ruling on them.

use crate::harness::{Browser, Site};

fn site() -> (Site, Browser) {
    let site = Site::new();
    let admin = site.admin();
    admin.publishes("Moderated");
    (site, admin)
}

fn is_held(reader: &Browser, body: &str) -> bool {
    reader
        .follows(reader.comments(1, body).expect(303))
        .texts(".notice")
        .concat()
        .contains("waiting for approval")
}

#[test]
fn a_guests_comments_wait_until_one_from_that_browser_is_approved() {
    let (site, admin) = site();
    let reader = site.reader();
    assert!(is_held(&reader, "First") && is_held(&reader, "Second"));
    assert!(!reader.opens(1).has(".comment") && !site.reader().opens(1).has(".notice"));
    for reloaded in ["/article/1", "/comments/1"] {
        assert!(reader.get(reloaded).texts(".notice").concat().contains("waiting for approval"));
    }
    for path in ["/create", "/admin/articles", "/admin/rankings", "/admin/settings"] {
        assert_eq!(admin.get(path).texts(".waiting"), ["2"]);
    }
    admin.rules("approve", &admin.queue("waiting"));
    assert_eq!(reader.opens(1).texts(".comment p, .notice"), ["First", "Second"]);
    assert!(!is_held(&reader, "Third") && is_held(&site.reader(), "A namesake"));
    assert!(is_held(&reader, "https://a.example https://b.example https://c.example"));
    site.set("moderation", "all");
    assert!(is_held(&reader, "Fifth") && !is_held(&admin, "Staff never wait"));
}

#[test]
fn listed_words_hold_a_comment_in_either_language() {
    let (site, _) = site();
    site.set("moderation", "none");
    site.set("moderation.words", "casino，代开发票\r\nass");
    for body in
        ["Best CASINO!", "ｃａｓｉｎｏ", "ca**si**no", "去casino玩", "专业代开发票", "代 开·发 票"]
    {
        assert!(is_held(&site.reader(), body), "{body}");
    }
    assert!(!is_held(&site.reader(), "A class on 开发"));
}

#[test]
fn a_program_that_fills_the_honeypot_is_thanked_and_ignored() {
    let (site, _) = site();
    site.reader()
        .submits("/article/1/comments", &[("name", "x"), ("body", "x"), ("homepage", "x")]);
    assert_eq!(site.number("SELECT COUNT(*) FROM comments"), 0);
}

#[test]
fn fifty_link_comments_in_a_minute_are_limited_or_held_for_no_points() {
    let (site, admin) = site();
    let spammer = site.reader().at("203.0.113.66");
    let post = |_| spammer.another().at("203.0.113.66").comments(1, "https://spam.example").status;
    assert_eq!((0..50).map(post).collect::<Vec<_>>(), [vec![303; 5], vec![429; 45]].concat());
    assert_eq!((admin.queue("waiting").len(), site.trending()), (5, vec![]));
}

#[test]
fn points_belong_to_the_day_of_writing_and_go_with_the_comment() {
    let (site, admin) = site();
    (0..2).for_each(|_| drop(site.reader().comments(1, "Good")));
    site.pass_days(1);
    let comments = admin.queue("waiting");
    (0..2).for_each(|_| admin.rules("approve", &comments));
    assert_eq!(site.trending(), [(1, 69)]);
    admin.rules("reject", &comments[..1]);
    assert_eq!((site.trending(), admin.queue("rejected")), (vec![(1, 34)], comments[..1].to_vec()));
    admin.rules("delete", &comments);
    assert_eq!((site.trending(), admin.count_of(1, "comments")), (vec![], 0));
}

#[test]
fn an_author_rules_only_on_their_own_articles() {
    let (site, admin) = site();
    let author = site.author("author");
    site.reader().comments(1, "For the admin");
    site.reader().comments(author.publishes("Theirs"), "For the author");
    assert_eq!(author.queue("waiting"), ["2"]);
    author.post("/admin/comments", &[("action", "approve"), ("id", "1"), ("id", "2")]).expect(403);
    author.rules("approve", &["2".into()]);
    assert_eq!(admin.queue("waiting"), ["1"]);
}
