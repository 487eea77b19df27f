//! Bounds on connections, so that no crowd takes all of the server's files or memory.

use std::io;
use std::net::TcpListener;

use crate::system::descriptors;

/// Any more wait to be accepted.
const MAX_CONNECTIONS: u64 = 4096;

/// It leaves a part of the limit on open files for the stores, the search index and media.
pub fn most_connections() -> usize {
    let limit = descriptors::raise_limit();
    (limit - (limit / 4).min(2048)).min(MAX_CONNECTIONS) as usize
}

/// Connections take these options from their listener: the system queues little for a reader, and drops
/// one who has read nothing for a minute.
#[cfg(target_os = "linux")]
pub fn drop_stalled_readers(listener: &TcpListener) -> io::Result<()> {
    let socket = socket2::SockRef::from(listener);
    socket.set_tcp_notsent_lowat(128 << 10)?;
    socket.set_tcp_user_timeout(Some(std::time::Duration::from_secs(60)))
}

#[cfg(not(target_os = "linux"))]
pub fn drop_stalled_readers(_: &TcpListener) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn an_accepted_connection_has_the_listeners_limit_on_stalling() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        drop_stalled_readers(&listener).unwrap();
        let _client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let accepted = listener.accept().unwrap().0;
        let limit = socket2::SockRef::from(&accepted).tcp_user_timeout().unwrap();
        assert_eq!(limit.map(|limit| limit.as_secs()), Some(60));
    }
}
