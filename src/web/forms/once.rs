//! A form that is sent twice, by a double click or after a lost answer, is carried out once.
//!
//! A form from our own pages has a hidden field `once`. If it equals the last such form from the same
//! browser, it gets that one's answer, cookies and all. The field is random, so a page that is loaded
//! anew can do the same thing again. A form that adds something leaves it empty, so that the same content
//! is a repeat even from a reloaded page. A refusal is not remembered.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::body::{self, BodySize, MessageBody};
use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderMap};
use actix_web::web::Bytes;
use jiff::{SignedDuration, Timestamp};
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tokio::sync::Mutex;

use crate::web::cookies::SIGN_IN;
use crate::web::visit::Visit;

const REMEMBERED_FOR: SignedDuration = SignedDuration::from_mins(30);
const CAPACITY_BYTES: u64 = 4 << 20;
/// An import's report is the one long answer.
const LONGEST_ANSWER: u64 = 1 << 20;

/// The last form of each browser. Like the throttles, it is this node's own.
pub struct LastForms {
    secret: RandomState,
    by_browser: Cache<u64, Last, Weight>,
    /// Held while an entry is read and then replaced.
    choosing: parking_lot::Mutex<()>,
}

#[derive(Clone)]
struct Last {
    fingerprint: u64,
    sent: Timestamp,
    /// A digest of the sign-in that it came with.
    sign_in: u64,
    /// Locked while the form is being carried out.
    answer: Arc<Mutex<Option<(StatusCode, HeaderMap, Bytes)>>>,
    answer_bytes: u64,
}

#[derive(Clone)]
struct Weight;

impl Weighter<u64, Last> for Weight {
    fn weight(&self, _: &u64, last: &Last) -> u64 {
        1024 + last.answer_bytes
    }
}

impl Default for LastForms {
    fn default() -> Self {
        // So few items make one shard, which has room for the longest answer.
        Self {
            secret: RandomState::new(),
            by_browser: Cache::with_weighter(32, CAPACITY_BYTES, Weight),
            choosing: Default::default(),
        }
    }
}

/// The value of `once` in a form's body.
pub fn key_in(body: &[u8]) -> Option<String> {
    let value = body.split(|&byte| byte == b'&').find_map(|field| field.strip_prefix(b"once="))?;
    Some(String::from_utf8_lossy(&value[..value.len().min(64)]).into_owned())
}

/// Runs `handle`, unless this browser's last form went to the same address with the same `content`.
pub async fn carry_out<E>(
    visit: &Visit,
    content: [u8; 32],
    handle: impl Future<Output = Result<HttpResponse, E>>,
) -> Result<HttpResponse, E> {
    let (forms, now) = (&visit.shared().last_forms, visit.blog().now());
    // Not by its cookies, which the first answer may or may not have changed.
    let browser =
        forms.secret.hash_one((visit.address().subscriber(), visit.header(header::USER_AGENT)));
    let fingerprint = forms.secret.hash_one((visit.request.uri(), visit.wants_fragment(), content));
    let token = SIGN_IN.value(visit);
    let sign_in = forms.secret.hash_one(token);
    let last = {
        let _turn = forms.choosing.lock();
        let is_repeat = |last: &Last| {
            last.fingerprint == fingerprint && now.duration_since(last.sent).abs() < REMEMBERED_FOR
        };
        let last = forms.by_browser.get(&browser).filter(is_repeat);
        let last = last.unwrap_or_else(|| Last {
            fingerprint,
            sent: now,
            sign_in,
            answer: Arc::default(),
            answer_bytes: 0,
        });
        forms.by_browser.insert(browser, last.clone());
        last
    };

    let mut answer = last.answer.lock().await;
    // The answer is for the sign-in that the form came with, or the one that the answer gave.
    let was_given = |headers: &HeaderMap| {
        let mut cookies = headers.get_all(header::SET_COOKIE).filter_map(|line| line.to_str().ok());
        SIGN_IN
            .token(visit)
            .and(token)
            .is_some_and(|token| cookies.any(|line| line.contains(token)))
    };
    if let Some((status, headers, body)) = answer.clone() {
        if sign_in != last.sign_in && !was_given(&headers) {
            return handle.await;
        }
        let mut response = HttpResponse::with_body(status, body).map_into_boxed_body();
        *response.headers_mut() = headers;
        return Ok(response);
    }
    let response = handle.await?;
    let is_short =
        matches!(response.body().size(), BodySize::None | BodySize::Sized(..=LONGEST_ANSWER));
    if !is_short || response.status().as_u16() >= 400 {
        return Ok(response);
    }
    let (response, body) = response.into_parts();
    let body = body::to_bytes(body).await.unwrap_or_default();
    *answer = Some((response.status(), response.headers().clone(), body.clone()));
    let _turn = forms.choosing.lock();
    if forms.by_browser.peek(&browser).is_some_and(|now| Arc::ptr_eq(&now.answer, &last.answer)) {
        forms.by_browser.insert(browser, Last { answer_bytes: body.len() as u64, ..last.clone() });
    }
    Ok(response.set_body(body).map_into_boxed_body())
}
