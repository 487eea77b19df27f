//! Who may do what, and what a request cannot make the site do.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use hotpress::web::routes::ROUTES;

use crate::harness::{CHROME, PASSWORD, Site, Stores, files_in};

/// Every route, under the least of the four who may use it.
const ANYONE: &str = "GET / /index /article/hotRank /article/{id} /article/{id}/{slug} /static/{name} /feed.xml /tag/{name} \
    /tag/{name}/feed.xml /hot /tags /archive /page/{slug} /search /comments/{id} /bookmarks /api/hot /api/articles \
    /api/articles/{id} /sitemap.xml /robots.txt /healthz /login /setup \
    POST /article/{id}/like /article/{id}/unlike /article/{id}/bookmark /article/{id}/unbookmark /article/{id}/comments /login /logout /setup";
const STAFF: &str = "GET /create /admin /admin/articles /admin/comments /admin/account \
    POST /create /create/autosave /preview /upload /admin/account/email /admin/account/password /admin/account/logout";
const ITS_AUTHOR: &str = "GET /edit/{id} /edit/{id}/revisions \
    POST /edit/{id} /edit/{id}/autosave /article/{id}/delete /article/{id}/restore /article/{id}/purge /admin/comments";
const ADMINS: &str = "GET /metrics /admin/rankings /admin/rankings.csv /admin/rankings/{id} /admin/trending /admin/import /admin/users /admin/settings \
    POST /admin/rankings/{id}/boost /admin/rankings/{id}/unboost /admin/rankings/{id}/boards /admin/trending /admin/import \
    /admin/users /admin/users/amend /admin/settings";

const FORM: &[u8] = b"title=Changed&name=x&body=x&action=approve&id=1&boost=1&off=false";

fn least_allowed(method: &str, path: &str) -> usize {
    let lists = |routes: &&str| {
        let (gets, posts) = routes.split_once("POST").unwrap();
        (if method == "GET" { gets } else { posts }).split(' ').any(|listed| listed == path)
    };
    [ANYONE, STAFF, ITS_AUTHOR, ADMINS]
        .iter()
        .position(lists)
        .unwrap_or_else(|| panic!("{method} {path} has no expected answer"))
}

fn filled(path: &str) -> String {
    path.replace("{id}", "1").replace("{slug}", "x").replace("{name}", "site.css")
}

fn site() -> Site {
    let site = Site::new();
    site.author("author").writes(&[("title", "Guarded"), ("tags", "site.css")]);
    site.reader().comments(1, "Waiting");
    site
}

#[test]
fn every_route_answers_each_of_guest_other_author_author_and_admin_as_expected() {
    let site = site();
    let everyone = || [site.reader(), site.author("other"), site.author("author"), site.admin()];
    let mut visitors = everyone();
    for &(method, path) in ROUTES {
        for (rank, visitor) in visitors.iter().enumerate() {
            site.flush();
            let before = (method == "POST").then(|| site.dump());
            let page = visitor.send(method, &filled(path), FORM);
            let sent_to_sign_in = page.header("location").starts_with("/login")
                && !(path.ends_with("logout") && rank > 0);
            // The editor offers a sign-in beside the text, and the name in this form is not an account's.
            let refused =
                page.status == 403 || sent_to_sign_in || page.has("#editor [name=password]");
            assert!(
                page.status < 500 && refused == (rank < least_allowed(method, path)),
                "{method} {path} as {rank}: {}",
                page.status
            );
            assert!(
                !refused || before.is_none_or(|before| before == site.dump()),
                "{method} {path} wrote"
            );
            assert!(
                page.header("content-security-policy").starts_with("default-src 'self';")
                    && !page.header("content-security-policy").contains("unsafe")
            );
            assert_eq!(
                (page.header("x-content-type-options"), page.header("referrer-policy")),
                ("nosniff", "strict-origin-when-cross-origin")
            );
            assert!(
                least_allowed(method, path) == 0
                    || page.status != 200
                    || page.header("cache-control").starts_with("private"),
                "{path}"
            );
            for cookie in
                page.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap())
            {
                assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
            }
        }
        if path.ends_with("logout") {
            visitors = everyone();
        }
    }
}

#[test]
fn a_form_from_another_site_is_refused_on_every_route() {
    let site = site();
    let (admin, before) = (site.admin(), site.dump());
    let forged = [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "https://example.org"),
        ("origin", "null"),
    ];
    for (_, path) in ROUTES.iter().filter(|route| route.0 == "POST") {
        forged.iter().for_each(|(header, value)| {
            drop(admin.with(header, value).send("POST", &filled(path), FORM).expect(403))
        });
    }
    assert_eq!(site.dump(), before);
    admin.with("sec-fetch-site", "same-origin").with("origin", "null").presses("like", 1);
    admin.with("origin", &site.url()).with("host", "upstream").presses("unlike", 1);
}

#[test]
fn guessing_is_throttled_and_cannot_lock_the_owner_out() {
    let site = site();
    let owner = site.admin();
    let guess = |from: &crate::harness::Browser| {
        from.post("/login", &[("name", "admin"), ("password", "a guess")]).status
    };
    let stranger = site.reader().at(owner.address());
    assert_eq!(
        (0..11).map(|_| guess(&stranger)).collect::<Vec<_>>(),
        [vec![422; 10], vec![429]].concat()
    );
    stranger.post("/login", &[("name", "admin"), ("password", PASSWORD)]).expect(429);
    std::thread::scope(|scope| {
        let guessers: Vec<_> = (0..30).map(|_| scope.spawn(|| guess(&site.reader()))).collect();
        site.read(1, 5);
        assert!(guessers.into_iter().all(|guesser| guesser.join().unwrap() == 422));
    });
    let late = site.reader();
    assert_eq!([guess(&late), guess(&late)], [422, 429]);
    owner.signed_in("admin");
    site.reader().signed_in("admin");
    site.pass_minutes(15);
    stranger.signed_in("admin");
}

#[test]
fn markup_in_any_field_stays_text_on_every_page() {
    let (site, markup) = (Site::new(), "\"'><x-bad a=1></textarea></title>");
    let admin = site.admin();
    let author = site.author(markup);
    author.writes(&[
        ("title", markup),
        ("body", &format!("`{markup}`")),
        ("tags", &format!("site.css,{markup}")),
        ("summary", markup),
        ("slug", markup),
        ("cover", &format!("/{markup}")),
    ]);
    author.submits("/create", &[("title", markup), ("kind", "page"), ("slug", "x")]);
    author.comments(1, markup);
    site.reader().submits("/article/1/comments", &[("name", markup), ("body", markup)]);
    let link = format!("{markup} | /\"><x-bad>");
    admin.submits(
        "/admin/settings",
        &[
            ("title", markup),
            ("description", markup),
            ("navigation", &link),
            ("moderation.words", markup),
            ("stylesheet", markup),
        ],
    );
    site.read(1, 1);
    site.flush();
    let query =
        serde_urlencoded::to_string(["q", "next", "name", "token"].map(|name| (name, markup)))
            .unwrap();
    let mut showing = 0;
    for (_, path) in ROUTES.iter().filter(|route| route.0 == "GET") {
        let page = admin.get(&format!("{}?{query}", filled(path)));
        let is_markup =
            ["html", "xml"].iter().any(|kind| page.header("content-type").contains(kind));
        assert!(!is_markup || !page.has("x-bad"), "{path}");
        showing += usize::from(page.texts("html").concat().contains(markup));
    }
    assert!(showing > 25);
}

#[test]
fn no_path_leaves_its_folder() {
    let site = site();
    for path in [
        "/media/../hotpress.sqlite",
        "/media/%2e%2e/serve.lock",
        "/media/..%2fserve.lock",
        "/media/..%5cserve.lock",
        "/media/",
        "/media/%00",
        "/static/../Cargo.toml",
        "/static/..%2fCargo.toml",
    ] {
        let page = site.reader().get(path);
        assert!(
            page.status == 404 || (path, page.header("location")) == ("/media/", "/media"),
            "{path}: {}",
            page.status
        );
    }
}

#[test]
fn what_staff_see_never_comes_from_the_shared_cache_or_goes_into_it() {
    let site = site();
    for path in ["/", "/article/1", "/tags"] {
        let (admin, reader) = (site.admin(), site.reader());
        assert_eq!(
            [&admin, &reader, &admin].map(|visitor| visitor.get(path).has(".staff")),
            [true, false, true]
        );
        assert!(admin.get(path).header("cache-control").starts_with("private"));
    }
}

#[test]
fn a_request_that_stalls_is_dropped_and_holds_nobody_up() {
    let site = site();
    let starts = [
        "GET / HT",
        "POST /login HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 100\r\n\r\nname=",
    ];
    let stalled: Vec<_> = (0..40)
        .map(|n| {
            let mut connection = TcpStream::connect(&site.options.listen).unwrap();
            connection.write_all(starts[n % 2].as_bytes()).unwrap();
            connection
        })
        .collect();
    site.read(1, 3);
    for mut connection in stalled {
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let mut answer = Vec::new();
        connection.read_to_end(&mut answer).unwrap();
        assert!(answer.starts_with(b"HTTP/1.1 4"));
    }
}

#[test]
fn input_at_and_past_each_limit_is_dealt_with_in_a_gigabyte() {
    let stores = Stores::new();
    stores.add_admin();
    let node = stores.spawn_node("data", &["MALLOC_ARENA_MAX=2", "prlimit", "--data=1073741824"]);
    node.await_health();
    let admin = node.reader().signed_in("admin");
    let most = |piece: &str| piece.repeat((4 << 20) / piece.len());
    for (body, status) in [
        (most("字"), 303),
        (most("A short paragraph of plain words.\n\n"), 303),
        (most("<div>"), 422),
        (most("> "), 422),
        (most("- a\n"), 422),
        ("- a\n".repeat(250_000), 303),
        (most("a") + "a", 422),
    ] {
        assert_eq!(
            admin.post("/create", &[("title", "Large"), ("body", &body)]).status,
            status,
            "{}",
            &body[..12]
        );
    }
    admin.post("/article/1/comments", &[("name", "x"), ("body", &"[".repeat(10_000))]).expect(303);
    admin.get(&format!("/search?q={}", "ab+".repeat(66))).expect(200);

    // The pixels of a black image take next to no room until they are decoded.
    let black = |height| {
        let mut png = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(10_000, height).write_to(&mut png, image::ImageFormat::Png).unwrap();
        png.into_inner()
    };
    assert!(
        admin.send("POST", "/upload", &black(10_001)).expect(422).text.contains("100 megapixels")
    );

    for (path, limit) in
        [("/create", "4 MiB"), ("/login", "2 MiB"), ("/article/1/comments", "2 MiB")]
    {
        let mut connection = TcpStream::connect(("127.0.0.1", node.port)).unwrap();
        write!(connection, "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 9999999999\r\n\r\n").unwrap();
        let mut answer = String::new();
        connection.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 413") && answer.contains(limit), "{path}");
    }
    node.await_health();
}

#[test]
fn no_address_agent_password_or_token_reaches_a_store_or_the_log() {
    let stores = Stores::new();
    stores.add_admin();
    let mut node = stores.spawn_node("data", &["HOTPRESS_LOG=debug"]);
    node.await_health();
    let visitor = |address| {
        node.reader()
            .at(address)
            .with("user-agent", &format!("{CHROME} Telltale/1"))
            .with("referer", "http://203.0.113.79/")
    };
    let (admin, reader) = (visitor("203.0.113.77").signed_in("admin"), visitor("203.0.113.78"));
    admin.publishes("Private");
    reader.post("/login", &[("name", "admin"), ("password", "mistyped horse")]).expect(422);
    reader.opens(1);
    reader.presses("like", 1);
    reader.comments(1, "Hello").expect(303);
    stores.sql("DELETE FROM writings");
    admin.get("/edit/1").expect(500);
    assert!(node.stop().success());

    let mut kept = stores.dump().concat();
    if stores.redis.is_some() {
        stores.ask_redis::<()>(&["CONFIG", "SET", "rdbcompression", "no"]);
        stores.ask_redis::<()>(&["SAVE"]);
    }
    kept.extend(
        files_in(stores.folder.path())
            .iter()
            .map(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned()),
    );
    assert!(stores.log().lines().any(|line| {
        serde_json::from_str::<serde_json::Value>(line).is_ok_and(|entry| entry["level"] == "ERROR")
    }));
    let cookies = [&admin, &reader]
        .map(|browser| {
            browser
                .cookies
                .lock()
                .values()
                .filter_map(|value| value.get(..32).map(String::from))
                .collect::<Vec<_>>()
        })
        .concat();
    let database_password = stores
        .database_url
        .iter()
        .map(|url| url::Url::parse(url).unwrap().password().unwrap().to_owned());
    assert_eq!(cookies.len(), 3);
    for secret in ["203.0.113.7", "Telltale", "horse"]
        .map(String::from)
        .into_iter()
        .chain(cookies)
        .chain(database_password)
    {
        assert!(!kept.contains(&secret), "{secret}");
    }
}
