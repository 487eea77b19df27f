//! The site map. A route's guard is the type of its handler's first argument, and is noted here.

use actix_web::http::Method;
use actix_web::middleware::from_fn;
use actix_web::web::{self, FormConfig, PathConfig, QueryConfig, ServiceConfig};
use actix_web::{Route, guard};

use super::forms::body::Limit;
use super::{admin, assets, elsewhere, error, forms, public, signing_in, writing};
use crate::blog::{Blog, Error};

/// What a POST brings. Unless the map says otherwise, it is a form.
#[derive(Clone, Copy)]
enum Body {
    Form,
    /// A form with an article's text.
    Text,
    /// The handler reads it, once its guard has passed.
    File,
}

macro_rules! site_map {
    ($($method:ident $path:literal => $handler:path $([$body:ident])?,)+) => {
        /// Every route's method and path.
        pub const ROUTES: &[(&str, &str)] = &[$((stringify!($method), $path)),+];

        fn add_routes(config: &mut ServiceConfig) {
            $(add(config, Method::$method, $path, web::to($handler), [$(Body::$body,)? Body::Form][0]);)+
        }
    };
}

// Routes are tried in order, so the busiest come first, after a few that cost nothing to rule out.
site_map! {
    // Anyone
    GET "/article/hotRank" => public::api::trending,
    GET "/" => public::index::latest,
    GET "/index" => public::index::latest,
    GET "/feed.xml" => public::feeds::latest,
    GET "/article/{id}/{slug}" => public::article::open,
    GET "/article/{id}" => public::article::open,
    GET "/tag/{name}" => public::index::tagged,
    GET "/static/{name}" => assets::serve,
    GET "/tag/{name}/feed.xml" => public::feeds::tagged,
    GET "/hot" => public::boards::ranking,
    GET "/tags" => public::browse::tags,
    GET "/archive" => public::browse::archive,
    GET "/page/{slug}" => public::article::standalone,
    GET "/search" => public::search::results,
    GET "/comments/{id}" => public::comments::list,
    GET "/bookmarks" => public::marks::bookmarks,
    GET "/api/hot" => public::api::hot,
    GET "/api/articles" => public::api::articles,
    GET "/api/articles/{id}" => public::api::article,
    GET "/sitemap.xml" => public::feeds::sitemap,
    GET "/robots.txt" => public::feeds::robots,
    GET "/healthz" => public::health::check,
    POST "/article/{id}/like" => public::marks::like,
    POST "/article/{id}/unlike" => public::marks::unlike,
    POST "/article/{id}/bookmark" => public::marks::bookmark,
    POST "/article/{id}/unbookmark" => public::marks::unbookmark,
    POST "/article/{id}/comments" => public::comments::write,
    GET "/login" => signing_in::login::form,
    POST "/login" => signing_in::login::sign_in,
    POST "/logout" => signing_in::login::sign_out,

    // Whoever has the link that the first run prints
    GET "/setup" => signing_in::setup::form,
    POST "/setup" => signing_in::setup::finish,

    // Staff; an author reaches only their own articles and the comments on them
    GET "/create" => writing::editor::blank,
    GET "/edit/{id}" => writing::editor::open,
    POST "/create" => writing::saving::save [Text],
    POST "/edit/{id}" => writing::saving::save [Text],
    POST "/create/autosave" => writing::saving::autosave [Text],
    POST "/edit/{id}/autosave" => writing::saving::autosave [Text],
    POST "/preview" => writing::aids::preview [Text],
    POST "/upload" => writing::aids::upload [File],
    GET "/edit/{id}/revisions" => writing::revisions::compare,
    POST "/article/{id}/delete" => admin::articles::delete,
    POST "/article/{id}/restore" => admin::articles::restore,
    POST "/article/{id}/purge" => admin::articles::purge,
    GET "/admin" => admin::home,
    GET "/admin/articles" => admin::articles::list,
    GET "/admin/comments" => admin::comments::list,
    POST "/admin/comments" => admin::comments::moderate,
    GET "/admin/account" => admin::account::form,
    POST "/admin/account/email" => admin::account::set_email,
    POST "/admin/account/password" => admin::account::set_password,
    POST "/admin/account/logout" => admin::account::sign_out_everywhere,

    // Admins
    GET "/metrics" => public::health::metrics,
    GET "/admin/rankings" => admin::rankings::table,
    GET "/admin/rankings.csv" => admin::rankings::export,
    GET "/admin/rankings/{id}" => admin::report::show,
    POST "/admin/rankings/{id}/boost" => admin::report::boost,
    POST "/admin/rankings/{id}/unboost" => admin::report::end_boost,
    POST "/admin/rankings/{id}/boards" => admin::report::set_off_boards,
    GET "/admin/trending" => admin::weights::preview,
    POST "/admin/trending" => admin::weights::save,
    GET "/admin/import" => admin::import::form,
    POST "/admin/import" => admin::import::run [File],
    GET "/admin/users" => admin::users::list,
    POST "/admin/users" => admin::users::add,
    POST "/admin/users/amend" => admin::users::amend,
    GET "/admin/settings" => admin::settings::form,
    POST "/admin/settings" => admin::settings::save,
}

pub(super) fn configure(config: &mut ServiceConfig, blog: &Blog) {
    add_routes(config);
    config
        .service(assets::media(blog.media_folder()))
        .default_service(web::to(elsewhere::nothing))
        .app_data(
            FormConfig::default()
                .limit(Limit::Editor.bytes().0)
                .error_handler(|cause, _| error::malformed(cause).into()),
        )
        .app_data(PathConfig::default().error_handler(|_, _| Error::NotFound.into()))
        .app_data(QueryConfig::default().error_handler(|_, _| error::bad_query().into()));
}

fn add(config: &mut ServiceConfig, method: Method, path: &str, route: Route, body: Body) {
    let as_form = |route: Route, limit| {
        route.wrap(from_fn(move |request, next| forms::pass(request, next, limit)))
    };
    let route = match (method, body) {
        (Method::GET, _) => route.guard(guard::Any(guard::Get()).or(guard::Head())),
        (method, Body::Form) => as_form(route.method(method), Limit::Form),
        (method, Body::Text) => as_form(route.method(method), Limit::Editor),
        (method, Body::File) => route.method(method),
    };
    config.route(path, route);
}
