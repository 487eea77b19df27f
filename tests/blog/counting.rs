//! What counts as a click, and where it goes.

use rand::prelude::*;

use crate::harness::{CHROME, Id, Site, Stores, within};

fn site_with_article() -> (Site, Id) {
    let site = Site::new();
    let id = site.admin().publishes("Counted");
    (site, id)
}

fn total(site: &Site, id: Id, column: &str) -> i64 {
    site.flush();
    site.number(&format!("SELECT {column} FROM ledger_totals WHERE article_id = {id}"))
}

#[test]
fn the_page_that_a_click_fetches_includes_it_and_so_does_the_next() {
    let (site, id) = site_with_article();
    let reader = site.reader();
    for (shown, path) in [
        ("1 click", "/article/1"),
        ("2 clicks", "/article/1/counted"),
        ("3 clicks", "/article/1/old-slug"),
    ] {
        let page = reader.get(path).expect(200);
        assert_eq!(
            (page.verdict(), page.header("cache-control")),
            ("counted", "private, no-cache")
        );
        assert_eq!(page.header("set-cookie"), "");
        assert_eq!(page.texts(".clicks"), [shown]);
        assert_eq!(reader.get("/").texts(".entry .clicks, #hot li span"), [shown, shown]);
    }
    assert_eq!(reader.with("accept-encoding", "gzip;q=0").opens(id).header("content-encoding"), "");
    assert_eq!(reader.with("accept-encoding", "").opens(id).texts(".clicks"), ["5 clicks"]);
    assert_eq!(reader.with("if-none-match", "*").opens(id).texts(".clicks"), ["6 clicks"]);
}

#[test]
fn one_reader_counts_twenty_times_a_day() {
    let (site, id) = site_with_article();
    let keen = site.reader();
    let verdicts: Vec<_> = (0..30).map(|_| keen.opens(id).verdict().to_owned()).collect();
    assert_eq!(verdicts, [vec!["counted"; 20], vec!["repeat"; 10]].concat());
    site.reader().opens(id);
    assert_eq!(
        (site.clicks(id), total(&site, id, "readers"), total(&site, id, "repeats")),
        (21, 2, 10)
    );

    site.pass_days(1);
    site.set("clicks_per_reader", "1");
    assert_eq!([keen.opens(id).verdict(), keen.opens(id).verdict()], ["counted", "repeat"]);
    assert_eq!(total(&site, id, "readers"), 3);
}

#[test]
fn one_address_brings_twenty_five_readers_a_day_and_ipv6_goes_by_its_64() {
    let (site, id) = site_with_article();
    let visit = |network: u32, n: u32| {
        let reader = site.reader().at(&format!("2001:db8:0:{network}::{n}"));
        reader.with("user-agent", &format!("{CHROME} Edg/{n}")).opens(id).verdict().to_owned()
    };
    assert_eq!(
        (1..=26).map(|n| visit(1, n)).collect::<Vec<_>>(),
        [vec!["counted"; 25], vec!["repeat"]].concat()
    );
    assert_eq!([visit(1, 3), visit(2, 26)], ["counted", "counted"]);
    assert_eq!(total(&site, id, "readers"), 26);
}

#[test]
fn a_prefetch_gets_nothing_to_keep_and_the_real_visit_counts() {
    let (site, id) = site_with_article();
    let reader = site.reader();
    for (header, value) in
        [("sec-purpose", "prefetch;prerender"), ("purpose", "prefetch"), ("x-moz", "prefetch")]
    {
        let guess = reader.with(header, value).opens(id).expect(503);
        assert_eq!(
            (guess.verdict(), guess.header("cache-control"), guess.text.as_str()),
            ("prefetch", "no-store", "")
        );
    }
    assert_eq!(site.clicks(id), 0);
    reader.opens(id);
    assert_eq!((site.clicks(id), total(&site, id, "prefetches")), (1, 3));
}

#[test]
fn bots_get_the_page_and_add_nothing() {
    let (site, id) = site_with_article();
    let android = |device: &str, tail: &str| {
        format!(
            "Mozilla/5.0 (Linux; Android 11; {device}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36{tail}"
        )
    };
    let agents = [
        (
            android("Nexus 5X", " (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"),
            "bot",
        ),
        (android("K", " (compatible; Bytespider; spider-feedback@bytedance.com)"), "bot"),
        (
            "Mozilla/5.0 (compatible; Baiduspider/2.0; +http://www.baidu.com/search/spider.html)"
                .into(),
            "bot",
        ),
        (
            "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; ChatGPT-User/1.0"
                .into(),
            "bot",
        ),
        ("curl/8.5.0".into(), "bot"),
        (String::new(), "bot"),
        (
            android(
                "V2055A; wv",
                " XWEB/1160 MicroMessenger/8.0.47 WeChat/arm64 NetType/WIFI Language/zh_CN",
            ),
            "counted",
        ),
        (android("CUBOT KingKong 5", ""), "counted"),
    ];
    for (agent, verdict) in &agents {
        let page = site.reader().with("user-agent", agent).opens(id).expect(200);
        assert_eq!(
            (page.verdict(), page.texts("h1")),
            (*verdict, vec!["Counted".into()]),
            "{agent}"
        );
    }
    assert_eq!(site.reader().send("HEAD", "/article/1", &[]).expect(200).verdict(), "bot");
    assert_eq!(site.reader().with("sec-fetch-dest", "image").opens(id).verdict(), "bot");
    assert_eq!((site.clicks(id), total(&site, id, "bots")), (2, 8));
}

#[test]
fn the_way_back_from_the_editor_is_no_click_once() {
    let site = Site::new();
    let author = site.author("author");
    let saved = author.submits("/create", &[("title", "Mine"), ("body", "text")]);
    assert_eq!(saved.header("location"), "/article/1/mine");
    assert_eq!(author.follows(saved).verdict(), "own");
    assert_eq!(author.opens(1).verdict(), "counted");
}

#[test]
fn unknown_ids_leave_no_trace() {
    let (site, id) = site_with_article();
    site.read(id, 1);
    site.flush();
    let (before, reader) = (site.dump(), site.reader());
    let odd = ["abc", "-1", "0", "1.5", "99999999999999999999", "%FF"].map(String::from);
    for name in odd.into_iter().chain((2..1002).map(|id| id.to_string())) {
        assert_eq!(reader.get(&format!("/article/{name}")).expect(404).verdict(), "");
    }
    site.flush();
    assert_eq!(site.dump(), before);
    assert!(site.redis_board("clicks").is_none_or(|board| board == [(id, 1)]));
    assert_eq!(reader.get("/").linked("#hot a"), [id]);
}

#[test]
fn forwarded_addresses_are_believed_only_from_trusted_proxies() {
    for (proxies, readers) in [("private", 2), ("192.0.2.1", 1)] {
        let site =
            Site::on(Stores::new(), |options| options.trusted_proxies = proxies.parse().unwrap());
        let id = site.admin().publishes("Proxied");
        for forwarded in ["203.0.113.1", "203.0.113.2", "198.51.100.9, 203.0.113.2:4711, 10.0.0.7"]
        {
            site.reader().at(forwarded).opens(id);
        }
        assert_eq!(total(&site, id, "readers"), readers, "{proxies}");
    }
}

#[test]
fn a_private_address_may_be_everyone_and_is_never_capped() {
    let (site, id) = site_with_article();
    let everyone = site.reader().at("");
    (0..500).for_each(|_| drop(everyone.opens(id)));
    assert_eq!(site.clicks(id), 500);
}

#[test]
fn clicks_reach_sql_by_themselves() {
    let (site, id) = site_with_article();
    site.read(id, 3);
    within(2, "three clicks are in SQL", || site.ledger_clicks(id) == 3);
}

#[test]
fn a_day_is_the_sites_day_and_never_goes_back() {
    let (site, id) = site_with_article();
    let admin = site.admin();
    site.set("timezone", "Asia/Shanghai");
    site.set_time("2026-11-15T17:00:00Z".parse().unwrap());
    site.read(id, 1);
    let days = || admin.get("/admin/rankings/1").rows("#days");
    assert_eq!(days(), [["2026-11-16", "1", "1"]]);
    assert_eq!(
        admin.get("/admin/rankings?from=2026-11-15&to=2026-11-15").texts("#rankings td b"),
        ["0"]
    );
    assert_eq!(admin.get("/hot?period=day").linked(".board a"), [id]);
    assert_eq!(admin.get("/").texts(".entry time"), ["Nov 15, 2026"]);

    site.set("timezone", "America/Los_Angeles");
    site.read(id, 1);
    assert_eq!(days(), [["2026-11-16", "2", "2"]]);
}

#[test]
fn a_hundred_thousand_concurrent_clicks_are_exactly_that_everywhere() {
    let (mut site, id) = site_with_article();
    std::thread::scope(|scope| {
        for _ in 0..16 {
            let reader = site.reader();
            scope.spawn(move || {
                (0..6250).for_each(|_| assert_eq!(reader.another().opens(id).verdict(), "counted"))
            });
        }
    });
    let on_page = |site: &Site| site.reader().with("user-agent", "curl").opens(id).texts(".clicks");
    assert_eq!(on_page(&site), ["100000 clicks"]);
    site.stop();
    assert_eq!(site.ledger_clicks(id), 100_000);
    assert!(site.redis_board("clicks").is_none_or(|board| board == [(id, 100_000)]));
    site.start();
    assert_eq!(on_page(&site), ["100000 clicks"]);
}

#[test]
fn a_node_that_adds_its_own_batches_agrees_with_one_that_reads_the_ledger() {
    let (mut site, random) = (Site::new(), &mut StdRng::seed_from_u64(5));
    let admin = site.admin();
    let readers: Vec<_> = (0..4).map(|_| (admin.publishes("Read"), site.reader())).collect();
    site.set("hot.period", "day");
    let shown = |site: &Site| (site.trending(), site.hot(), site.clicks(1));
    for _ in 0..6 {
        for _ in 0..30 {
            let (id, reader) = (random.random_range(1..=4), &readers.choose(random).unwrap().1);
            match random.random_range(0..16) {
                0 => drop(reader.presses("like", id)),
                1 => site.pass_days(1),
                2..6 => site.flush(),
                _ => drop(reader.opens(id)),
            }
        }
        let before = shown(&site);
        site.restart();
        assert_eq!(shown(&site), before);
    }
}
