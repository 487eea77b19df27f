//! Every cookie that the site sets. Reading sets none.

use actix_web::cookie::time::Duration;
use actix_web::cookie::{Cookie, SameSite};
use actix_web::http::header;

use super::visit::Visit;
use crate::blog::{Activity, SIGN_IN_DAYS, Token};
use crate::domain::article::ArticleId;
use crate::domain::mark::Mark;

/// The longest that browsers allow.
const LONG: Duration = Duration::days(400);

pub const SIGN_IN: Kind = Kind { name: "hotpress_sign_in", lifetime: Duration::days(SIGN_IN_DAYS) };
/// Lets a browser that has signed in before try again while strangers are guessing at the account.
pub const FAMILIAR: Kind = Kind { name: "hotpress_familiar", lifetime: LONG };
const GUEST: Kind = Kind { name: "hotpress_guest", lifetime: LONG };
pub const NOTICE: Kind = Kind { name: "hotpress_notice", lifetime: Duration::minutes(1) };
const RETURN: Kind = Kind { name: "hotpress_return", lifetime: Duration::minutes(1) };

pub struct Kind {
    name: &'static str,
    lifetime: Duration,
}

impl Kind {
    /// Borrows from the header, because this is on the reading path.
    pub fn value<'a>(&self, visit: &'a Visit) -> Option<&'a str> {
        let lines = visit.request.headers().get_all(header::COOKIE);
        let mut pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
        let value = pairs.find_map(|pair| {
            pair.trim_ascii().strip_prefix(self.name.as_bytes())?.strip_prefix(b"=")
        });
        str::from_utf8(value?).ok()
    }

    pub fn token(&self, visit: &Visit) -> Option<Token> {
        Token::parse(self.value(visit)?)
    }

    pub fn set(&self, visit: &Visit, value: impl Into<String>) -> Cookie<'static> {
        // A site with an HTTPS address may still be reached by plain HTTP on its own network, where
        // a browser would refuse a secure cookie.
        let secure = match visit.header(header::ORIGIN) {
            Some(origin) => origin.starts_with("https:"),
            None => visit.blog().settings().url.starts_with("https:"),
        };
        let cookie = Cookie::build(self.name, value.into()).path("/").max_age(self.lifetime);
        cookie.http_only(true).same_site(SameSite::Lax).secure(secure).finish()
    }

    pub fn clear(&self) -> Cookie<'static> {
        Cookie::build(self.name, "")
            .path("/")
            .max_age(Duration::ZERO)
            .http_only(true)
            .same_site(SameSite::Lax)
            .finish()
    }
}

/// `TOKEN.l7.b9.w7`: the guest's token, a copy of their latest marks, and where their comments waited.
/// So a cached page can show its buttons pressed without asking SQL. Each like, bookmark or comment
/// writes it afresh from SQL.
pub struct Guest<'a>(&'a str);

impl<'a> Guest<'a> {
    const MARKS_KEPT: usize = 150;
    const WAITING_KEPT: usize = 20;
    /// Ends the list when older marks did not fit.
    const MORE: &'static str = ".more";

    pub fn of(visit: &'a Visit) -> Option<Self> {
        GUEST.value(visit).map(Self)
    }

    pub fn token(&self) -> Option<Token> {
        Token::parse(self.0.split('.').next()?)
    }

    pub fn has(&self, mark: Mark, id: ArticleId) -> bool {
        self.lists(&mark.name()[..1], id)
    }

    /// Whether a comment of theirs waited on this article when they last acted.
    pub fn may_wait_on(&self, id: ArticleId) -> bool {
        self.lists("w", id)
    }

    fn lists(&self, initial: &str, id: ArticleId) -> bool {
        self.0
            .split('.')
            .skip(1)
            .any(|item| item.strip_prefix(initial).is_some_and(|n| n.parse() == Ok(id)))
    }

    pub fn is_complete(&self) -> bool {
        !self.0.ends_with(Self::MORE)
    }

    pub fn cookie(
        visit: &Visit,
        token: &Token,
        Activity { marks, waiting }: &Activity,
    ) -> Cookie<'static> {
        let waiting = waiting.iter().take(Self::WAITING_KEPT).map(|id| format!(".w{id}"));
        let items = marks
            .iter()
            .take(Self::MARKS_KEPT)
            .map(|(mark, id)| format!(".{}{id}", &mark.name()[..1]));
        let more = if marks.len() > Self::MARKS_KEPT { Self::MORE } else { "" };
        GUEST.set(
            visit,
            format!("{}{}{more}", token.reveal(), waiting.chain(items).collect::<String>()),
        )
    }
}

/// Marks the one page load that follows a reader's own action, so that it is no click. It is not in
/// the address, which people share.
pub struct Return {
    pub to: ArticleId,
    /// Their comment is waiting for moderation.
    pub held: bool,
}

impl Return {
    pub fn of(visit: &Visit) -> Option<Self> {
        let value = RETURN.value(visit)?;
        let id = value.trim_end_matches("-held");
        Some(Self { to: id.parse().ok()?, held: id != value })
    }

    pub fn cookie(&self, visit: &Visit) -> Cookie<'static> {
        RETURN.set(visit, format!("{}{}", self.to, if self.held { "-held" } else { "" }))
    }

    pub fn spent() -> Cookie<'static> {
        RETURN.clear()
    }
}
