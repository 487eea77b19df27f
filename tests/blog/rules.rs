//! Seeded property tests of the pure rules.

use std::net::IpAddr;

use hotpress::domain::address::{Address, Networks};
use hotpress::domain::article::ArticleId;
use hotpress::domain::board::{self, Place};
use hotpress::domain::day::{Day, Days};
use hotpress::domain::settings::{Setting, Settings};
use hotpress::domain::slug::Slug;
use hotpress::domain::tag::Tag;
use hotpress::domain::{line, referrer};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rand::prelude::*;

fn for_many(mut check: impl FnMut(&mut StdRng)) {
    (0..2000).for_each(|seed| check(&mut StdRng::seed_from_u64(seed)));
}

fn text(random: &mut StdRng) -> String {
    let pieces = [
        "a",
        "Z",
        "é",
        "İ",
        "Ａ",
        "热",
        "😀",
        " ",
        "\u{3000}",
        "\r\n",
        "\0",
        ",",
        "，",
        "、",
        "-",
        "/",
        "%",
        "7",
        "|",
        "https://x.org",
    ];
    (0..random.random_range(0..60)).map(|_| *pieces.choose(random).unwrap()).collect()
}

#[test]
fn a_slug_is_stable_and_fits_its_column() {
    for_many(|random| {
        let slug = Slug::of(&text(random));
        assert_eq!(Slug::of(slug.as_str()), slug);
        assert!(!slug.as_str().contains(['/', '%', ' ']) && slug.as_str().chars().count() <= 80);
    });
}

#[test]
fn tags_are_the_same_after_they_are_stored_and_after_they_are_typed_again() {
    for_many(|random| {
        let Ok(tags) = Tag::parse_list(&text(random)) else { return };
        assert_eq!(Tag::stored_list(&Tag::list(&tags)), tags);
        assert_eq!(Tag::parse_list(&Tag::list(&tags)).unwrap(), tags);
    });
}

#[test]
fn shortened_text_is_a_beginning_that_fits() {
    for_many(|random| {
        let (whole, width) = (line::tidy(&text(random)), random.random_range(0..50));
        let short = line::shorten(&whole, width);
        assert!(
            whole.starts_with(short.trim_end_matches('…')) && short.chars().count() <= width + 1
        );
    });
}

#[test]
fn a_setting_that_is_accepted_reads_back_the_same_from_its_text() {
    for_many(|random| {
        let (mut settings, setting) =
            (Settings::default(), *Setting::EVERY.choose(random).unwrap());
        drop(settings.set(setting, &text(random)));
        let stored = settings.get(setting);
        settings.set(setting, &stored).unwrap();
        assert_eq!(settings.get(setting), stored);
    });
}

#[test]
fn a_client_cannot_choose_its_address_by_what_it_adds_on_the_left() {
    let trusted: Networks = "private, Cloudflare".parse().unwrap();
    for_many(|random| {
        let client = IpAddr::from([203, 0, 113, random.random()]);
        let forged = text(random) + ", 198.51.100.1";
        let proxies = ["10.1.2.3", "::ffff:192.168.0.1", "[fd00::1]:80", "162.158.0.9"];
        let behind = proxies[..random.random_range(0..=4)].iter().map(|proxy| format!(",{proxy}"));
        let lines = [forged, client.to_string() + &behind.collect::<String>()];
        let lines = || lines.iter().map(String::as_bytes);
        assert!(trusted.origin([127, 0, 0, 1].into(), lines()).0 == Address::from(client));
        assert!(
            trusted.origin([192, 0, 2, 1].into(), lines()).0
                == Address::from(IpAddr::from([192, 0, 2, 1]))
        );
    });
    let all_trusted =
        trusted.origin([127, 0, 0, 1].into(), [&b"10.0.0.1, 10.0.0.2"[..]].into_iter());
    assert!(all_trusted.0 == Address::from(IpAddr::from([10, 0, 0, 1])));
}

#[test]
fn a_day_ends_exactly_where_the_next_begins_in_any_zone() {
    let zones = [
        "Asia/Shanghai",
        "America/Santiago",
        "Asia/Kathmandu",
        "Pacific/Kiritimati",
        "Africa/Cairo",
    ];
    for_many(|random| {
        let zone = &TimeZone::get(zones.choose(random).unwrap()).unwrap();
        let day = Day::of(
            Timestamp::from_second(random.random_range(1_600_000_000..1_900_000_000)).unwrap(),
            zone,
        );
        assert_eq!(
            (
                Day::of(day.end(zone) - SignedDuration::from_secs(1), zone),
                Day::of(day.end(zone), zone)
            ),
            (day, day + 1)
        );
        assert_eq!(day.to_string().replace("-0", "/").parse::<Day>().unwrap(), day);
    });
}

#[test]
fn a_board_is_the_start_of_the_full_order() {
    for_many(|random| {
        let place =
            |id| Place { id: ArticleId(id), score: random.random_range(0..6), boosted: false };
        let mut places: Vec<_> = (0..30).map(place).collect();
        places.shuffle(random);
        let length = random.random_range(0..35);
        let board = board::top(length, places.iter().copied());
        places.retain(|place| place.score > 0);
        places.sort_by_key(|place| (-place.score, -place.id.0));
        places.truncate(length);
        assert_eq!(board, places);
    });
}

#[test]
fn only_a_name_is_kept_of_a_referrer() {
    assert_eq!(referrer::host("https://www.example.org:8443/a?q=secret"), Some("example.org"));
    for nameless in [
        "http://203.0.113.9/",
        "http://[2001:db8::1]/",
        "https://user:pw@example.org/",
        "https://<b>.org",
        "x",
    ] {
        assert_eq!(referrer::host(nameless), None, "{nameless}");
    }
}

#[test]
fn whole_fortnights_are_exactly_those_that_lie_within_the_days() {
    for_many(|random| {
        let days = Days::ending(Day(random.random_range(-60..60)), random.random_range(0..50));
        let lies_within = |day: &Day| {
            let fortnight = day.fortnight();
            assert!(fortnight.first.0 % 14 == 0 && fortnight.iter().any(|own| own == *day));
            fortnight.length() == 14 && days.first <= fortnight.first && fortnight.last <= days.last
        };
        let whole = days.whole_fortnights().into_iter().flat_map(Days::iter);
        assert!(whole.eq(days.iter().filter(lies_within)), "{days:?}");
    });
}
