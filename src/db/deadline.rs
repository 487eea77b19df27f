//! Runs a connection's statements on the calling thread, and stops waiting for a frozen server.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::time::Duration;

use diesel::ConnectionResult;
use diesel_async::async_connection_wrapper::BlockOn;
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use super::connection::{Connection, Engine};
use super::{Error, Result};

/// A runtime that belongs to one connection.
pub struct Deadline {
    /// Empty only while it is dropped.
    runtime: RefCell<Option<Runtime>>,
    limit: Duration,
}

thread_local! {
    /// Diesel's wrapper takes no runtime as an argument: it calls [`BlockOn::get_runtime`] for one.
    static HANDOVER: Cell<Option<Deadline>> = const { Cell::new(None) };
    static HURRY: Cell<Option<Duration>> = const { Cell::new(None) };
}

impl Deadline {
    /// Runs statements under a shorter limit than their connection's.
    pub(super) fn hurry<T>(limit: Duration, statements: impl FnOnce() -> T) -> T {
        HURRY.set(Some(limit));
        let outcome = statements();
        HURRY.set(None);
        outcome
    }

    pub(super) fn wrap(
        establish: impl Future<Output = ConnectionResult<Engine>>,
        connect_limit: Duration,
        limit: Duration,
    ) -> Result<Connection> {
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::Unavailable(error.to_string()))?;
        let outcome = runtime.block_on(async { timeout(connect_limit, establish).await });
        let deadline = Self { runtime: Some(runtime).into(), limit };
        let engine = outcome
            .map_err(|_| Error::Unavailable(format!("no answer in {} s", connect_limit.as_secs())))?
            .map_err(|error| Error::Unavailable(error.to_string()))?;
        HANDOVER.set(Some(deadline));
        Ok(Connection::from(engine))
    }
}

impl BlockOn for Deadline {
    fn block_on<F: Future>(&self, statement: F) -> F::Output {
        let mut statement = pin!(statement);
        let mut slot = self.runtime.borrow_mut();
        loop {
            let current = slot.get_or_insert_with(runtime_without_sockets);
            match current.block_on(async {
                timeout(HURRY.get().unwrap_or(self.limit), &mut statement).await
            }) {
                Ok(output) => return output,
                // A socket dies with its runtime, so the next round ends in an ordinary I/O error.
                Err(_) => slot.take().into_iter().for_each(Runtime::shutdown_background),
            }
        }
    }

    fn get_runtime() -> Self {
        HANDOVER.take().expect("connections are made by Deadline::wrap")
    }
}

impl Drop for Deadline {
    /// A plain drop would wait, which is not allowed on a web worker's thread.
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// Enough for a statement to find that its socket is dead. It asks the system for nothing.
fn runtime_without_sockets() -> Runtime {
    Builder::new_current_thread().enable_time().build().expect("only a poller can be refused")
}
