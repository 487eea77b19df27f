//! Every way in which a use case can fail.

use crate::domain::refusal::{Refusal, Wording};
use crate::{db, media};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such thing")]
    NotFound,
    /// It was there when the form was opened.
    #[error(transparent)]
    Gone(Refusal),
    #[error("not signed in")]
    SignInNeeded,
    #[error("not allowed")]
    Forbidden,
    /// Not allowed, for a reason that the person can mend.
    #[error(transparent)]
    Denied(Refusal),
    /// The input is at fault.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    TooLarge(Refusal),
    #[error(transparent)]
    TooOften(Refusal),
    /// The article has been saved since this copy was opened, and now has this version.
    #[error("a newer version has been saved")]
    Outdated(i32),
    #[error("{0}")]
    Unavailable(String),
    #[error("{0:#}")]
    Broken(anyhow::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Unavailable(_))
    }

    /// For someone who is sending a form about a thing, and deserves better than "not found".
    pub(super) fn or_gone(self, wording: Wording) -> Self {
        if let Self::NotFound = self { Self::Gone(Refusal::new(wording)) } else { self }
    }
}

/// Not derived: as this error's source too, the cause would be printed twice.
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(error)
    }
}

impl From<db::Error> for Error {
    fn from(error: db::Error) -> Self {
        match error {
            db::Error::Unavailable(_) => Self::Unavailable(error.to_string()),
            db::Error::Query(_) => Self::Broken(error.into()),
        }
    }
}

impl From<media::Error> for Error {
    fn from(error: media::Error) -> Self {
        match error {
            media::Error::Refused(refusal) => Self::Refused(refusal),
            media::Error::Disk(ref cause) => Self::Unavailable(format!("{error}: {cause}")),
        }
    }
}
