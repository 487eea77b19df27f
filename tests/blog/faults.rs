//! The real binary under steady traffic while things break. What it acknowledged is then held against
//! what it stored. `scripts/faults` runs it for longer.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use rand::prelude::*;

use crate::harness::{Browser, Daemon, Relay, Stores, within};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    RedisKilled,
    RedisFrozen,
    RedisWiped,
    RedisOutOfMemory,
    RedisFromOldSnapshot,
    MysqlKilled,
    MysqlFrozen,
    CommitUnanswered,
    Stopped,
    Killed,
}
use Fault::*;

/// What the server has said yes to.
#[derive(Default)]
struct Acknowledged {
    clicks: Vec<Instant>,
    /// The clicks that the last kill was allowed to lose, and did.
    lost: usize,
    writes: BTreeSet<String>,
    /// Writes that got a 503 or no answer, which may or may not have been stored.
    doubtful: BTreeSet<String>,
    likes: (i64, i64),
}

struct Trial {
    stores: Stores,
    node: Daemon,
    admin: Browser,
    acknowledged: Acknowledged,
}

impl Trial {
    fn on(stores: Stores, under: &[&str]) -> Self {
        stores.add_admin();
        stores.hotpress(&["settings", "moderation", "none"]);
        let node = stores.spawn_node("data", under);
        node.await_health();
        let admin = node.reader().signed_in("admin");
        admin.publishes("Read");
        admin.publishes("Discussed");
        Self { stores, node, admin, acknowledged: Acknowledged::default() }
    }

    /// Clicks and writes while `harm` runs. Unless the server itself may go, every click must be
    /// answered, with the exact count.
    fn under_traffic(&mut self, server_may_go: bool, harm: impl FnOnce(&mut Stores, &mut Daemon)) {
        let (done, reader, admin) = (AtomicBool::new(false), self.node.reader(), &self.admin);
        let Acknowledged { clicks, lost, writes, doubtful, likes } = &mut self.acknowledged;
        let going = || {
            sleep(Duration::from_millis(10));
            !done.load(Ordering::SeqCst)
        };
        reader.with("user-agent", "curl").opens(1).expect(200);
        thread::scope(|scope| {
            scope.spawn(|| {
                while going() {
                    let Ok(page) = reader.another().try_send("GET", "/article/1", &[]) else {
                        assert!(server_may_go);
                        continue;
                    };
                    clicks.push(Instant::now());
                    assert_eq!(
                        page.expect(200).texts(".clicks b"),
                        [(clicks.len() - *lost).to_string()]
                    );
                    assert!(server_may_go || reader.get("/").expect(200).has("#hot li"));
                }
            });
            scope.spawn(|| {
                while going() {
                    let text = format!("write{}", writes.len() + doubtful.len());
                    let (from, path, form) = match (writes.len() + doubtful.len()) % 2 {
                        0 => (
                            admin.clone(),
                            "/create",
                            format!("title=Draft&status=draft&body={text}"),
                        ),
                        _ => (
                            reader.another(),
                            "/article/2/comments",
                            format!("name=Guest&body={text}"),
                        ),
                    };
                    match from.try_send("POST", path, form.as_bytes()) {
                        Ok(page) if page.status == 303 => writes.insert(text),
                        Ok(page) => page.expect(503).field("body") == text && doubtful.insert(text),
                        Err(_) => server_may_go && doubtful.insert(text),
                    }
                    .then_some(())
                    .expect("an answer that keeps the text");
                    let liked = reader.another().try_send("POST", "/article/2/like", &[]);
                    *likes = (
                        likes.0 + i64::from(liked.is_ok_and(|page| page.status == 303)),
                        likes.1 + 1,
                    );
                }
            });
            sleep(Duration::from_millis(300));
            let harmed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                harm(&mut self.stores, &mut self.node)
            }));
            sleep(Duration::from_millis(300));
            done.store(true, Ordering::SeqCst);
            harmed.unwrap();
        });
    }

    fn is_exact(&self) {
        let (stores, said) = (&self.stores, &self.acknowledged);
        let clicks = (said.clicks.len() - said.lost) as i64;
        self.node.await_health();
        within(15, "the ledger has every click", || stores.ledger_clicks(1) >= clicks);
        within(15, "Redis has them", || {
            stores.redis_board("clicks").is_none_or(|board| board == [(1, clicks)])
        });
        assert_eq!((stores.ledger_clicks(1), self.admin.count_of(1, "clicks")), (clicks, clicks));

        let stored = stores.sql("SELECT body FROM comments UNION ALL SELECT body FROM writings WHERE article_id > 2").concat();
        let distinct: BTreeSet<_> = stored.iter().cloned().collect();
        assert!(
            distinct.len() == stored.len()
                && distinct.is_superset(&said.writes)
                && said.doubtful.is_superset(&(&distinct - &said.writes))
        );
        assert!(
            (said.likes.0..=said.likes.1).contains(&stores.number("SELECT COUNT(*) FROM marks"))
        );
    }

    fn stop_or_kill(&mut self, fault: Fault) {
        let mut ended = Instant::now();
        self.under_traffic(true, |_, node| {
            sleep(Duration::from_secs(2));
            ended = Instant::now();
            if fault == Killed { node.kill() } else { assert!(node.stop().success()) }
        });
        let said = &mut self.acknowledged;
        let lost = (said.clicks.len() - said.lost) as i64 - self.stores.ledger_clicks(1);
        let recent =
            said.clicks.iter().filter(|&&at| at + Duration::from_secs(2) > ended).count() as i64;
        // One click may have been counted as the process died, with its answer unsent.
        assert!(
            if fault == Killed { (-1..=recent).contains(&lost) } else { lost == 0 },
            "{lost} lost"
        );
        said.clicks.extend((lost < 0).then_some(ended));
        said.lost += lost.max(0) as usize;
        self.node.start_again();
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn nothing_acknowledged_is_lost_or_doubled_whatever_fails() {
    let Some(stores) = Stores::servers() else { return };
    let mut mysql = stores.private_mysql("mysql", &[]);
    let relay = Relay::to(mysql.port);
    let mut trial = Trial::on(stores.at_port(relay.port), &[]);
    let (seed, rounds) = (setting("HOTPRESS_FAULT_SEED", 1), setting("HOTPRESS_FAULT_ROUNDS", 1));
    let random = &mut StdRng::seed_from_u64(seed);

    for _ in 0..rounds {
        let mut faults = [
            RedisKilled,
            RedisFrozen,
            RedisWiped,
            RedisOutOfMemory,
            RedisFromOldSnapshot,
            MysqlKilled,
            MysqlFrozen,
            CommitUnanswered,
            Stopped,
            Killed,
        ];
        faults.shuffle(random);
        for fault in faults {
            let lasting = Duration::from_millis(
                random.random_range(1200..3000) * if fault == MysqlFrozen { 3 } else { 1 },
            );
            println!("seed {seed}: {fault:?} for {lasting:?}");
            let outage = |server: &mut Daemon| {
                if matches!(fault, RedisFrozen | MysqlFrozen) {
                    server.signal("STOP");
                    sleep(lasting);
                    return server.signal("CONT");
                }
                server.kill();
                sleep(lasting);
                server.start_again();
            };
            match fault {
                Stopped | Killed => trial.stop_or_kill(fault),
                MysqlKilled | MysqlFrozen => trial.under_traffic(false, |_, _| outage(&mut mysql)),
                RedisKilled | RedisFrozen => {
                    trial.under_traffic(false, |stores, _| outage(stores.redis.as_mut().unwrap()))
                }
                RedisWiped => {
                    trial.under_traffic(false, |stores, _| stores.ask_redis(&["FLUSHALL"]))
                }
                RedisOutOfMemory => trial.under_traffic(false, |stores, _| {
                    stores.ask_redis::<()>(&["CONFIG", "SET", "maxmemory", "1"]);
                    sleep(lasting);
                    stores.ask_redis::<()>(&["CONFIG", "SET", "maxmemory", "0"]);
                }),
                RedisFromOldSnapshot => trial.under_traffic(false, |stores, _| {
                    stores.ask_redis::<()>(&["SAVE"]);
                    sleep(lasting);
                    outage(stores.redis.as_mut().unwrap());
                }),
                CommitUnanswered => trial.under_traffic(false, |_, _| {
                    relay.cuts.store(3, Ordering::SeqCst);
                    within(20, "three replies are lost", || relay.cuts.load(Ordering::SeqCst) == 0);
                }),
            }
            trial.is_exact();
        }
    }
    trial.stores.hotpress(&["doctor"]);
    let Acknowledged { clicks, lost, writes, doubtful, likes } = trial.acknowledged;
    println!(
        "{} clicks, {lost} lost to kills; {} texts and {} likes acknowledged; {} texts refused",
        clicks.len(),
        writes.len(),
        likes.0,
        doubtful.len()
    );
}

#[test]
fn the_embedded_store_survives_a_stop_a_kill_and_a_full_disk() {
    // With the signal ignored, a write past the limit on a file's size fails as one to a full disk does.
    let mut trial = Trial::on(Stores::embedded(), &["--ignore-signal=XFSZ"]);
    for fault in [Stopped, Killed] {
        trial.stop_or_kill(fault);
        trial.is_exact();
    }
    let refused_before = trial.acknowledged.doubtful.len();
    trial.under_traffic(false, |_, node| {
        for (limit, lasting) in [("--fsize=1:", 2), ("--fsize=unlimited:", 0)] {
            assert!(
                Command::new("prlimit")
                    .args([limit, "--pid", &node.id().to_string()])
                    .status()
                    .unwrap()
                    .success()
            );
            sleep(Duration::from_secs(lasting));
        }
    });
    trial.is_exact();
    assert!(trial.acknowledged.doubtful.len() > refused_before);
    trial.stores.hotpress(&["doctor"]);
}

#[test]
fn a_first_start_that_is_killed_in_mid_migration_is_finished_by_the_next() {
    let mut interrupted = 0;
    for attempt in 0..200 {
        let stores = Stores::new();
        let mut node = stores.spawn_node("data", &[]);
        // SQLite migrates in one transaction, which cannot be seen from outside until it is over.
        let has_begun = || match stores.database_url {
            Some(_) => stores.sql("SHOW TABLES").len() > 1,
            None => stores.data().join("hotpress.sqlite-wal").exists(),
        };
        while !has_begun() {}
        sleep(Duration::from_micros(500 * (attempt % 10)));
        node.kill();
        let tables = if stores.database_url.is_some() {
            "SHOW TABLES"
        } else {
            "SELECT name FROM sqlite_schema"
        };
        interrupted += usize::from(!stores.sql(tables).concat().contains(&"old_addresses".into()));
        stores.add_admin();
        stores.hotpress(&["doctor"]);
        if interrupted == 3 {
            return;
        }
    }
    panic!("no migration was interrupted");
}
