//! `DATABASE_URL` as hosts hand it out, turned into the driver's options.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use mysql_async::{ClientIdentity, Opts, OptsBuilder, SslOpts};
use url::Url;

/// They ask for what hotpress does anyway: it always speaks utf8mb4, and always reconnects.
const NEEDLESS: [&str; 6] =
    ["charset", "characterencoding", "collation", "encoding", "reconnect", "useunicode"];

/// MySQL's `ssl-mode`.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Disabled,
    /// Encrypted if the server can, and unchecked.
    Preferred,
    /// Encrypted, and unchecked unless an authority is named.
    Required,
    VerifyCa,
    VerifyIdentity,
}

#[derive(Clone)]
pub struct MysqlOptions {
    pub options: Opts,
    /// A server that has no TLS may be used without.
    pub tls_is_optional: bool,
}

impl MysqlOptions {
    /// For a second try at a server whose certificate has another name, if the mode allows that.
    ///
    /// The driver (0.37) forgives a name only if the error's text has `NotValidForName`, which rustls
    /// no longer writes. It does write the name that was expected. The authority is checked as before.
    pub fn under_any_name(&self) -> Option<OptsBuilder> {
        let tls = self.options.ssl_opts().filter(|tls| tls.skip_domain_validation())?.clone();
        let tls = tls.with_danger_tls_hostname_override(Some("NotValidForName"));
        Some(OptsBuilder::from_opts(self.options.clone()).ssl_opts(tls))
    }
}

pub fn parse(url: &Url) -> anyhow::Result<MysqlOptions> {
    let mut for_driver = url.clone();
    // Otherwise the driver leaves the given port for whatever socket the server says it has.
    for_driver.set_query(Some("prefer_socket=false"));
    let (mut mode, mut authority, mut certificate, mut key) = (None, None, None, None);
    for (name, value) in url.query_pairs() {
        match name.to_lowercase().replace(['-', '_'], "").as_str() {
            "sslmode" | "sslaccept" | "ssl" | "tls" | "usessl" => mode = Some(parse_mode(&value)?),
            "sslca" | "sslrootcert" => authority = Some(file(&name, &value)?),
            "sslcert" => certificate = Some(file(&name, &value)?),
            "sslkey" => key = Some(file(&name, &value)?),
            other if NEEDLESS.contains(&other) => {}
            _ => drop(for_driver.query_pairs_mut().append_pair(&name, &value)),
        }
    }
    let options = Opts::from_url(for_driver.as_str()).context("DATABASE_URL cannot be used")?;
    let mode = match (mode, options.ssl_opts(), &authority) {
        (None, None, Some(_)) | (Some(Mode::Preferred | Mode::Required), _, Some(_)) => {
            Some(Mode::VerifyCa)
        }
        (mode, ..) => mode,
    };
    let mut tls = match mode {
        None => options.ssl_opts().cloned(),
        Some(Mode::Disabled) => None,
        Some(mode) => Some(
            SslOpts::default()
                .with_danger_accept_invalid_certs(matches!(mode, Mode::Preferred | Mode::Required))
                .with_danger_skip_domain_validation(mode != Mode::VerifyIdentity),
        ),
    };
    if let Some(authority) = authority {
        tls = tls.map(|tls| {
            tls.with_root_certs(vec![authority.into()]).with_disable_built_in_roots(true)
        });
    }
    match (certificate, key) {
        (Some(certificate), Some(key)) => {
            let identity = ClientIdentity::new(certificate.into(), key.into());
            tls = tls.map(|tls| tls.with_client_identity(Some(identity)));
        }
        (None, None) => {}
        _ => bail!(
            "DATABASE_URL needs both ssl-cert and ssl-key, or neither; an authority is ssl-ca"
        ),
    }
    // Diesel has a cache of statements already, and counts the rows that an update finds.
    let options =
        OptsBuilder::from_opts(options).ssl_opts(tls).stmt_cache_size(0).client_found_rows(true);
    Ok(MysqlOptions { options: options.into(), tls_is_optional: mode == Some(Mode::Preferred) })
}

/// MySQL's own names, and what the drivers of other languages write for them.
fn parse_mode(typed: &str) -> anyhow::Result<Mode> {
    Ok(match typed.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "").as_str() {
        "disabled" | "disable" | "false" | "0" => Mode::Disabled,
        "preferred" | "prefer" => Mode::Preferred,
        "required"
        | "require"
        | "skipverify"
        | "acceptinvalidcerts"
        | "rejectunauthorizedfalse" => Mode::Required,
        "verifyca" => Mode::VerifyCa,
        "verifyidentity" | "verifyfull" | "strict" | "true" | "1" | "rejectunauthorizedtrue" => {
            Mode::VerifyIdentity
        }
        _ => bail!(
            "the ssl-mode in DATABASE_URL must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY"
        ),
    })
}

fn file(name: &str, path: &str) -> anyhow::Result<PathBuf> {
    ensure!(
        std::path::Path::new(path).is_file(),
        "{name} in DATABASE_URL names {path}, which is no file"
    );
    Ok(path.into())
}
