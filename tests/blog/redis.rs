//! Counting when Redis misbehaves.

use std::time::{Duration, Instant};

use crate::harness::{Site, Stores, within};

fn site() -> Option<Site> {
    let site = Site::on(Stores::servers()?, |_| {});
    let admin = site.admin();
    admin.publishes("First");
    admin.publishes("Second");
    Some(site)
}

fn heals_to(site: &Site, board: [(i64, i64); 2]) {
    assert_eq!(site.hot(), board);
    within(10, "Redis has the board", || site.redis_board("clicks").unwrap() == board);
    site.flush();
    assert_eq!((site.hot(), site.redis_board("clicks").unwrap()), (board.into(), board.into()));
    assert_eq!(board.map(|(id, _)| (id, site.ledger_clicks(id))), board);
}

#[test]
fn a_wipe_loses_nothing() {
    let Some(site) = site() else { return };
    site.read(1, 100);
    site.read(2, 40);
    site.ask_redis::<()>(&["FLUSHALL"]);
    assert_eq!(site.reader().opens(1).texts(".clicks"), ["101 clicks"]);
    heals_to(&site, [(1, 101), (2, 40)]);
}

#[test]
fn pages_are_served_while_redis_is_frozen_and_the_total_is_exact() {
    let Some(site) = site() else { return };
    let redis = site.redis.as_ref().unwrap();
    site.read(2, 1);
    redis.signal("STOP");
    // It thaws only after these have been answered, so none of them can have waited for it.
    let (frozen, mut clicks) = (Instant::now(), 0);
    while frozen.elapsed() < Duration::from_secs(5) {
        site.read(1, 10);
        clicks += 10;
        assert_eq!((site.clicks(1), site.hot().len()), (clicks, 2));
    }
    within(2, "the ledger has them", || site.ledger_clicks(1) == clicks);
    assert_eq!(site.reader().get("/healthz").expect(200).json()["redis"], "down");
    redis.signal("CONT");
    site.read(1, 5);
    heals_to(&site, [(1, clicks + 5), (2, 1)]);
    assert_eq!(site.reader().get("/healthz").json()["status"], "ok");
}

#[test]
fn a_redis_that_is_down_at_start_is_waited_for() {
    let Some(mut site) = site() else { return };
    site.read(2, 2);
    site.stop();
    site.stores.redis.as_mut().unwrap().kill();
    site.start();
    site.read(1, 3);
    site.stores.redis.as_mut().unwrap().start_again();
    heals_to(&site, [(1, 3), (2, 2)]);
}

#[test]
fn counts_in_redis_that_the_ledger_lacks_are_shown_until_a_rebuild() {
    let Some(mut site) = site() else { return };
    site.read(1, 1);
    site.read(2, 2);
    site.flush();
    // As another node would, a moment before it commits them.
    site.ask_redis::<()>(&["ZINCRBY", &site.redis_key("clicks"), "5", "0000000001"]);
    site.flush();
    assert_eq!(site.hot(), [(1, 6), (2, 2)]);
    site.restart();
    heals_to(&site, [(2, 2), (1, 1)]);
}

#[test]
fn each_of_more_articles_than_one_step_holds_gets_its_own_count() {
    let Some(stores) = Stores::servers() else { return };
    let site = Site::on(stores, |_| {});
    let post = |id| (format!("{id}.md"), format!("---\ntitle: A{id}\nclicks: {id}0\n---\nText"));
    let posts: Vec<_> = (1..=600).map(post).collect();
    let files: Vec<_> = posts.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    site.import(&site.files(&files), &[]);
    let mut board = site.redis_board("clicks").unwrap();
    assert!(board.iter().map(|place| place.1).eq((1..=600).rev().map(|id| id * 10)));

    // The first pass renders the pages, so that the second is quick enough to fill several steps.
    for _ in 0..2 {
        for (id, clicks) in &mut board {
            site.read(*id, 1);
            *clicks += 1;
        }
    }
    site.flush();
    assert_eq!(site.redis_board("clicks").unwrap(), board);
    assert!(board.iter().all(|&(id, clicks)| site.clicks(id) == clicks));
}
