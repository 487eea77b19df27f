//! HTTP. `routes.rs` is the site map, and `page/` is what makes reading fast.

mod admin;
mod assets;
mod blocking;
mod cookies;
mod elsewhere;
mod error;
mod forms;
mod frame;
mod gate;
mod guards;
mod hit;
mod listener;
mod pace;
mod page;
mod public;
mod responses;
pub mod routes;
mod signing_in;
mod visit;
mod writing;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use actix_web::dev::ServerHandle;
use actix_web::rt::System;
use actix_web::{App, HttpServer};
use tokio::sync::Semaphore;

use crate::blog::Blog;
use crate::domain::address::Networks;

/// How long requests under way get to finish when the server stops.
const STOP_SECONDS: u64 = 10;
/// For each worker. It is more than those who wait for SQL and those with a share of the budget can take.
const BLOCKING_THREADS: usize = 128;

/// Whom the server believes.
pub struct Access {
    pub proxies: Networks,
    pub metrics_token: Option<String>,
}

/// What all requests share.
struct Shared {
    blog: Arc<Blog>,
    access: Access,
    cache: page::Cache,
    /// A password takes 19 MiB and a core to check, so a flood of guesses queues here and takes
    /// neither from readers.
    password_turn: Arc<Semaphore>,
    /// A long form is read even from someone who is not signed in, but only a few at a time.
    stranger_turns: Arc<Semaphore>,
    /// While SQL is frozen, those who wait for it leave threads for the pages that do not need it.
    sql_turns: Arc<Semaphore>,
    last_forms: forms::once::LastForms,
}

/// The web server, on threads of its own. It stops on SIGINT or SIGTERM, or when told to.
pub struct Server {
    handle: ServerHandle,
    thread: JoinHandle<io::Result<()>>,
}

impl Server {
    pub fn start(listener: TcpListener, blog: Arc<Blog>, access: Access) -> io::Result<Self> {
        let cache = page::Cache::default();
        let shared = Arc::new(Shared {
            blog,
            access,
            cache,
            password_turn: Arc::new(Semaphore::new(1)),
            stranger_turns: Arc::new(Semaphore::new(4)),
            sql_turns: Arc::new(Semaphore::new(48)),
            last_forms: Default::default(),
        });
        let app = move || {
            App::new()
                .app_data(shared.clone())
                .wrap_fn(gate::pass)
                .configure(|config| routes::configure(config, &shared.blog))
        };
        listener::drop_stalled_readers(&listener)?;
        let workers = thread::available_parallelism().map_or(1, usize::from);
        let server = HttpServer::new(app)
            .workers(workers)
            .max_connections((listener::most_connections() / workers).max(1))
            .worker_max_blocking_threads(BLOCKING_THREADS)
            .shutdown_timeout(STOP_SECONDS)
            .listen(listener)?
            .run();
        let handle = server.handle();
        let thread =
            thread::Builder::new().name("web".into()).spawn(|| System::new().block_on(server))?;
        Ok(Self { handle, thread })
    }

    pub fn stop(&self) {
        // The command is sent at once; the future only says when it has been carried out.
        drop(self.handle.stop(true));
    }

    pub fn wait(self) -> anyhow::Result<()> {
        Ok(self.thread.join().map_err(|_| anyhow::anyhow!("the web server panicked"))??)
    }
}
