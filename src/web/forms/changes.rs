//! A form changes only what was changed in it, so a tab that was left open undoes nothing.
//!
//! Beside each field `NAME`, a page has a hidden `was.NAME` with the value that it showed. A request
//! without one, as from a script, sets the field. Such a form has `autocomplete="off"`, or Back would
//! put old values beside fresh `was.NAME`.

use std::collections::HashMap;

use serde::Deserialize;

use crate::domain::line;

pub const WAS: &str = "was.";

#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Fields(HashMap<String, String>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// What the page first showed in this field.
    pub fn was(&self, name: &str) -> Option<&str> {
        self.get(&format!("{WAS}{name}"))
    }

    /// The field's value, unless it was left as it was.
    pub fn changed(&self, name: &str) -> Option<&str> {
        let plain = |text: &str| line::with_plain_line_ends(text.trim());
        self.get(name).filter(|typed| self.was(name).is_none_or(|was| plain(was) != plain(typed)))
    }

    /// The same for a tick box, which sends nothing when it is not ticked.
    pub fn changed_tick(&self, name: &str) -> Option<bool> {
        let is_ticked = self.get(name) == Some("true");
        Some(is_ticked).filter(|_| self.was(name).is_none_or(|was| (was == "true") != is_ticked))
    }
}
