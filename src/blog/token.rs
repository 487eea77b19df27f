//! Secrets that a browser holds. Only their digests are stored.

use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> Self {
        Self(hex::encode(rand::random::<[u8; 16]>()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        (text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then(|| Self(text.into()))
    }

    /// A token that only someone who knows `secret` could have made.
    pub fn derived_from(secret: &str) -> Self {
        Self(hex::encode(&Sha256::digest(secret)[..16]))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub(super) fn digest(&self) -> String {
        hex::encode(Sha256::digest(&self.0))
    }
}

/// Compares digests, so the time taken says nothing of the secret.
impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}
