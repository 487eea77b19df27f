//! The request in hand, and the ways of answering it.

use std::future::{Ready, ready};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header::{self, AsHeaderName, HeaderName};
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder, ResponseError, web};
use anyhow::anyhow;
use askama::Template;
use serde::Deserialize;
use tokio::time::timeout;

use super::error::Problem;
use super::frame::Frame;
use super::page::{Document, Encoding, Key, Page, Policy};
use super::{Shared, cookies};
use crate::blog::{Blog, Error, Result, Token, Visitor};
use crate::domain::address::Address;
use crate::domain::article::ArticleId;
use crate::domain::catalogue::Catalogue;

const PASSWORD_WAIT: Duration = Duration::from_secs(10);
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
/// Our own scripts send this, to get the bare answer and no page around it.
const FRAGMENT: HeaderName = HeaderName::from_static("x-fragment");

pub type Reply = Result<HttpResponse>;

/// The guard of a route that is open to anyone.
#[derive(Clone)]
pub struct Visit {
    pub request: HttpRequest,
}

impl FromRequest for Visit {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self { request: request.clone() }))
    }
}

impl Visit {
    pub(super) fn shared(&self) -> &Shared {
        self.request.app_data::<Arc<Shared>>().expect("the app was given it")
    }

    /// For the methods that do not block. The rest go through [`Self::run`].
    pub fn blog(&self) -> &Blog {
        &self.shared().blog
    }

    pub fn catalogue(&self) -> &'static Catalogue {
        self.blog().settings().language.catalogue()
    }

    pub fn frame(&self) -> Frame {
        Frame::new(self.blog())
    }

    /// Runs a use case on the blocking pool.
    pub async fn run<T: Send + 'static>(
        &self,
        use_case: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let blog = self.shared().blog.clone();
        web::block(move || use_case(&blog)).await.map_err(|_| anyhow!("a use case panicked"))?
    }

    /// Runs a use case that hashes a password, when it is its turn.
    pub async fn run_hashing<T: Send + 'static>(
        &self,
        use_case: impl FnOnce(&Blog) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = timeout(PASSWORD_WAIT, self.shared().password_turn.clone().acquire_owned())
            .await
            .map_err(|_| Error::Unavailable("too many passwords wait to be checked".into()))?;
        // The turn goes with the work, which carries on if the visitor hangs up.
        self.run(move |blog| {
            let _turn = turn;
            use_case(blog)
        })
        .await
    }

    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.request.headers().get(name)?.to_str().ok()
    }

    pub fn address(&self) -> Address {
        self.origin().0
    }

    /// The address, and whether it looks like that of a proxy that is not trusted.
    pub fn origin(&self) -> (Address, bool) {
        let peer = self.request.peer_addr().map_or(Ipv4Addr::LOCALHOST.into(), |peer| peer.ip());
        let lines = self.request.headers().get_all(FORWARDED_FOR);
        self.shared().access.proxies.origin(peer, lines.map(|line| line.as_bytes()))
    }

    /// The `{id}` in the path.
    pub fn article_id(&self) -> Result<ArticleId> {
        self.request.match_info().get("id").and_then(|id| id.parse().ok()).ok_or(Error::NotFound)
    }

    pub fn article_id_if_any(&self) -> Result<Option<ArticleId>> {
        self.request.match_info().get("id").map(|_| self.article_id()).transpose()
    }

    pub fn wants_fragment(&self) -> bool {
        self.request.headers().contains_key(FRAGMENT)
    }

    /// Who is acting. A browser that has never acted gets a new token here.
    pub fn visitor(&self) -> Visitor {
        Visitor {
            guest: cookies::Guest::of(self)
                .and_then(|guest| guest.token())
                .unwrap_or_else(Token::random),
            address: self.address(),
            sign_in: cookies::SIGN_IN.token(self),
        }
    }

    /// The page from the cache, made by `render` unless the cached one is at least as new as `stamp`.
    pub async fn cached(
        &self,
        key: Key,
        stamp: i64,
        render: impl Fn(&Blog) -> Result<Document> + Clone + Send + 'static,
    ) -> Result<Arc<Page>> {
        let encoding = Encoding::accepted_by(&self.request);
        let make = || {
            let render = render.clone();
            let made = self.shared().cache.date(self.blog().edited());
            self.run(move |blog| Ok(Page::to_keep(render(blog)?, encoding, stamp, made)))
        };
        self.shared().cache.get(key, encoding, stamp, make).await
    }

    /// Answers with a page from the cache.
    pub async fn show_cached(
        &self,
        key: Key,
        stamp: i64,
        render: impl Fn(&Blog) -> Result<Document> + Clone + Send + 'static,
    ) -> Reply {
        self.cached(key, stamp, render).await?.answer(self)
    }

    /// Answers with a page made for this request alone.
    pub fn show(&self, template: impl Template) -> Reply {
        self.send(Document { policy: Policy::Unkept, ..Document::html(template)? })
    }

    pub fn send(&self, document: Document) -> Reply {
        Page::to_send(document, Encoding::accepted_by(&self.request)).answer(self)
    }

    /// Answers with a form again, with its text and with why it was not accepted.
    pub fn refuse<T: Template>(
        &self,
        error: &Error,
        page: impl FnOnce(Option<Problem>) -> T,
    ) -> Reply {
        let mut response = self.show(page(Some(Problem::of(error, self.catalogue()))))?;
        *response.status_mut() = error.status_code();
        Ok(response)
    }
}

pub fn see_other(location: impl AsRef<str>) -> HttpResponseBuilder {
    let mut response = HttpResponse::SeeOther();
    response.insert_header((header::LOCATION, location.as_ref()));
    response
}

/// `?page=`. What is not a page number names no page.
#[derive(Deserialize)]
pub struct PageQuery {
    page: Option<String>,
}

impl PageQuery {
    pub fn given(&self) -> Result<Option<usize>> {
        let typed = self.page.as_deref().filter(|typed| !typed.is_empty());
        typed.map(|typed| typed.parse().map_err(|_| Error::NotFound)).transpose()
    }

    pub fn number(&self) -> Result<usize> {
        Ok(self.given()?.unwrap_or(1))
    }
}
