//! Whose request it is: network addresses, and the proxies that may vouch for them.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::LazyLock;

use ipnet::IpNet;

use super::refusal::Refusal;

const PRIVATE: &str = "127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 \
    100.64.0.0/10 ::1/128 fc00::/7 fe80::/10";

/// As published at <https://www.cloudflare.com/ips/>.
const CLOUDFLARE: &str = "173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 \
    141.101.64.0/18 108.162.192.0/18 190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 \
    198.41.128.0/17 162.158.0.0/15 104.16.0.0/13 104.24.0.0/14 172.64.0.0/13 131.0.72.0/22 \
    2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32 2405:8100::/32 2a06:98c0::/29 \
    2c0f:f248::/32";

/// Where a request came from. It can be neither printed nor serialised, which keeps it out of
/// every log and store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address(IpAddr);

impl Address {
    /// A private address may be a proxy that hides everyone, so caps do not apply to it.
    pub fn is_private(self) -> bool {
        static NETWORKS: LazyLock<Networks> = LazyLock::new(|| PRIVATE.parse().expect("networks"));
        NETWORKS.contain(self.0)
    }

    /// What tells one subscriber from another: an IPv4 address, or the /64 of an IPv6 one.
    pub fn subscriber(self) -> u128 {
        match self.0 {
            IpAddr::V4(v4) => v4.to_ipv6_mapped().to_bits(),
            IpAddr::V6(v6) => v6.to_bits() & !u128::from(u64::MAX),
        }
    }
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(ip.to_canonical())
    }
}

#[derive(Clone, Debug)]
pub struct Networks(Vec<IpNet>);

impl Networks {
    fn contain(&self, ip: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&ip))
    }

    /// With these as the trusted proxies, follows `X-Forwarded-For` from the right for as long as
    /// it is a trusted proxy that speaks. Also says whether the address found had itself forwarded
    /// another, as a proxy that is not trusted would have.
    pub fn origin<'a>(
        &self,
        peer: IpAddr,
        forwarded_for: impl DoubleEndedIterator<Item = &'a [u8]>,
    ) -> (Address, bool) {
        let mut entries = forwarded_for.rev().flat_map(|line| line.rsplit(|&byte| byte == b','));
        let mut address = Address::from(peer);
        while self.contain(address.0) {
            match entries.next().and_then(forwarded_ip) {
                Some(ip) => address = ip.into(),
                None => break,
            }
        }
        (address, entries.next().is_some())
    }
}

/// Some balancers add a port, or brackets.
fn forwarded_ip(entry: &[u8]) -> Option<IpAddr> {
    let entry = str::from_utf8(entry).ok()?.trim_ascii();
    let with_port = || entry.parse().ok().map(|socket: SocketAddr| socket.ip());
    let bracketed = || Ipv6Addr::from_str(entry.trim_matches(['[', ']'])).ok().map(IpAddr::V6);
    entry.parse().ok().or_else(with_port).or_else(bracketed)
}

impl FromStr for Networks {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let mut networks = Vec::new();
        for item in typed.to_lowercase().split([',', ' ']) {
            match item {
                "" | "none" => {}
                "private" => networks.extend(Self::from_str(PRIVATE)?.0),
                "cloudflare" => networks.extend(Self::from_str(CLOUDFLARE)?.0),
                _ => networks.push(
                    item.parse()
                        .or_else(|_| item.parse::<IpAddr>().map(IpNet::from))
                        .map_err(|_| Refusal::new(|t| t.not_a_network).with(item))?,
                ),
            }
        }
        Ok(Self(networks))
    }
}

/// Whether the host of a URL is this machine, so that what is sent to it crosses no network.
pub fn is_loopback(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
