//! The video sites whose players an article may embed.

use url::Url;

/// What the Content-Security-Policy must let a page frame.
pub const ORIGINS: &str =
    "https://www.youtube-nocookie.com https://player.vimeo.com https://player.bilibili.com";

/// The address of the player for a video, given its page's address or its player's. The part to
/// play, the time to start at and the key to an unlisted video are kept.
pub fn player(address: &str) -> Option<String> {
    let rest = ["https://", "http://", "//"].iter().find_map(|s| address.trim().strip_prefix(s))?;
    let url = Url::parse(&format!("https://{rest}")).ok()?;
    let host = url.host_str()?.trim_start_matches("www.").trim_start_matches("m.");
    let path: Vec<_> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
    let (player, query) = match (host, &path[..]) {
        ("youtube.com" | "youtube-nocookie.com", ["embed", id, ..]) => {
            (youtube(id)?, own_query(&url))
        }
        ("youtube.com", ["watch"]) => (youtube(&given(&url, "v")?)?, start(&url, "start")),
        ("youtube.com", ["shorts" | "live", id, ..]) | ("youtu.be", [id, ..]) => {
            (youtube(id)?, start(&url, "start"))
        }
        ("player.vimeo.com", ["video", id, ..]) | ("vimeo.com", [id]) => {
            (vimeo(id)?, own_query(&url))
        }
        ("vimeo.com", [id, key, ..]) => {
            (vimeo(id)?, [vec![format!("h={}", plain(key)?)], own_query(&url)].concat())
        }
        ("player.bilibili.com", ["player.html"]) if url.query().is_some() => {
            (BILIBILI.to_owned(), own_query(&url))
        }
        ("bilibili.com", ["video", id, ..]) => (BILIBILI.to_owned(), bilibili_query(id, &url)?),
        _ => return None,
    };
    let query = if query.is_empty() { String::new() } else { format!("?{}", query.join("&")) };
    // Vimeo has the time to start at after a #.
    let time = url.fragment().filter(|fragment| host.ends_with("vimeo.com") && is_time(fragment));
    Some(format!("{player}{query}{}", time.map_or(String::new(), |time| format!("#{time}"))))
}

const BILIBILI: &str = "https://player.bilibili.com/player.html";

fn youtube(id: &str) -> Option<String> {
    Some(format!("https://www.youtube-nocookie.com/embed/{}", plain(id)?))
}

fn vimeo(id: &str) -> Option<String> {
    Some(format!("https://player.vimeo.com/video/{}", id.parse::<u64>().ok()?))
}

fn bilibili_query(id: &str, url: &Url) -> Option<Vec<String>> {
    let video = match id.strip_prefix("av") {
        Some(number) => format!("aid={}", number.parse::<u64>().ok()?),
        None => format!("bvid={}", plain(id).filter(|id| id.starts_with("BV"))?),
    };
    let part = given(url, "p").and_then(|part| part.parse::<u32>().ok());
    let part = part.map(|part| format!("p={part}"));
    Some(
        [video]
            .into_iter()
            .chain(part)
            .chain(start(url, "t"))
            .chain(["autoplay=0".into()])
            .collect(),
    )
}

fn plain(text: &str) -> Option<&str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    (!text.is_empty() && text.bytes().all(is_plain)).then_some(text)
}

fn given(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|pair| pair.0 == name).map(|pair| pair.1.into_owned())
}

/// A player's address has its options already.
fn own_query(url: &Url) -> Vec<String> {
    url.query().filter(|query| !query.is_empty()).map(String::from).into_iter().collect()
}

fn is_time(fragment: &str) -> bool {
    fragment.strip_prefix("t=").and_then(seconds).is_some()
}

/// The player's option `name` for the page's `t=` or `start=`, if it has one.
fn start(url: &Url, name: &str) -> Vec<String> {
    let in_fragment = || url.fragment()?.strip_prefix("t=").map(String::from);
    let time = given(url, "t").or_else(|| given(url, "start")).or_else(in_fragment);
    time.as_deref().and_then(seconds).map(|time| format!("{name}={time}")).into_iter().collect()
}

/// `90`, `90.5`, `90s` or `1m30s`.
fn seconds(time: &str) -> Option<u64> {
    let amount = |part: &str| {
        let unit = match part.chars().next_back() {
            Some('h') => 3600,
            Some('m') => 60,
            _ => 1,
        };
        let whole = part.trim_end_matches(['h', 'm', 's']).split('.').next()?;
        Some(u64::from(whole.parse::<u32>().ok()?) * unit)
    };
    time.split_inclusive(['h', 'm', 's']).map(amount).sum()
}
