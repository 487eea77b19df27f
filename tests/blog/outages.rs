//! Outages that come together with something else: an edit, a flood, a failover, too few files.

use std::io::Write;
use std::net::TcpStream;
use std::sync::atomic::Ordering;

use crate::harness::{Relay, Site, Stores, query_mysql, within};

const PLAIN_ACCOUNT: &str = "blog:private";

fn as_root(port: u16, query: &str) {
    query_mysql(&format!("mysql://hotpress:private@127.0.0.1:{port}/hotpress"), query).unwrap();
}

/// An account that may do everything is exempt from `read_only` and `init_connect`.
fn add_plain_account(port: u16) {
    as_root(port, "CREATE USER blog@'127.0.0.1' IDENTIFIED BY 'private'");
    as_root(port, "GRANT ALL ON hotpress.* TO blog@'127.0.0.1'");
}

#[test]
fn without_sql_the_last_good_page_is_served_unless_it_shows_something_withdrawn() {
    let Some(stores) = Stores::servers() else { return };
    let mut mysql = stores.private_mysql("mysql", &[]);
    let site = Site::on(stores.at_port(mysql.port), |_| {});
    let (admin, reader) = (site.admin(), site.reader());
    let [other, edited, withdrawn, moderated] =
        ["Other", "Edited", "Withdrawn", "Moderated"].map(|title| admin.publishes(title));
    admin.comments(moderated, "Regretted");
    let statuses = || [other, edited, withdrawn, moderated].map(|id| reader.opens(id).status);
    assert_eq!((statuses(), reader.get("/feed.xml").status), ([200; 4], 200));
    admin.edits(edited, &[("title", "Edited again")]);
    admin.presses("delete", withdrawn);
    admin.rules("delete", &["1".into()]);

    mysql.kill();
    assert_eq!((statuses(), reader.get("/feed.xml").status), ([200, 200, 404, 503], 503));
    assert_eq!(reader.opens(other).texts(".clicks"), ["3 clicks"]);
    // Once the outage is known, an unknown address is answered without a thread or a query.
    within(20, "health tells", || {
        reader.health()["database"] == "down" && !site.blog().can_read_sql()
    });
    reader.get("/wp-content/a/b/c-10x10.png").expect(503);
    assert_eq!(reader.get("/").texts(".entry h2"), ["Moderated", "Edited again", "Other"]);

    mysql.start_again();
    within(30, "the edit shows", || reader.opens(edited).texts("h1") == ["Edited again"]);
    within(30, "it is well", || reader.health()["status"] == "ok");
}

#[test]
fn an_unknown_address_costs_at_most_two_queries() {
    let Some(stores) = Stores::servers() else { return };
    let mysql = stores.private_mysql("mysql", &["--general-log", "--log-output=TABLE"]);
    let site = Site::on(stores.at_port(mysql.port), |_| {});
    site.reader().get("/a/b/c/d/e/f/g/h/i-10x10.png/2").expect(404);
    let asked = "SELECT COUNT(*) FROM mysql.general_log WHERE command_type = 'Execute' AND argument LIKE '%`old\\_addresses`%'";
    assert_eq!(site.number(asked), 2);
}

#[test]
fn after_a_failover_writes_go_to_the_new_primary() {
    let Some(stores) = Stores::servers() else { return };
    let primary = stores.private_mysql("primary", &[]);
    let twin = stores.private_mysql("twin", &[]);
    add_plain_account(primary.port);
    add_plain_account(twin.port);
    let relay = Relay::to(primary.port);
    let url = format!("mysql://{PLAIN_ACCOUNT}@127.0.0.1:{}/hotpress", relay.port);
    let site = Site::on(Stores { database_url: Some(url), ..stores }, |_| {});
    let admin = site.admin();
    let id = admin.publishes("Before");
    site.hotpress(&["backup", "blog.tar.gz"]);
    let twin_url = format!("mysql://{PLAIN_ACCOUNT}@127.0.0.1:{}/hotpress", twin.port);
    site.hotpress(&["restore", "--data", "elsewhere", "--database-url", &twin_url, "blog.tar.gz"]);

    as_root(primary.port, "SET GLOBAL read_only = ON");
    within(10, "health tells, with nobody writing", || admin.health()["database"] == "down");
    assert!(site.refusal(&["doctor"]).contains("read-only"));
    site.read(id, 2);
    relay.server.store(twin.port, Ordering::SeqCst);
    within(20, "it is well", || admin.health()["status"] == "ok");
    site.reader().opens(admin.publishes("After")).expect(200);
    assert_eq!(site.ledger_clicks(id), 2);
}

#[test]
fn a_crowd_at_the_limit_on_open_files_loses_no_click_to_an_outage() {
    let Some(stores) = Stores::servers() else { return };
    let mut mysql = stores.private_mysql("mysql", &[]);
    let stores = stores.at_port(mysql.port);
    stores.add_admin();
    let mut node = stores.spawn_node("data", &["prlimit", "--nofile=128:256"]);
    node.await_health();
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", node.id())).unwrap();
    assert!(
        limits
            .lines()
            .any(|line| line.starts_with("Max open files") && line.matches("256").count() == 2)
    );
    let id = node.reader().signed_in("admin").publishes("Crowded");
    (0..5).for_each(|_| drop(node.reader().opens(id)));

    let join = |_| {
        let mut connection = TcpStream::connect(("127.0.0.1", node.port)).unwrap();
        connection.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        connection
    };
    let crowd: Vec<_> = (0..400).map(join).collect();
    mysql.kill();
    mysql.start_again();
    drop(crowd);
    (0..5).for_each(|_| drop(node.reader().opens(id)));
    assert!(node.stop().success() && !stores.log().contains("panicked"));
    assert_eq!(stores.ledger_clicks(id), 10);
}

#[test]
fn an_idle_node_asks_redis_less_and_less() {
    let Some(stores) = Stores::servers() else { return };
    let site = Site::on(stores, |_| {});
    site.flush();
    site.ask_redis::<()>(&["CONFIG", "RESETSTAT"]);
    std::thread::sleep(std::time::Duration::from_secs(10));
    let statistics: String = site.ask_redis(&["INFO", "commandstats"]);
    let calls =
        statistics.split_once("cmdstat_zrevrange:calls=").unwrap().1.split(',').next().unwrap();
    assert!(calls.parse::<u32>().unwrap() < 10, "{calls}");
}

#[test]
fn a_node_whose_clock_is_ahead_of_the_databases_says_so_and_publishes_nothing_early() {
    let Some(stores) = Stores::servers() else { return };
    let mysql = stores.private_mysql("mysql", &["--init-connect=SET timestamp = 1700000000"]);
    let url = format!("mysql://{PLAIN_ACCOUNT}@127.0.0.1:{}/hotpress", mysql.port);
    add_plain_account(mysql.port);
    let stores = Stores { database_url: Some(url), ..stores };
    stores.add_admin();
    let node = stores.spawn_node("data", &[]);
    let health = || node.reader().try_send("GET", "/healthz", &[]);
    within(60, "health tells", || health().is_ok_and(|page| page.json()["failing"][0] == "clock"));
    assert!(stores.refusal(&["doctor"]).contains("clock"));

    let due_by_the_machine = [("title", "Not yet"), ("publish_at", "2024-06-01T10:00")];
    let id = node.reader().signed_in("admin").writes(&due_by_the_machine);
    node.reader().opens(id).expect(404);
}
