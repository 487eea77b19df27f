//! Signing in and out. Every signed-in request asks SQL, so a revocation holds at once on all nodes.

use argon2::Argon2;
use argon2::password_hash::{PasswordVerifier, phc::PasswordHash};
use jiff::SignedDuration;

use super::{Blog, Error, Result, Token, users};
use crate::db;
use crate::domain::address::Address;
use crate::domain::line;
use crate::domain::refusal::Refusal;
use crate::domain::user::User;

pub const SIGN_IN_DAYS: i64 = 30;
pub(super) const THROTTLE_MINUTES: i64 = 15;
const FAILURES_PER_ADDRESS: u32 = 10;
const FAILURES_PER_ACCOUNT: u32 = 20;

pub struct SignIn {
    pub token: Token,
    /// Shows later that this browser has signed in to this account before.
    pub familiar: Token,
}

/// Whose failures an attempt counts among.
#[derive(Clone, Hash)]
enum Attempts {
    From(u128),
    On(String),
    /// Once an account is under attack, each address gets one try at it.
    OnFrom(String, u128),
    /// A familiar browser counts alone, so no stranger can use up its tries.
    Familiar(String),
}

impl Blog {
    pub fn sign_in(
        &self,
        name: &str,
        password: &str,
        from: Address,
        familiar: Option<Token>,
    ) -> Result<SignIn> {
        let account = self.db.read(|connection| db::users::named(connection, name))?;
        let proof = account.as_ref().map(|(_, hash)| Token::derived_from(hash));
        let counted = self.admit(name, from, proof.is_some() && proof == familiar)?;
        let wrong = || Refusal::new(|t| t.wrong_password).into();
        let Some((user, hash)) = account else {
            // An unknown name takes as long as a wrong password.
            users::hash(Token::random().reveal())?;
            return Err(wrong());
        };
        if !verify(password, &hash) || user.disabled {
            return Err(wrong());
        }
        counted.into_iter().for_each(|attempts| self.throttles.sign_ins.forgive(attempts));

        let (token, now) = (Token::random(), self.now());
        self.db.write(|change| {
            if db::users::named(change, name)?.is_none_or(|(_, current)| current != hash) {
                return Err(wrong());
            }
            db::sign_ins::drop_expired(change, now)?;
            let expires = now + SignedDuration::from_hours(24 * SIGN_IN_DAYS);
            db::sign_ins::insert(change, &token.digest(), user.id, expires)?;
            Ok(SignIn { token, familiar: Token::derived_from(&hash) })
        })
    }

    /// Counts the attempt as a failure in advance, so that guesses made at once are all counted.
    fn admit(&self, name: &str, from: Address, familiar: bool) -> Result<Vec<Attempts>> {
        let (name, from) = (line::fold(&line::tidy(name)), from.subscriber());
        let mut counted = Vec::new();
        let mut admit = |attempts: Attempts, limit| {
            let admitted = self.throttles.sign_ins.admit(&attempts, limit, self.now());
            counted.extend(admitted.then_some(attempts));
            admitted
        };
        let admitted = match familiar {
            true => admit(Attempts::Familiar(name), FAILURES_PER_ADDRESS),
            false => {
                admit(Attempts::From(from), FAILURES_PER_ADDRESS)
                    && (admit(Attempts::On(name.clone()), FAILURES_PER_ACCOUNT)
                        || admit(Attempts::OnFrom(name, from), 1))
            }
        };
        let refusal =
            || Error::TooOften(Refusal::new(|t| t.too_many_sign_ins).with(THROTTLE_MINUTES));
        admitted.then_some(counted).ok_or_else(refusal)
    }

    pub fn signed_in(&self, token: &Token) -> Result<User> {
        let user = self
            .db
            .read(|connection| db::sign_ins::user(connection, &token.digest(), self.now()))?;
        user.ok_or(Error::SignInNeeded)
    }

    pub fn sign_out(&self, token: &Token) -> Result<()> {
        // Anyone can send a made-up token, and that should not cost a write.
        if matches!(self.signed_in(token), Err(Error::SignInNeeded)) {
            return Ok(());
        }
        Ok(self.db.write(|change| db::sign_ins::revoke(change, &token.digest()))?)
    }

    pub fn sign_out_everywhere(&self, user: &User) -> Result<()> {
        Ok(self.db.write(|change| db::sign_ins::revoke_all(change, user.id))?)
    }

    /// Changes one's own password, which ends every sign-in but the one returned.
    pub fn change_password(
        &self,
        user: &User,
        current: &str,
        new: &str,
        from: Address,
        familiar: Option<Token>,
    ) -> Result<SignIn> {
        crate::domain::user::check_password(new)?;
        let proven =
            self.sign_in(&user.name, current, from, familiar).map_err(|error| match error {
                Error::Refused(_) => Refusal::new(|t| t.wrong_current_password).into(),
                error => error,
            })?;
        self.set_password(&user.name, new)?;
        self.sign_in(&user.name, new, from, Some(proven.familiar))
    }
}

fn verify(password: &str, hash: &str) -> bool {
    PasswordHash::new(hash)
        .is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
}
