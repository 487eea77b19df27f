//! What every form stands, and what the staff's forms say. `tests/browser/forms.test.js` has the clicks.

use crate::harness::{PASSWORD, Site, Stores};

#[test]
fn a_form_sent_many_times_at_once_is_carried_out_once_and_each_gets_its_answer() {
    let site = Site::new();
    let admin = site.admin();
    let form = [("once", ""), ("title", "Hasty")];
    let answers = std::thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(|| admin.submits("/create", &form).header("location").to_owned()))
            .map(|sent| sent.join().unwrap())
    });
    assert_eq!(answers, ["/article/1/hasty"; 8]);

    // After anything else, or much later, the same form is meant anew.
    admin.submits("/article/1/delete", &[("once", "1")]);
    assert_eq!(admin.writes(&form), 2);
    site.pass_minutes(31);
    assert_eq!(admin.writes(&form), 3);
    site.reader().at(admin.address()).post("/admin/users", &form).expect(403);
}

#[test]
fn a_comment_or_a_boost_is_stored_once_even_if_the_server_restarts_between_two_tries() {
    let mut site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    admin.publishes("Twice");
    let once = reader.opens(1).field("once");
    for _ in 0..2 {
        reader.cookies.lock().clear();
        let (reader, admin) =
            (reader.with("connection", "close"), admin.with("connection", "close"));
        reader.submits("/article/1/comments", &[("once", &once), ("name", "x"), ("body", "Hello")]);
        admin.submits("/admin/rankings/1/boost", &[("points", "5"), ("until", "2999-01-01")]);
        site.restart();
    }
    assert_eq!(
        ["comments", "boosts"].map(|table| site.number(&format!("SELECT COUNT(*) FROM {table}"))),
        [1, 1]
    );
}

#[test]
fn a_form_comes_back_with_what_was_typed_when_its_guard_cannot_ask_sql() {
    let site = Site::new();
    let admin = site.admin();
    site.sql("ALTER TABLE sign_ins RENAME TO away");
    let form = [
        ("title", "Typed <b>"),
        ("footer", "a\r\nb"),
        ("page_size", "10"),
        ("was.page_size", "10"),
    ];
    let page = admin.post("/admin/settings", &form).expect(500);
    assert_eq!(page.attributes("form label :is(input, textarea)", "name"), ["title", "footer"]);
    assert_eq!((page.field("title"), page.field("footer")), ("Typed <b>".into(), "a\nb".into()));
    let page = admin.post("/admin/users", &[("name", "ann"), ("password", PASSWORD)]).expect(500);
    assert!(page.field("name") == "ann" && !page.text.contains(PASSWORD));
}

#[test]
fn a_refusal_names_a_field_by_its_label_and_gives_the_form_back() {
    let site = Site::new();
    let admin = site.admin();
    let refused = admin.post("/admin/settings", &[("page_size", "0")]).expect(422);
    assert!(refused.reason().starts_with("Articles on a page must be"));
    let wrong =
        admin.post("/admin/account/password", &[("current", "a guess!"), ("password", PASSWORD)]);
    assert_eq!(wrong.reason(), "The current password is wrong.");

    site.author("ann");
    let form = [("name", "ann"), ("role", "admin"), ("email", "ann@example..org")];
    let refused = admin.post("/admin/users/amend", &form).expect(422);
    assert_eq!(
        refused.attributes("[open] [name=email], [open] [selected]", "value"),
        ["admin", "ann@example..org"]
    );

    admin.publishes("Boosted");
    let refused = admin.post("/admin/rankings/1/boost", &[("points", "0")]).expect(422);
    admin.get(&refused.attributes(".tabs a", "href")[0]).expect(200);
    assert!(!site.reader().get("/hot?period=x").expect(422).texts("h1")[0].contains("deserialize"));
}

#[test]
fn an_admin_who_changes_their_own_account_lands_on_a_page_that_says_so() {
    let site = Site::new();
    let admin = site.admin();
    admin.submits("/admin/users", &[("name", "other"), ("role", "admin"), ("password", PASSWORD)]);
    let amend = |who: &crate::harness::Browser, name, field| {
        who.follows(who.submits("/admin/users/amend", &[("name", name), field]))
            .expect(200)
            .texts(".notice")
            .concat()
    };
    assert_eq!(amend(&admin, "admin", ("password", PASSWORD)), "Saved.");
    assert!(amend(&admin, "admin", ("role", "author")).starts_with("You are now an author"));
    let other = site.reader().signed_in("other");
    amend(&other, "admin", ("role", "admin"));
    assert!(
        amend(&other, "other", ("disabled", "true"))
            .starts_with("You have disabled your own account")
    );
}

#[test]
fn deleting_and_moderating_say_what_they_did_once_and_keep_the_place_in_the_list() {
    let site = Site::new();
    let admin = site.admin();
    let id = admin.publishes("Discussed");
    (0..52).for_each(|number| drop(site.reader().comments(id, &number.to_string())));
    let list = admin.get("/admin/articles?show=published&q=disc");
    let deleted = admin.submits("/article/1/delete", &[("next", &list.field("next"))]);
    assert_eq!(deleted.header("location"), "/admin/articles?show=published&q=disc");
    assert_eq!(admin.follows(deleted).texts(".notice"), ["Moved to the bin."]);
    assert!(!admin.get("/admin/articles").has(".notice"));

    let second = admin.get("/admin/comments?page=2");
    admin.get(&second.attributes(".queue .facts a", "href")[0]).expect(200);
    let ruled = admin.submits(
        &second.attributes("main form", "action")[0],
        &[("id", "1"), ("action", "reject")],
    );
    assert_eq!(
        admin.follows(ruled).texts(".notice, .pager span"),
        ["1 comment rejected.", "Page 2 of 2"]
    );
}

#[test]
fn a_readers_refused_reply_stays_a_reply_and_a_withdrawn_articles_bookmark_can_go() {
    let site = Site::new();
    let (admin, reader) = (site.admin(), site.reader());
    let id = admin.publishes("Brief");
    admin.comments(id, "First");
    let refused =
        reader.post("/article/1/comments", &[("body", "Nameless"), ("parent", "1")]).expect(422);
    assert_eq!(refused.texts(".replying:not([hidden]) b"), ["admin"]);

    reader.presses("bookmark", id);
    admin.presses("delete", id);
    assert_eq!(
        reader.submits("/article/1/unbookmark?from=bookmarks", &[]).header("location"),
        "/bookmarks"
    );
    assert_eq!(site.number("SELECT COUNT(*) FROM marks"), 0);
}

#[test]
fn toggling_a_like_is_throttled_and_a_press_that_changes_nothing_writes_nothing() {
    let site = Site::new();
    let (id, reader) = (site.admin().publishes("Toggled"), site.reader());
    let statuses: Vec<_> = ["like", "unlike"]
        .iter()
        .cycle()
        .take(21)
        .map(|press| reader.post(&format!("/article/{id}/{press}"), &[]).status)
        .collect();
    assert_eq!(statuses, [vec![303; 20], vec![429]].concat());
    site.flush();
    let before = site.number("SELECT changes FROM site");
    reader.presses("unlike", id);
    assert_eq!(site.number("SELECT changes FROM site"), before);
}

#[test]
fn a_blog_with_no_account_says_how_to_make_one() {
    let site = Site::on(Stores::new(), |_| {});
    assert!(site.reader().get("/login").texts(".notice")[0].contains("hotpress user add"));
    assert!(
        site.reader().get("/setup").expect(403).texts("h1")[0]
            .contains("link that hotpress printed")
    );
}

#[test]
fn a_repeat_is_answered_only_for_the_sign_in_that_sent_the_form() {
    let site = Site::new();
    let form = [("once", ""), ("title", "Mine"), ("body", "Text")];
    site.admin().at("198.51.100.1").post("/create", &form).expect(303);
    assert_ne!(site.reader().at("198.51.100.1").post("/create", &form).status, 303);
}

#[test]
fn a_weights_form_that_was_left_open_undoes_nothing() {
    let site = Site::new();
    site.hotpress(&["settings", "trending.like", "7"]);
    let stale = [("trending.like", "100"), ("was.trending.like", "100")];
    let changed = [("trending.keep", "80"), ("was.trending.keep", "70")];
    site.admin().submits("/admin/trending", &[stale, changed].concat());
    let saved = ["trending.like", "trending.keep"].map(|key| site.hotpress(&["settings", key]));
    assert_eq!(saved, ["7\n", "80\n"]);
}
