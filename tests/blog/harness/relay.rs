//! A relay before MySQL that can pass a commit on and lose its reply.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering};
use std::thread;

pub struct Relay {
    pub port: u16,
    /// How many more commits to the ledger are to lose their replies.
    pub cuts: Arc<AtomicU32>,
    /// The port that new connections go to, as a name does that is moved to another server.
    pub server: Arc<AtomicU16>,
}

impl Relay {
    pub fn to(server: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            port: listener.local_addr().unwrap().port(),
            cuts: Arc::default(),
            server: Arc::new(server.into()),
        };
        let (cuts, server) = (relay.cuts.clone(), relay.server.clone());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (cuts, server) = (cuts.clone(), server.load(Ordering::SeqCst));
                thread::spawn(move || {
                    pass(client, TcpStream::connect(("127.0.0.1", server))?, &cuts)
                });
            }
        });
        relay
    }
}

fn pass(mut client: TcpStream, mut server: TcpStream, cuts: &AtomicU32) -> std::io::Result<()> {
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut from_server, mut to_client) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || {
        drop(std::io::copy(&mut from_server, &mut to_client));
        to_client.shutdown(Shutdown::Both)
    });
    let (mut buffer, mut has_batch) = (vec![0; 1 << 16], false);
    while let length @ 1.. = client.read(&mut buffer).unwrap_or(0) {
        let sent = String::from_utf8_lossy(&buffer[..length]);
        has_batch |= sent.contains("INTO batches");
        let commits_batch = sent.ends_with("COMMIT") && std::mem::take(&mut has_batch);
        if commits_batch
            && cuts
                .fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1))
                .is_ok()
        {
            client.shutdown(Shutdown::Both)?;
        }
        server.write_all(&buffer[..length])?;
    }
    server.shutdown(Shutdown::Write)
}
