//! Getting in: the first account, and signing in and out.

pub mod login;
pub mod setup;

use actix_web::HttpResponseBuilder;
use actix_web::cookie::Cookie;

use super::cookies::{FAMILIAR, SIGN_IN};
use super::visit::{Visit, see_other};
use crate::blog::{Result, SignIn};

impl Visit {
    pub async fn sign_in(&self, name: &str, password: &str) -> Result<SignIn> {
        let (name, password) = (name.to_owned(), password.to_owned());
        let (address, familiar) = (self.address(), FAMILIAR.token(self));
        self.run_hashing(move |blog| blog.sign_in(&name, &password, address, familiar)).await
    }

    pub fn cookies_for(&self, sign_in: &SignIn) -> [Cookie<'static>; 2] {
        [SIGN_IN.set(self, sign_in.token.reveal()), FAMILIAR.set(self, sign_in.familiar.reveal())]
    }

    /// Leads to `location`, signed in.
    pub fn admit(&self, sign_in: &SignIn, location: &str) -> HttpResponseBuilder {
        let [token, familiar] = self.cookies_for(sign_in);
        let mut response = see_other(location);
        response.cookie(token).cookie(familiar);
        response
    }
}

/// Whether a browser that is sent to this address stays on the site. Browsers read `\` as `/`, and
/// skip tabs and line ends.
pub fn is_local(address: &str) -> bool {
    address.starts_with('/')
        && !address.starts_with("//")
        && address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
