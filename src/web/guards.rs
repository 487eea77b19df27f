//! The guards of routes that need a sign-in.

use std::ops::Deref;
use std::pin::Pin;

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};

use super::cookies;
use super::frame::{Desk, Frame};
use super::visit::{Reply, Visit};
use crate::blog::{Blog, Error, Result, Token};
use crate::domain::article::ArticleId;
use crate::domain::user::User;
use askama::Template;

type Checking<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

/// A visit by a signed-in author or admin.
pub struct Staff {
    visit: Visit,
    pub desk: Desk,
}

/// A visit by a signed-in admin.
pub struct Admin(Staff);

impl Staff {
    pub async fn check(visit: Visit, token: Option<Token>) -> Result<Self> {
        let token = token.ok_or(Error::SignInNeeded)?;
        let path = visit.request.path().to_owned();
        let desk = visit.run(move |blog| {
            let user = blog.signed_in(&token)?;
            let readers_hidden = user.is_admin() && blog.is_behind_untrusted_proxy();
            Ok(Desk { readers_hidden, waiting: blog.comments_waiting(&user)?, user, path })
        });
        Ok(Self { desk: desk.await?, visit })
    }

    /// Runs a use case as this user.
    pub async fn act<T: Send + 'static>(
        &self,
        use_case: impl FnOnce(&Blog, &User) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let user = self.desk.user.clone();
        self.run(move |blog| use_case(blog, &user)).await
    }

    /// The same, once there is that much memory for it.
    pub async fn act_within<T: Send + 'static>(
        &self,
        memory: usize,
        use_case: impl FnOnce(&Blog, &User) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let user = self.desk.user.clone();
        self.run_within(memory, move |blog| use_case(blog, &user)).await
    }

    /// Answers with a page that holds one of this article's texts, and so may be long.
    pub async fn show_with_text<T: Template>(
        &self,
        id: ArticleId,
        page: impl FnOnce(&Blog, &User) -> Result<T> + Send + 'static,
    ) -> Reply {
        let memory = self.act(move |blog, user| blog.memory_to_edit(user, id)).await?;
        let user = self.desk.user.clone();
        self.show_within(memory, move |blog| page(blog, &user)).await
    }

    pub fn frame(&self) -> Frame {
        Frame { desk: Some(self.desk.clone()), notice: self.take_notice(), ..self.visit.frame() }
    }
}

impl FromRequest for Staff {
    type Error = Error;
    type Future = Checking<Self>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let visit = Visit { request: request.clone() };
        let token = cookies::SIGN_IN.token(&visit);
        Box::pin(Self::check(visit, token))
    }
}

impl FromRequest for Admin {
    type Error = Error;
    type Future = Checking<Self>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let staff = Staff::from_request(request, payload);
        Box::pin(async {
            Some(staff.await?)
                .filter(|staff| staff.desk.user.is_admin())
                .map(Self)
                .ok_or(Error::Forbidden)
        })
    }
}

impl Deref for Staff {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        &self.visit
    }
}

impl Deref for Admin {
    type Target = Staff;

    fn deref(&self) -> &Staff {
        &self.0
    }
}
