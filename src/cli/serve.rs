//! `hotpress serve`

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::Context;

use super::Options;
use crate::blog::{Blog, Clock, Jobs, SystemClock};
use crate::web::{Access, Server};

/// A blog that is being served.
pub struct Serving {
    pub blog: Arc<Blog>,
    pub url: String,
    pub server: Server,
    jobs: Jobs,
}

impl Serving {
    pub fn start(options: &Options, clock: Arc<dyn Clock>) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(&options.listen);
        let listener = listener.with_context(|| format!("cannot listen on {}", options.listen))?;
        let url = url_of(listener.local_addr()?);
        let blog = Arc::new(Blog::open_node(&options.stores(), clock, url.clone())?);
        let jobs = Jobs::start(blog.clone())?;
        let metrics_token = options.metrics_token.clone().filter(|token| !token.is_empty());
        let access = Access { proxies: options.trusted_proxies.clone(), metrics_token };
        let server = Server::start(listener, blog.clone(), access)?;
        Ok(Self { blog, url, server, jobs })
    }

    /// Waits until the server is told to stop, and then commits its last clicks.
    pub fn finish(self) -> anyhow::Result<()> {
        let served = self.server.wait();
        self.jobs.stop().and(served)
    }
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let serving = Serving::start(options, Arc::new(SystemClock::default()))?;
    let setup = serving.blog.setup_token()?;
    println!("hotpress is serving {}", serving.url);
    println!("Stores: {}", serving.blog.stores().join(", "));
    if let Some(token) = setup {
        println!("To make the first account, open {}/setup?token={}", serving.url, token.reveal());
    }
    serving.finish()
}

/// `0.0.0.0` is no address that a browser can open.
fn url_of(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://localhost:{}", address.port()),
        false => format!("http://{address}"),
    }
}
