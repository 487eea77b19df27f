//! The one place where a failure becomes a status and words.

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use askama::Template;

use super::forms::rescue;
use super::frame::Frame;
use super::visit::{Visit, see_other};
use crate::blog::Error;
use crate::domain::catalogue::Catalogue;
use crate::domain::refusal::Refusal;
use crate::domain::slug;

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::NotFound | Self::Gone(_) => StatusCode::NOT_FOUND,
            Self::SignInNeeded | Self::Forbidden | Self::Denied(_) => StatusCode::FORBIDDEN,
            Self::Refused(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooOften(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Outdated(_) => StatusCode::CONFLICT,
            Self::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
            Self::Broken(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

/// A failure as the person is told of it.
pub struct Problem {
    pub status: StatusCode,
    pub reason: String,
}

impl Problem {
    /// The cause of the site's own failures goes to the log, and not to the person.
    pub fn of(error: &Error, t: &Catalogue) -> Self {
        let reason = match error {
            Error::NotFound => t.not_found.to_string(),
            Error::SignInNeeded => t.sign_in_needed.to_string(),
            Error::Forbidden => t.forbidden.to_string(),
            Error::Gone(why)
            | Error::Denied(why)
            | Error::Refused(why)
            | Error::TooLarge(why)
            | Error::TooOften(why) => why.in_words(t),
            Error::Outdated(_) => t.outdated.to_string(),
            Error::Unavailable(_) => t.unavailable.to_string(),
            Error::Broken(_) => t.broken.to_string(),
        };
        if error.status_code().is_server_error() {
            tracing::error!(%error, "a request failed");
        }
        Self { status: error.status_code(), reason }
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    frame: Frame,
    problem: Option<Problem>,
}

pub fn page(visit: &Visit, cause: &actix_web::Error) -> HttpResponse {
    let (request, error) = (&visit.request, cause.as_error::<Error>());
    if let Some(Ok(form)) =
        error.filter(|_| !visit.wants_fragment()).and_then(|error| rescue::page(visit, error))
    {
        return form;
    }
    if matches!(error, Some(Error::SignInNeeded)) && !visit.wants_fragment() {
        let back = request.uri().path_and_query().filter(|_| request.method().is_safe());
        let query = back.map(|back| format!("?next={}", slug::encode(back.as_str())));
        return see_other(format!("/login{}", query.unwrap_or_default())).finish();
    }
    // Any other error is actix's own, about a file or a path.
    let foreign = match cause.as_response_error().status_code().is_client_error() {
        true => Error::NotFound,
        false => anyhow::anyhow!("{cause}").into(),
    };
    let error = error.unwrap_or(&foreign);
    let bare = || {
        let (mut response, reason) = (
            HttpResponse::build(error.status_code()),
            Problem::of(error, visit.catalogue()).reason,
        );
        response.insert_header((header::CACHE_CONTROL, "no-store"));
        match visit.wants_fragment() {
            // The header tells our scripts that these words are ours, and not a proxy's.
            true => response
                .insert_header(("x-reason", "1"))
                .content_type("text/plain; charset=utf-8")
                .body(reason),
            false => response.json(serde_json::json!({ "error": reason })),
        }
    };
    if visit.wants_fragment() || request.path().starts_with("/api/") {
        return bare();
    }
    visit
        .refuse(error, |problem| ErrorPage { frame: visit.frame(), problem })
        .unwrap_or_else(|_| bare())
}

pub fn malformed(cause: impl std::fmt::Display) -> Error {
    Refusal::new(|t| t.malformed).with(cause).into()
}

/// The parser's own words would mean nothing to a reader, and are in English.
pub fn bad_query() -> Error {
    Refusal::new(|t| t.bad_query).into()
}
