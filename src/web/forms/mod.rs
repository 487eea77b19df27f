//! What every form passes through on its way to its handler, so that none has to deal with these itself:
//!
//! - a long body waits on disk until there is memory for it (`body`);
//! - a form that is sent twice is carried out once (`once`);
//! - a form that fails comes back with what was typed (`rescue`).
//!
//! Handlers use `changes` to apply only what was changed in a form, and `notice` to say what they did.

pub mod body;
pub mod changes;
pub mod notice;
pub mod once;
pub mod rescue;

use std::rc::Rc;
use std::sync::Arc;

use actix_web::HttpMessage;
use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::web::Bytes;

use self::body::Limit;
use super::visit::Visit;
use crate::system::budget::{HEAVY_BYTES, Share};
use crate::system::spool::Spool;

/// The form that came with a request.
#[derive(Clone)]
pub struct Sent {
    body: Arc<Spool>,
    /// Its field of that name, which only forms from our own pages have.
    pub once: Option<String>,
    /// For a long form, the whole budget for heavy work: what is done with it needs no more.
    pub share: Option<Rc<Share>>,
}

impl Visit {
    pub fn sent(&self) -> Option<Sent> {
        self.request.extensions().get().cloned()
    }
}

pub async fn pass(
    mut request: ServiceRequest,
    handler: Next<BoxBody>,
    limit: Limit,
) -> actix_web::Result<ServiceResponse> {
    let visit = Visit { request: request.request().clone() };
    let (body, turn) = match body::receive(&visit, request.take_payload(), limit).await {
        Ok((body, turn)) => (Arc::new(body), turn),
        Err(error) => return Ok(request.error_response(error)),
    };
    // On a task of its own it is finished even if the browser hangs up, as it does at a second click.
    let handling = actix_web::rt::spawn(async move {
        let _turn = turn;
        let share = match body.length() > body::SMALL_BYTES {
            true => Some(Rc::new(visit.blog().budget().reserve(HEAVY_BYTES).await)),
            false => None,
        };
        let (bytes, digest) = match body::load(&visit, &body, limit).await {
            Ok(loaded) => loaded,
            Err(error) => return Ok(request.error_response(error)),
        };
        let once = once::key_in(&bytes);
        let sent = Sent { body, once, share };
        request.extensions_mut().insert(sent.clone());
        request.set_payload(Bytes::from(bytes).into());
        let handle = async { handler.call(request).await.map(|response| response.into_parts().1) };
        let response = match sent.once {
            Some(_) => once::carry_out(&visit, digest, handle).await,
            None => handle.await,
        };
        // The request lives on until its answer has been sent, and the share must not.
        visit.request.extensions_mut().insert(Sent { share: None, ..sent });
        Ok(ServiceResponse::new(visit.request, response?))
    });
    handling.await.map_err(actix_web::error::ErrorInternalServerError)?
}
