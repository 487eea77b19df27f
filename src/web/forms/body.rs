//! Taking in a request's body. A long one goes to disk, so a slow sender holds no memory.

use std::io::Read;
use std::sync::Arc;

use actix_web::dev::Payload;
use actix_web::http::header;
use futures_util::StreamExt;
use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;

use crate::blog::{Error, Result};
use crate::domain::article::MAX_BODY_MIB;
use crate::domain::image;
use crate::domain::refusal::Refusal;
use crate::system::spool::Spool;
use crate::web::cookies::SIGN_IN;
use crate::web::error::malformed;
use crate::web::visit::Visit;

/// A longer body waits for the budget, and a stranger's also for a turn.
pub const SMALL_BYTES: usize = 256 << 10;
/// How much of a body that is still arriving stays in memory.
const HELD_BYTES: usize = 32 << 10;
const FORM_MIB: usize = 2;

#[derive(Clone, Copy)]
pub enum Limit {
    Form,
    Editor,
    Upload,
}

impl Limit {
    /// The most bytes as they are sent, and once they are decoded.
    pub const fn bytes(self) -> (usize, usize) {
        match self {
            Self::Form => (FORM_MIB << 20, FORM_MIB << 20),
            // A browser sends each byte of Chinese as three, and each line end as six. A text of up to
            // twice the limit is taken in, so that it can be given back.
            Self::Editor => ((6 * MAX_BODY_MIB + 2) << 20, (2 * MAX_BODY_MIB) << 20),
            Self::Upload => (image::MAX_MIB << 20, image::MAX_MIB << 20),
        }
    }

    fn exceeded(self) -> Error {
        Error::TooLarge(match self {
            Self::Form => Refusal::new(|t| t.form_too_large).with(FORM_MIB),
            Self::Editor => Refusal::new(|t| t.body_too_long).with(MAX_BODY_MIB),
            Self::Upload => Refusal::new(|t| t.upload_too_large).with(image::MAX_MIB),
        })
    }
}

/// With a stranger's long body comes their turn, to be kept until it has been dealt with.
pub async fn receive(
    visit: &Visit,
    mut payload: Payload,
    limit: Limit,
) -> Result<(Spool, Option<OwnedSemaphorePermit>)> {
    let announced =
        visit.header(header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    // An upload is read up to its limit first, since a browser that is still sending hears no answer.
    if announced > Some(limit.bytes().0 as u64) && !matches!(limit, Limit::Upload) {
        return Err(limit.exceeded());
    }
    let (mut body, mut spilled) = (Spool::default(), 0);
    let (mut is_long, mut turn) = (false, None);
    while let Some(piece) = payload.next().await {
        body.push(&piece.map_err(malformed)?);
        if body.length() > limit.bytes().0 {
            return Err(limit.exceeded());
        }
        if !is_long && body.length() > SMALL_BYTES {
            is_long = true;
            if !is_signed_in(visit).await {
                turn = visit.shared().stranger_turns.clone().acquire_owned().await.ok();
            }
        }
        if body.length() - spilled > HELD_BYTES {
            spilled = body.length();
            let spill = move |blog: &crate::blog::Blog| {
                body.spill(blog.data_folder());
                Ok(body)
            };
            body = visit.compute(spill).await?;
        }
    }
    Ok((body, turn))
}

async fn is_signed_in(visit: &Visit) -> bool {
    let Some(token) = SIGN_IN.token(visit) else { return false };
    visit.run(move |blog| blog.signed_in(&token)).await.is_ok()
}

/// A form's bytes, and their digest.
pub async fn load(visit: &Visit, body: &Arc<Spool>, limit: Limit) -> Result<(Vec<u8>, [u8; 32])> {
    let (is_small, body) = (body.length() <= HELD_BYTES, body.clone());
    let read = move || {
        let mut bytes = Vec::with_capacity(body.length());
        body.reader().read_to_end(&mut bytes).map_err(anyhow::Error::from)?;
        let escapes = bytes.iter().filter(|&&byte| byte == b'%').count();
        if bytes.len().saturating_sub(2 * escapes) > limit.bytes().1 {
            return Err(limit.exceeded());
        }
        let digest = Sha256::digest(&bytes).into();
        Ok((bytes, digest))
    };
    if is_small { read() } else { visit.compute(move |_| read()).await }
}
