//! Reading and changing the settings.

use std::sync::Arc;

use jiff::tz::TimeZone;

use super::{Blog, Result};
use crate::db;
use crate::domain::html::Html;
use crate::domain::settings::{Setting, Settings};

impl Blog {
    /// It does not block.
    pub fn settings(&self) -> Arc<Settings> {
        self.settings.read().clone()
    }

    /// The address to put in feeds and mail, with no slash at its end. It does not block.
    pub fn public_url(&self) -> String {
        match (self.settings().url.as_str(), &self.node) {
            ("", Some(node)) => node.listen_url.clone(),
            (url, _) => url.to_owned(),
        }
    }

    /// It does not block.
    pub fn footer(&self) -> Html {
        self.footer.read().clone()
    }

    /// Sets all of these, or if one is refused, none.
    pub fn configure(&self, typed: &[(Setting, String)]) -> Result<()> {
        self.change(|change| {
            let before = db::settings::load(change)?.url;
            store(change, typed)?;
            // Subscribers have these articles already, perhaps from a version that pinned no ids.
            if !before.is_empty() && db::settings::load(change)?.url != before {
                db::feed_origins::pin(change, &before, None)?;
            }
            Ok(())
        })
    }

    /// The first process to open a blog fixes its zone, so that nodes never disagree about it.
    pub(super) fn adopt_machine_zone(&self) -> Result<()> {
        let is_set =
            |connection: &mut db::Connection| db::settings::is_set(connection, Setting::Timezone);
        if self.db.read(is_set)? {
            return Ok(());
        }
        let machine = Settings { timezone: TimeZone::system(), ..Settings::default() };
        self.db.write(|change| match is_set(change)? {
            true => Ok(()),
            false => {
                Ok(db::settings::store(change, Setting::Timezone, &machine.get(Setting::Timezone))?)
            }
        })
    }
}

pub(super) fn store(change: &mut db::Change, typed: &[(Setting, String)]) -> Result<()> {
    let mut settings = db::settings::load(change)?;
    for (setting, value) in typed {
        let before = settings.get(*setting);
        settings.set(*setting, value)?;
        if settings.get(*setting) != before {
            db::settings::store(change, *setting, &settings.get(*setting))?;
        }
    }
    Ok(())
}
