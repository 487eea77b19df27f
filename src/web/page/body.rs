//! The body of a long response, which is read from its parts as the reader takes it.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use actix_web::body::{BodySize, MessageBody};
use actix_web::web::Bytes;

use crate::system::spool::Spool;

/// The server copies each piece into the connection's buffer, which takes about this much.
const PIECE_BYTES: usize = 32 << 10;

pub struct LongBody {
    parts: VecDeque<Arc<Spool>>,
    /// How much of the first part has been sent.
    sent: usize,
}

impl LongBody {
    pub fn new(parts: Vec<Arc<Spool>>) -> Self {
        Self { parts: parts.into(), sent: 0 }
    }
}

impl MessageBody for LongBody {
    type Error = io::Error;

    fn size(&self) -> BodySize {
        BodySize::Sized(
            (self.parts.iter().map(|part| part.length()).sum::<usize>() - self.sent) as u64,
        )
    }

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<io::Result<Bytes>>> {
        while let Some(part) = self.parts.front() {
            let mut piece = vec![0; PIECE_BYTES.min(part.length() - self.sent)];
            let read = part.read_at(&mut piece, self.sent)?;
            if read > 0 {
                piece.truncate(read);
                self.sent += read;
                return Poll::Ready(Some(Ok(piece.into())));
            }
            self.parts.pop_front();
            self.sent = 0;
        }
        Poll::Ready(None)
    }
}
