//! hotpress, a blog that knows what is being read. `docs/architecture.md` is the map.
//!
//! ```text
//! cli -> web -> blog -> db | scoreboard | search | media | mail | formats -> domain | system
//! ```

pub mod blog;
pub mod cli;
mod db;
pub mod domain;
pub mod formats;
mod mail;
mod media;
mod scoreboard;
mod search;
mod system;
pub mod web;
