//! Long ranges are read from sums by the fortnight, which must always equal their days.

use hotpress::domain::day::Day;
use rand::prelude::*;

use crate::harness::{Browser, Site};

/// Three articles that are read and liked now and then for half a year. Returns its first day.
fn half_a_year(site: &Site, random: &mut StdRng) -> Day {
    let (admin, first) = (site.admin(), site.blog().today());
    ["One", "Two", "Three"].iter().for_each(|title| _ = admin.publishes(title));
    while site.blog().today() < first + 180 {
        let id = random.random_range(1..=3);
        site.read(id, random.random_range(1..4));
        site.reader().presses(["like", "bookmark"].choose(random).unwrap(), id);
        site.pass_days(*[0, 1, 1, 2, 5, 13, 30].choose(random).unwrap());
    }
    first
}

/// Each article's clicks, clicks before, readers, likes, comments and bookmarks.
fn spreadsheet(admin: &Browser, range: &str) -> Vec<Vec<String>> {
    let file = admin.get(&format!("/admin/rankings.csv?{range}&sort=title")).expect(200);
    let rows = csv::Reader::from_reader(&file.bytes[..]).into_records().map(Result::unwrap);
    rows.map(|row| row.iter().skip(3).take(6).map(String::from).collect()).collect()
}

fn from_the_days(site: &Site, Day(first): Day, Day(last): Day) -> Vec<Vec<String>> {
    let sum = |column, first, last| {
        format!("COALESCE(SUM(CASE WHEN day BETWEEN {first} AND {last} THEN {column} END), 0)")
    };
    let [clicks, rest @ ..] = ["clicks", "readers", "likes", "comments", "bookmarks"]
        .map(|column| sum(column, first, last));
    let before = sum("clicks", 2 * first - last - 1, first - 1);
    site.sql(&format!(
        "SELECT {clicks}, {before}, {} FROM articles LEFT JOIN ledger_days ON article_id = id \
         GROUP BY id, title ORDER BY title DESC",
        rest.join(", ")
    ))
}

#[test]
fn any_range_comes_to_the_sum_of_its_days() {
    let (site, random) = (Site::new(), &mut StdRng::seed_from_u64(14));
    let start = half_a_year(&site, random);
    assert!(site.number("SELECT COUNT(DISTINCT day) FROM ledger_fortnights") > 5);
    let admin = site.admin();
    for _ in 0..60 {
        let first = start + random.random_range(-20..200);
        let last = first + random.random_range(0..120);
        let (range, expected) =
            (format!("from={first}&to={last}"), from_the_days(&site, first, last));
        assert_eq!(spreadsheet(&admin, &range), expected, "{range}");
        let page = admin.get(&format!("/admin/rankings?{range}&sort=title")).rows("#rankings");
        assert!(page.iter().map(|row| &row[2]).eq(expected.iter().map(|row| &row[0])), "{range}");
    }
}

#[test]
fn what_changes_an_old_day_changes_its_fortnight() {
    let site = Site::new();
    let (admin, fan) = (site.admin(), site.reader());
    site.read(admin.publishes("Kept"), 2);
    site.read(admin.publishes("Purged"), 1);
    fan.presses("like", 1);
    fan.comments(1, "Waiting a long time");
    site.pass_days(28);
    let (admin, ever) = (site.admin(), "from=2020-01-01");
    assert_eq!(spreadsheet(&admin, ever)[1], ["2", "0", "2", "1", "0", "0"]);

    fan.presses("unlike", 1);
    admin.rules("approve", &admin.queue("waiting"));
    admin.presses("delete", 2);
    admin.presses("purge", 2);
    assert_eq!(spreadsheet(&admin, ever), [["2", "0", "2", "0", "1", "0"]]);
    site.hotpress(&["doctor"]);
}

#[test]
fn the_doctor_finds_a_wrong_fortnight_and_a_server_sums_it_again() {
    let site = Site::new();
    site.read(site.admin().publishes("Read long ago"), 2);
    site.pass_days(28);
    site.sql("UPDATE ledger_fortnights SET clicks = 9");
    assert!(site.refusal(&["doctor"]).contains("the ledger"));
    site.hotpress(&["doctor", "--repair"]);
    site.flush();
    assert_eq!(site.number("SELECT clicks FROM ledger_fortnights WHERE article_id = 1"), 2);
}

#[test]
fn a_blog_from_before_them_or_from_a_backup_gets_its_fortnights() {
    let mut site = Site::new();
    half_a_year(&site, &mut StdRng::seed_from_u64(3));
    site.stop();
    let all = "SELECT * FROM ledger_fortnights ORDER BY day, article_id";
    let (rows, fortnights) = (site.dump(), site.sql(all));
    let is_whole_after_a_start = |site: &mut Site| {
        site.start();
        site.flush();
        site.stop();
        assert!(site.dump() == rows && site.sql(all) == fortnights);
    };
    let unrecord = "DELETE FROM __diesel_schema_migrations WHERE version = '0002'";

    site.sql("DROP TABLE ledger_fortnights");
    site.sql(unrecord);
    is_whole_after_a_start(&mut site);
    if site.database_url.is_some() {
        // As after a crash between the migration and its record.
        site.sql(unrecord);
        is_whole_after_a_start(&mut site);
    }

    let file = site.folder.path().join("blog.tar.gz");
    site.hotpress(&["backup", file.to_str().unwrap()]);
    site.sql("UPDATE ledger_fortnights SET clicks = 999");
    site.hotpress(&["restore", "--force", file.to_str().unwrap()]);
    is_whole_after_a_start(&mut site);
}
