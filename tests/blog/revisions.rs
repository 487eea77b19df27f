//! Autosave, saves that cross, and going back.

use crate::harness::Site;

#[test]
fn a_stale_save_is_refused_with_its_text_and_can_then_be_made_on_purpose() {
    let site = Site::new();
    let (desk, laptop) = (site.author("author"), site.author("author"));
    let id = desk.writes(&[("title", "Shared"), ("body", "First"), ("status", "draft")]);
    let version = laptop.get("/edit/1").field("version");
    desk.edits(
        id,
        &[("title", "Shared"), ("body", "Newer"), ("status", "draft"), ("version", &version)],
    );

    let stale = |version| {
        [("title", "Shared"), ("body", "Older"), ("status", "draft"), ("version", version)]
    };
    laptop.post("/edit/1/autosave", &stale(&version)).expect(409);
    let refused = laptop.post("/edit/1", &stale(&version)).expect(409);
    assert_eq!(
        (refused.field("body"), desk.get("/edit/1").field("body")),
        ("Older".into(), "Newer".into())
    );
    laptop.edits(id, &stale(&refused.field("version")));
    assert_eq!(desk.get("/edit/1/revisions").texts(".removed, .added"), ["Newer", "Older"]);
}

#[test]
fn autosaves_make_one_revision_unless_one_loses_a_passage() {
    let site = Site::new();
    let author = site.author("author");
    let saved = author.post("/create/autosave", &[("body", "One"), ("status", "published")]).json();
    assert_eq!(saved, serde_json::json!({ "id": 1, "version": 1 }));
    site.reader().opens(1).expect(404);
    for body in ["One two", "One two three", "x"] {
        author.post("/edit/1/autosave", &[("body", body)]).expect(200);
    }
    assert_eq!(
        site.sql("SELECT title, body FROM revisions ORDER BY id"),
        [["Untitled", "One two three"], ["Untitled", "x"]]
    );
}

#[test]
fn an_autosave_never_changes_what_readers_see() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.writes(&[("title", "Live"), ("body", "Public")]);
    author.post("/edit/1/autosave", &[("title", "Live"), ("body", "Half-written")]).expect(200);
    assert_eq!(site.reader().opens(id).texts(".article .prose"), ["Public"]);
    let offered = author.get("/edit/1").attributes("[data-notice=unsaved] a", "href");
    assert_eq!(author.get(&offered[0]).field("body"), "Half-written");
    author.edits(id, &[("title", "Live"), ("body", "Public")]);
    assert!(!author.get("/edit/1").has("[data-notice=unsaved]"));
}

#[test]
fn any_two_revisions_are_compared_and_any_is_restored() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.writes(&[("title", "Essay"), ("body", "The quick brown fox")]);
    author.edits(id, &[("title", "Essay"), ("body", "The quick red fox")]);
    author.edits(id, &[("title", "Essay"), ("body", "The quick <grey> fox")]);
    assert_eq!(author.get("/edit/1/revisions?from=1&to=3").texts("del, ins"), ["brown", "<grey>"]);
    assert_eq!(author.get("/edit/1?revision=1").field("body"), "The quick brown fox");

    let other = site.author("other");
    other.get("/edit/1/revisions").expect(403);
    other.get(&format!("/edit/{}?revision=1", other.publishes("Theirs"))).expect(404);
}

#[test]
fn an_imported_text_is_kept_when_it_is_first_edited() {
    let site = Site::new();
    site.import(&site.files(&[("2020-01-02-old.md", b"As it came")]), &[]);
    let admin = site.admin();
    admin.edits(1, &[("title", "old"), ("body", "Edited")]);
    assert_eq!(admin.get("/edit/1/revisions").texts(".removed, .added"), ["As it came", "Edited"]);
}

const DESK: &str = "dddddddddddddddddddddddddddddddd";
const PHONE: &str = "ffffffffffffffffffffffffffffffff";

#[test]
fn only_the_editor_that_wrote_a_revision_merges_it_away() {
    let site = Site::new();
    let (author, start) = (site.author("author"), "Words. ".repeat(70));
    author.writes(&[("title", "Shared"), ("body", &start)]);
    for (editor, words) in [(DESK, "ONE"), (PHONE, "TWO"), (DESK, "ONE THREE")] {
        let form = [("title", "Shared"), ("body", &format!("{start}{words}")), ("editor", editor)];
        author.post("/edit/1/autosave", &form).expect(200);
    }
    let offered = author.get("/edit/1").attributes("[data-notice=unsaved] a", "href");
    let texts: Vec<_> = offered
        .iter()
        .map(|address| author.get(address).field("body").replace(&start, ""))
        .collect();
    assert_eq!(texts, ["ONE THREE", "TWO"]);
}

#[test]
fn a_save_that_was_held_up_does_not_undo_a_later_one() {
    let site = Site::new();
    let author = site.author("author");
    let save = |body, sequence| {
        author.post("/create/autosave", &[("body", body), ("editor", DESK), ("sequence", sequence)])
    };
    save("Later", "2").expect(200);
    save("Earlier", "1").expect(409);
    assert_eq!(author.get("/edit/1").field("body"), "Later");
}

#[test]
fn a_button_from_before_someone_else_published_does_not_withdraw_the_article() {
    let site = Site::new();
    let author = site.author("author");
    author.publishes("Out now");
    let form = [("title", "Mine"), ("status", "draft"), ("version", "1"), ("out", "false")];
    let refused = author.post("/edit/1", &form).expect(409);
    assert_eq!(refused.texts(".actions > button"), ["Keep for later", "Update", "Make it a draft"]);
}

#[test]
fn without_javascript_changes_can_be_put_aside_and_a_purged_article_saved_as_new() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.publishes("Live");
    let kept = author
        .post("/edit/1", &[("title", "Live"), ("body", "Half"), ("status", "later")])
        .expect(200);
    assert_eq!(
        (kept.field("body"), kept.texts("output")),
        ("Half".into(), vec!["Text kept, not yet published".into()])
    );
    assert_eq!(site.reader().opens(id).texts(".prose"), ["Some text."]);

    author.presses("delete", id);
    assert_eq!(author.get("/edit/1").texts(".actions button"), ["Keep for later", "Restore"]);
    author.presses("purge", id);
    let refused = author
        .post("/edit/1", &[("title", "Live"), ("body", "Whole"), ("version", "1")])
        .expect(404);
    assert_eq!(
        (refused.attributes("#editor", "action"), refused.field("body")),
        (vec!["/create".into()], "Whole".into())
    );
}

#[test]
fn a_comparison_marks_the_one_chinese_character_that_changed() {
    let site = Site::new();
    let author = site.author("author");
    let id = author.writes(&[("title", "文"), ("body", "今天天气很好，我们去公园散步。")]);
    author.edits(id, &[("title", "文"), ("body", "今天天气真好，我们去公园散步。")]);
    assert_eq!(author.get("/edit/1/revisions").texts("del, ins"), ["很", "真"]);
}
