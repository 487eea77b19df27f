//! The request in hand. `blocking.rs` and `responses.rs` have the ways of answering it.

use std::future::{Ready, ready};
use std::net::Ipv4Addr;
use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::http::header::{self, AsHeaderName, HeaderName};
use actix_web::{FromRequest, HttpRequest, HttpResponse, HttpResponseBuilder};
use serde::Deserialize;

use super::frame::Frame;
use super::{Shared, cookies};
use crate::blog::{Blog, Error, Result, Token, Visitor};
use crate::domain::address::Address;
use crate::domain::article::ArticleId;
use crate::domain::catalogue::Catalogue;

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

    /// Who is acting. A browser that has never acted gets its token here. It is made from the page's
    /// `once`, so that two taps on one page, sent before either is answered, are one guest's.
    pub fn visitor(&self) -> Visitor {
        let address = self.address();
        let new_guest =
            || match self.sent().and_then(|sent| sent.once).filter(|once| once.len() >= 16) {
                Some(once) => Token::derived_from(&format!("{once} {}", address.subscriber())),
                None => Token::random(),
            };
        let guest =
            cookies::Guest::of(self).and_then(|guest| guest.token()).unwrap_or_else(new_guest);
        Visitor { guest, address, sign_in: cookies::SIGN_IN.token(self) }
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
