//! What every request passes through: the check for forms sent from other sites, the page for an
//! error, and the security headers.

use std::sync::LazyLock;

use actix_web::HttpResponse;
use actix_web::dev::{Service, ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderMap, HeaderValue};

use super::visit::Visit;
use super::{elsewhere, error, pace};
use crate::blog::Error;
use crate::domain::embed;

/// No inline script or style. Other hosts give only an author's images, sound and video, and the fonts
/// that the owner's stylesheet asks for.
static POLICY: LazyLock<HeaderValue> = LazyLock::new(|| {
    let policy = format!(
        "default-src 'self'; img-src * data:; media-src *; font-src * data:; style-src 'self' https:; \
         frame-src {}; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        embed::ORIGINS
    );
    HeaderValue::from_static(policy.leak())
});

pub fn pass<S>(
    mut request: ServiceRequest,
    routes: &S,
) -> impl Future<Output = actix_web::Result<ServiceResponse>> + use<S>
where
    S: Service<ServiceRequest, Response = ServiceResponse, Error = actix_web::Error>,
{
    let is_write = !request.method().is_safe();
    if is_write {
        pace::require(&mut request);
    }
    let is_forged = is_write && is_cross_site(&Visit { request: request.request().clone() });
    let routed = if is_forged { Err(request) } else { Ok(routes.call(request)) };
    async move {
        let mut response = match routed {
            Ok(answering) => answering.await?,
            Err(forged) => forged.error_response(Error::Forbidden),
        };
        if let Some(cause) = response.response_mut().take_error() {
            let visit = Visit { request: response.request().clone() };
            response = response.into_response(Box::pin(explain(&visit, cause)).await);
        }
        secure(response.headers_mut());
        Ok(response)
    }
}

/// What is not found may have moved.
async fn explain(visit: &Visit, cause: actix_web::Error) -> HttpResponse {
    let answer = match cause.as_error() {
        Some(Error::NotFound) => elsewhere::find(visit).await.map_err(Into::into),
        _ => Err(cause),
    };
    answer.unwrap_or_else(|cause| error::page(visit, &cause))
}

fn secure(headers: &mut HeaderMap) {
    if !headers.contains_key(header::CONTENT_SECURITY_POLICY) {
        headers.insert(header::CONTENT_SECURITY_POLICY, POLICY.clone());
    }
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // `no-referrer` would turn `Origin` into `null`, and with it our own forms into strangers'.
    headers.insert(
        header::REFERRER_POLICY,
        HeaderValue::from_static("strict-origin-when-cross-origin"),
    );
}

/// Cached pages carry no token, so a forged form is known by the headers that browsers add.
fn is_cross_site(visit: &Visit) -> bool {
    let headers = visit.request.headers();
    if let Some(site) = headers.get("sec-fetch-site") {
        return site != "same-origin" && site != "none";
    }
    // Over plain HTTP browsers send only this. With neither, it is no browser.
    headers.get(header::ORIGIN).is_some_and(|origin| {
        let origin = origin.to_str().unwrap_or_default();
        let host = origin.split_once("://").map(|(_, host)| host);
        let same_host =
            host.zip(visit.header(header::HOST)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        !same_host && origin != visit.blog().public_url()
    })
}
