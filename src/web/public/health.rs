//! For balancers and monitors.

use actix_web::http::header;
use askama::Template;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::blog::{Error, Health, Job, Result};
use crate::domain::verdict::Verdict;
use crate::web::guards::Admin;
use crate::web::page::{Document, Policy};
use crate::web::visit::{Reply, Visit};

/// Always 200: a server that answers can serve its cached pages, whatever its stores are doing.
pub async fn check(visit: Visit) -> Reply {
    let Health { stores, failing, .. } = visit.blog().health();
    let is_well = failing.is_empty() && stores.iter().all(|(_, is_up)| *is_up);
    let mut report = json!({ "status": if is_well { "ok" } else { "degraded" } });
    for (store, is_up) in stores {
        report[store] = if is_up { "up" } else { "down" }.into();
    }
    if !failing.is_empty() {
        report["failing"] = json!(failing);
    }
    visit.send(Document::json(report)?)
}

#[derive(Template)]
#[template(path = "metrics.txt", whitespace = "preserve")]
struct Metrics {
    health: Health,
    cache_bytes: u64,
}

/// For an admin, or for whoever has the token. An address proves nothing, since a proxy on this
/// machine makes the whole internet look local.
pub async fn metrics(admin: Result<Admin>, visit: Visit) -> Reply {
    let given = visit.header(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let tokens = given.zip(visit.shared().access.metrics_token.as_deref());
    if tokens.is_none_or(|(given, expected)| Sha256::digest(given) != Sha256::digest(expected)) {
        admin.map_err(|_| Error::Forbidden)?;
    }
    let text = Document::html(Metrics {
        health: visit.blog().health(),
        cache_bytes: visit.shared().cache.bytes(),
    })?
    .text
        + "\n";
    visit.send(Document::new(text, "text/plain; version=0.0.4; charset=utf-8", Policy::Unkept))
}
