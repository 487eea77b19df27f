//! What a form did, told on the page that it leads to. A cookie carries it there, so it is said once and
//! is not in the address.

use actix_web::HttpMessage;
use actix_web::cookie::Cookie;

use crate::domain::named::named;
use crate::web::cookies::NOTICE;
use crate::web::visit::{Reply, Visit, see_other};

named! {
    pub enum Notice {
        Saved = "saved",
        Binned = "binned",
        Restored = "restored",
        Purged = "purged",
        Approved = "approved",
        Rejected = "rejected",
        Deleted = "deleted",
        NoneTicked = "none-ticked",
        Demoted = "demoted",
        Disabled = "disabled",
    }
}

/// Marks a request whose page has told the notice.
struct Told;

impl Visit {
    /// `count` is how many things the notice is about.
    pub fn notice_cookie(&self, notice: Notice, count: usize) -> Cookie<'static> {
        NOTICE.set(self, format!("{notice}.{count}"))
    }

    /// Leads to `location`, which tells the notice.
    pub fn done(&self, notice: Notice, location: &str) -> Reply {
        Ok(see_other(location).cookie(self.notice_cookie(notice, 1)).finish())
    }

    /// The notice for this page, in words.
    pub fn take_notice(&self) -> Option<String> {
        let (notice, count) =
            NOTICE.value(self).filter(|_| self.request.method().is_safe())?.split_once('.')?;
        let t = self.catalogue();
        let phrase = match notice.parse().ok()? {
            Notice::Saved => t.saved,
            Notice::Binned => t.moved_to_bin,
            Notice::Restored => t.restored_from_bin,
            Notice::Purged => t.purged,
            Notice::Approved => t.comments_approved,
            Notice::Rejected => t.comments_rejected,
            Notice::Deleted => t.comments_deleted,
            Notice::NoneTicked => t.none_ticked,
            Notice::Demoted => t.now_an_author,
            Notice::Disabled => t.own_account_disabled,
        };
        self.request.extensions_mut().insert(Told);
        Some(phrase.counting(count.parse::<i64>().ok()?))
    }

    /// The cookie that ends a notice which has been told.
    pub fn spent_notice(&self) -> Option<Cookie<'static>> {
        self.request.extensions().contains::<Told>().then(|| NOTICE.clear())
    }
}
