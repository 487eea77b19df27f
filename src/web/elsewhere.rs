//! Addresses at which there is nothing, but may once have been.

use actix_web::HttpResponse;
use actix_web::http::header;

use super::signing_in::is_local;
use super::visit::{Reply, Visit};
use crate::blog::Error;
use crate::domain::old_address;

/// No other blog had these, so asking SQL about them would be wasted.
const OUR_OWN: [&str; 4] = ["/api/", "/admin/", "/edit/", "/comments/"];

/// For what is not in the site map.
pub async fn nothing() -> Reply {
    Err(Error::NotFound)
}

/// The last chance of a request that would get a 404: an old address, or one with a slash at its end.
pub async fn find(visit: &Visit) -> Reply {
    let (path, query) = (visit.request.path(), visit.request.query_string());
    if !visit.request.method().is_safe() || OUR_OWN.iter().any(|start| path.starts_with(start)) {
        return Err(Error::NotFound);
    }
    let with_query =
        |path: &str| if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") };
    let address = with_query(path);
    let moved = async {
        visit.expect_sql()?;
        visit.run(move |blog| blog.moved(&address)).await
    };
    let moved = match moved.await {
        // An id that is not published is that whether or not SQL can be asked.
        Err(_) if path.starts_with("/article/") => None,
        moved => moved?,
    };
    let bare = Some(path.trim_end_matches('/')).filter(|bare| *bare != path && is_local(bare));
    let location = moved.filter(|moved| moved != path || old_address::is_wordpress_query(query));
    let location = location.or(bare.map(with_query)).ok_or(Error::NotFound)?;
    Ok(HttpResponse::MovedPermanently().insert_header((header::LOCATION, location)).finish())
}
