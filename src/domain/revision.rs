//! Earlier states of an article's text.

use jiff::Timestamp;

/// An article keeps this many; the oldest go first.
pub const KEPT: usize = 100;

#[derive(Clone, Debug)]
pub struct Revision {
    pub id: i32,
    pub saved_by: String,
    pub saved_at: Timestamp,
    /// The editor saved it by itself.
    pub automatic: bool,
    /// Names the open editor that saved it, which alone may merge it into a later one.
    pub editor: String,
    /// Which of that editor's saves it was.
    pub sequence: i32,
}

/// What a revision holds, just as it stood in the editor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub title: String,
    pub tags: String,
    pub body: String,
}

impl Snapshot {
    /// Whether a passage of `earlier` was cut or replaced. That may have been a mistake, so the
    /// earlier revision has to stay.
    pub fn loses_much_of(&self, earlier: &Self) -> bool {
        const PASSAGE_BYTES: usize = 500;
        let (new, old) = (self.body.as_bytes(), earlier.body.as_bytes());
        let start = new.iter().zip(old).take_while(|(a, b)| a == b).count();
        let ends = new[start..].iter().rev().zip(old[start..].iter().rev());
        let lost = old.len() - start - ends.take_while(|(a, b)| a == b).count();
        lost > PASSAGE_BYTES.min(old.len() / 5)
    }
}
