//! Settings that differ from their defaults, as text.

use diesel::prelude::*;

use super::schema::settings;
use super::{Change, Connection, Result, feed_origins, site};
use crate::domain::settings::{Setting, Settings};

pub fn load(connection: &mut Connection) -> Result<Settings> {
    let mut loaded = Settings::default();
    let rows = settings::table.filter(settings::name.ne(feed_origins::OF_FEEDS));
    for (name, value) in rows.load::<(String, String)>(connection)? {
        if let Err(refusal) = name.parse().and_then(|setting| loaded.set(setting, &value)) {
            tracing::warn!(name, %refusal, "a stored setting is ignored");
        }
    }
    Ok(loaded)
}

pub fn is_set(connection: &mut Connection, setting: Setting) -> Result<bool> {
    Ok(settings::table.find(setting.name()).count().get_result::<i64>(connection)? > 0)
}

pub fn store(change: &mut Change, setting: Setting, value: &str) -> Result<()> {
    diesel::delete(settings::table.find(setting.name())).execute(&mut **change)?;
    let row = (settings::name.eq(setting.name()), settings::value.eq(value));
    diesel::insert_into(settings::table).values(row).execute(&mut **change)?;
    site::mark_edited(change)
}
