//! A request's body has to keep coming, or its connection would be held for ever at no cost.

use std::io::ErrorKind;
use std::time::Duration;

use actix_web::HttpMessage;
use actix_web::dev::{Payload, ServiceRequest};
use actix_web::error::PayloadError;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

const GRACE: Duration = Duration::from_secs(10);
/// Each byte earns this much more time, which allows as little as 2 kB a second.
const PER_BYTE: Duration = Duration::from_micros(500);
/// No more than this can be saved up, however fast the start.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub fn require(request: &mut ServiceRequest) {
    let start = Some((request.take_payload(), Instant::now() + GRACE));
    let paced = stream::unfold(start, |state| async move {
        let (mut body, deadline) = state?;
        match timeout_at(deadline, body.next()).await {
            Ok(piece) => {
                let piece = piece?;
                let bytes = piece.as_ref().map_or(0, |bytes| bytes.len());
                Some((piece, Some((body, extended(deadline, bytes, Instant::now())))))
            }
            Err(_) => Some((Err(PayloadError::Io(ErrorKind::TimedOut.into())), None)),
        }
    });
    request.set_payload(Payload::Stream { payload: Box::pin(paced.fuse()) });
}

fn extended(deadline: Instant, bytes: usize, now: Instant) -> Instant {
    (deadline + PER_BYTE * bytes as u32).min(now + LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_start_buys_no_long_silence() {
        let now = Instant::now();
        let seconds_after = |bytes| (extended(now + GRACE, bytes, now) - now).as_secs();
        assert_eq!([0, 4000, 25 << 20].map(seconds_after), [10, 12, 60]);
    }
}
