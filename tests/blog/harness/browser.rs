//! Someone at a browser, behind a proxy that forwards their address.

use std::collections::BTreeMap;
use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use ureq::http::Request;

use super::{Id, Page};

pub const CHROME: &str = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 \
    (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
pub const PASSWORD: &str = "correct horse";

/// A clone shares its cookies.
#[derive(Clone)]
pub struct Browser {
    url: String,
    agent: ureq::Agent,
    headers: BTreeMap<&'static str, String>,
    pub cookies: Arc<Mutex<BTreeMap<String, String>>>,
}

impl Browser {
    pub fn new(url: &str) -> Self {
        let config =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent =
            config.timeout_global(Some(Duration::from_secs(120))).user_agent("").build().into();
        let headers = [
            ("user-agent", CHROME),
            ("accept", "text/html"),
            ("content-type", "application/x-www-form-urlencoded"),
            ("accept-encoding", "gzip, br"),
        ];
        let headers = headers.map(|(name, value)| (name, value.to_owned())).into();
        Self { url: url.into(), agent, headers, cookies: Arc::default() }.another()
    }

    /// Someone else, over the same connection.
    pub fn another(&self) -> Self {
        // Set aside for benchmarks, and not private.
        static NEXT: AtomicU32 = AtomicU32::new(Ipv4Addr::new(198, 18, 0, 1).to_bits());
        let address = Ipv4Addr::from_bits(NEXT.fetch_add(1, Ordering::Relaxed));
        Self { cookies: Arc::default(), ..self.at(&address.to_string()) }
    }

    pub fn at(&self, address: &str) -> Self {
        self.with("x-forwarded-for", address)
    }

    /// An empty value leaves the header out.
    pub fn with(&self, header: &'static str, value: &str) -> Self {
        let mut browser = self.clone();
        browser.headers.insert(header, value.into());
        browser
    }

    pub fn address(&self) -> &str {
        &self.headers["x-forwarded-for"]
    }

    pub fn try_send(&self, method: &str, path: &str, body: &[u8]) -> Result<Page, ureq::Error> {
        let cookies: Vec<_> =
            self.cookies.lock().iter().map(|(name, value)| format!("{name}={value}")).collect();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in self.headers.iter().chain([(&"cookie", &cookies.join("; "))]) {
            if !value.is_empty() {
                request = request.header(*name, value);
            }
        }
        let response = match method {
            "POST" => self.agent.run(request.body(body)?),
            _ => self.agent.run(request.body(())?),
        };
        let (head, content) = response?.into_parts();
        let mut bytes = Vec::new();
        match head.headers.contains_key("content-encoding")
            && method != "HEAD"
            && head.status != 304
        {
            true => {
                flate2::read::MultiGzDecoder::new(content.into_reader()).read_to_end(&mut bytes)?
            }
            false => content.into_reader().read_to_end(&mut bytes)?,
        };
        for cookie in head.headers.get_all("set-cookie") {
            match cookie.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap() {
                (name, "") => self.cookies.lock().remove(name),
                (name, value) => self.cookies.lock().insert(name.into(), value.into()),
            };
        }
        Ok(Page {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::from_utf8_lossy(&bytes).into(),
            bytes,
        })
    }

    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Page {
        self.try_send(method, path, body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Page {
        self.send("GET", path, &[])
    }

    #[track_caller]
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Page {
        self.send("POST", path, serde_urlencoded::to_string(fields).unwrap().as_bytes())
    }

    /// Posts a form that must be accepted.
    #[track_caller]
    pub fn submits(&self, path: &str, fields: &[(&str, &str)]) -> Page {
        self.post(path, fields).expect(303)
    }

    #[track_caller]
    pub fn follows(&self, redirect: Page) -> Page {
        self.get(redirect.header("location").split('#').next().unwrap())
    }

    /// What `/healthz` says.
    pub fn health(&self) -> serde_json::Value {
        self.get("/healthz").json()
    }

    pub fn opens(&self, id: Id) -> Page {
        self.get(&format!("/article/{id}"))
    }

    /// `clicks`, `likes`, `comments` or `bookmarks`, from the JSON.
    pub fn count_of(&self, id: Id, what: &str) -> i64 {
        self.get(&format!("/api/articles/{id}")).json()["data"][what].as_i64().unwrap()
    }

    #[track_caller]
    pub fn signed_in(self, name: &str) -> Self {
        self.submits("/login", &[("name", name), ("password", PASSWORD)]);
        self
    }

    #[track_caller]
    pub fn publishes(&self, title: &str) -> Id {
        self.writes(&[("title", title), ("body", "Some text.")])
    }

    #[track_caller]
    pub fn writes(&self, fields: &[(&str, &str)]) -> Id {
        let answer = self.submits("/create", fields);
        self.cookies.lock().remove("hotpress_return");
        answer.header("location").split('/').nth(2).unwrap().parse().unwrap()
    }

    #[track_caller]
    pub fn edits(&self, id: Id, fields: &[(&str, &str)]) -> Page {
        self.submits(&format!("/edit/{id}"), fields)
    }

    /// `like`, `unlike`, `bookmark`, `unbookmark`, `delete`, `restore` or `purge`.
    #[track_caller]
    pub fn presses(&self, button: &str, id: Id) -> Page {
        self.submits(&format!("/article/{id}/{button}"), &[])
    }

    #[track_caller]
    pub fn comments(&self, id: Id, body: &str) -> Page {
        self.post(&format!("/article/{id}/comments"), &[("name", "A guest"), ("body", body)])
    }

    /// The ids of the comments in one of the moderation lists, newest first.
    pub fn queue(&self, state: &str) -> Vec<String> {
        self.get(&format!("/admin/comments?show={state}"))
            .expect(200)
            .attributes("[name=id]", "value")
    }

    #[track_caller]
    pub fn rules(&self, action: &str, comments: &[String]) {
        let ids = comments.iter().map(|id| ("id", id.as_str()));
        self.submits("/admin/comments", &ids.chain([("action", action)]).collect::<Vec<_>>());
    }
}
