//! Keeping an eye on a running blog.

use std::thread;
use std::time::Duration;

use crate::harness::{Browser, PASSWORD, Site, Stores, within};

#[test]
fn metrics_are_for_admins_and_for_the_token() {
    let site = Site::on(Stores::new(), |options| options.metrics_token = Some("sesame".into()));
    site.read(site.admin().publishes("Measured"), 2);
    site.reader().at("").get("/metrics").expect(403);
    site.reader().with("authorization", "Bearer other").get("/metrics").expect(403);
    let metrics =
        site.reader().with("authorization", "Bearer sesame").get("/metrics").expect(200).text;
    for line in [
        "hotpress_hits_total{verdict=\"counted\"} 2",
        "hotpress_store_up{store=\"database\"} 1",
        "hotpress_articles 1",
    ] {
        assert!(metrics.contains(&format!("\n{line}\n")), "{metrics}");
    }
    assert_eq!(site.reader().get("/healthz").json()["database"], "up");
}

#[test]
fn the_admin_is_told_when_a_proxy_that_is_not_trusted_hides_the_readers() {
    for (proxies, hidden) in [("private", false), ("none", true)] {
        let site =
            Site::on(Stores::new(), |options| options.trusted_proxies = proxies.parse().unwrap());
        let admin = site.admin();
        site.read(admin.publishes("Proxied"), 5);
        assert_eq!(admin.get("/admin/rankings").has("#proxy-notice"), hidden);
    }
}

#[test]
fn the_doctor_finds_wrong_totals_and_repairs_them() {
    let mut site = Site::new();
    site.read(site.admin().publishes("Examined"), 3);
    site.reader().presses("like", 1);
    site.flush();
    let report = site.hotpress(&["doctor"]);
    assert!(report.contains("search index: 1 articles"));
    assert!(report.contains("1 accounts and 1 posts"));
    site.sql("UPDATE ledger_totals SET likes = 7, clicks = 1 WHERE article_id = 1");
    assert!(site.refusal(&["doctor"]).contains("the ledger"));
    site.hotpress(&["doctor", "--repair"]);
    assert_eq!(
        site.sql("SELECT likes, clicks FROM ledger_totals WHERE article_id = 1"),
        [["1", "3"]]
    );

    site.stop();
    if site.redis.is_some() {
        site.ask_redis::<()>(&["ZINCRBY", &site.redis_key("clicks"), "50", "0000000001"]);
        assert!(site.refusal(&["doctor"]).contains("the scoreboard"));
        site.hotpress(&["doctor", "--repair"]);
        assert_eq!(site.redis_board("clicks").unwrap(), [(1, 3)]);
    }
}

#[test]
fn a_redis_user_needs_only_its_own_keys_and_the_commands_in_the_docs() {
    let Some(stores) = Stores::servers() else { return };
    let rule = include_str!("../../docs/operating.md")
        .lines()
        .find(|line| line.starts_with("ACL SETUSER"))
        .unwrap();
    stores.ask_redis::<()>(&rule.split(' ').collect::<Vec<_>>());
    let url = stores.redis_url().map(|url| url.replace("//", "//hotpress:PASSWORD@"));
    let site = Site::on(stores, |options| options.redis_url = url);
    let admin = site.admin();
    site.read(admin.publishes("Kept"), 2);
    site.read(admin.publishes("Deleted"), 1);
    site.flush();
    admin.presses("delete", 2);
    // As eviction would, which takes one key and leaves the others.
    site.ask_redis::<()>(&["DEL", &site.redis_key("clicks")]);
    within(10, "Redis is whole again", || site.redis_board("clicks").unwrap() == [(1, 2)]);
    assert!(site.ask_redis::<Vec<redis::Value>>(&["ACL", "LOG"]).is_empty());
}

#[test]
fn a_connection_that_the_server_has_dropped_fails_no_request() {
    let Some(stores) = Stores::servers() else { return };
    let site = Site::on(stores, |_| {});
    let admin = site.admin();
    for id in site.sql("SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()").concat() {
        site.sql(&format!("KILL {id}"));
    }
    admin.publishes("After an idle night");
}

#[test]
fn there_are_completions_for_the_usual_shells() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Stores::embedded().hotpress(&["completions", shell]).contains("dry-run"));
    }
}

#[test]
fn a_blog_that_is_not_there_is_not_backed_up_or_exported() {
    let stores = Stores::embedded();
    let copy = stores.data().with_file_name("copy");
    for command in ["backup", "export"] {
        assert!(stores.refusal(&[command, copy.to_str().unwrap()]).contains("there is no blog at"));
        assert!(!copy.exists());
    }
}

#[test]
fn a_command_names_its_fault_once() {
    let refusal = Stores::embedded().refusal(&["import", "absent"]);
    assert_eq!(refusal, "hotpress: cannot read absent: No such file or directory (os error 2)\n");
}

#[test]
fn a_database_that_answers_reads_and_takes_no_writes_is_down() {
    let stores = Stores::embedded();
    stores.add_admin();
    let node = stores.spawn_node("data", &[]);
    node.await_health();
    let id = node.reader().signed_in("admin").publishes("Read meanwhile");
    let holder = rusqlite::Connection::open(stores.data().join("hotpress.sqlite")).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    node.reader().opens(id);
    let is_down = || node.reader().get("/healthz").json()["database"] == "down";
    within(30, "the commit has failed", is_down);

    // Each sign-in holds the password queue while it waits to write, so the last give up on the queue.
    thread::scope(|scope| {
        let form = [("name", "admin"), ("password", PASSWORD)];
        let (node, sign_in) = (&node, move |reader: Browser| reader.post("/login", &form).status);
        let tries = [(); 5].map(|()| scope.spawn(move || sign_in(node.reader())));
        while !tries.iter().all(|attempt| attempt.is_finished()) {
            assert!(is_down());
            thread::sleep(Duration::from_millis(50));
        }
        assert_eq!(tries.map(|attempt| attempt.join().unwrap()), [503; 5]);
    });
    assert!(stores.log().contains("too many passwords wait"));

    drop(holder);
    node.await_health();
    assert_eq!(stores.ledger_clicks(id), 1);
}
