//! The staff's pages.

pub mod account;
pub mod articles;
mod chart;
pub mod comments;
pub mod field;
pub mod import;
mod range;
pub mod rankings;
pub mod report;
pub mod settings;
pub mod users;
pub mod weights;

use super::guards::Staff;
use super::visit::{Reply, see_other};

pub async fn home(staff: Staff) -> Reply {
    Ok(see_other(if staff.desk.user.is_admin() { "/admin/rankings" } else { "/admin/articles" })
        .finish())
}
