//! Mail, sent from a thread of its own so that no request waits for the mail server.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::{Message, SmtpTransport, Transport};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::domain::address::is_loopback;

/// A flood of comments beyond this goes unannounced; the comments themselves are kept.
const QUEUE_LENGTH: usize = 200;
const REPLY_LIMIT: Duration = Duration::from_secs(20);
/// Seconds before each try.
const PAUSES: [u64; 4] = [0, 2, 30, 300];

pub struct Letter {
    pub from_name: String,
    pub from: String,
    pub to: String,
    pub subject: String,
    pub text: String,
}

pub struct Mailer {
    queue: SyncSender<Letter>,
    login: String,
}

impl Mailer {
    /// Connects once, and sends nothing.
    pub fn check(url: &str) -> anyhow::Result<()> {
        anyhow::ensure!(Self::transport(url)?.test_connection()?, "the server does not answer");
        Ok(())
    }

    fn transport(url: &str) -> anyhow::Result<SmtpTransport> {
        const FORM: &str = "SMTP_URL must look like smtps://user:password@host, \
            smtp://user:password@host:587?tls=required or smtp://localhost:25";
        let url = protected(Url::parse(url).context(FORM)?);
        Ok(SmtpTransport::from_url(url.as_str()).context(FORM)?.timeout(Some(REPLY_LIMIT)).build())
    }

    pub fn open(url: &str) -> anyhow::Result<Self> {
        let transport = Self::transport(url)?;
        let login = percent_decode_str(Url::parse(url)?.username()).decode_utf8()?.into_owned();
        let (queue, letters) = sync_channel(QUEUE_LENGTH);
        thread::Builder::new()
            .name("mail".into())
            .spawn(move || deliver_all(&transport, letters))?;
        Ok(Self { queue, login })
    }

    /// The account's own address, if its login is one. Most servers send only as that.
    pub fn own_address(&self) -> Option<&str> {
        Some(self.login.as_str()).filter(|login| login.contains('@'))
    }

    pub fn send(&self, letter: Letter) {
        if self.queue.try_send(letter).is_err() {
            tracing::warn!("too much mail is waiting, so a letter was dropped");
        }
    }
}

/// A password never crosses a network unencrypted, whatever the URL asks for.
fn protected(mut url: Url) -> Url {
    let crosses_network = !is_loopback(url.host_str().unwrap_or_default());
    if url.scheme() == "smtp" && url.password().is_some() && crosses_network {
        let has_tls_option = url.query_pairs().any(|(name, _)| name == "tls");
        // The option also changes the usual port, from 25 to 587.
        if url.port().is_none() && !has_tls_option {
            url.set_port(Some(25)).expect("it has a host");
        }
        url.set_query(Some("tls=required"));
    }
    url
}

fn deliver_all(transport: &SmtpTransport, letters: Receiver<Letter>) {
    for letter in letters {
        if let Err(error) = deliver(transport, letter) {
            tracing::warn!("a letter could not be sent: {error:#}");
        }
    }
}

fn deliver(transport: &SmtpTransport, letter: Letter) -> anyhow::Result<()> {
    let message = Message::builder()
        .from(Mailbox::new(Some(letter.from_name), letter.from.parse().context("its sender")?))
        .to(letter.to.parse().context("its recipient")?)
        .subject(letter.subject)
        .message_id(None)
        .header(ContentType::TEXT_PLAIN)
        .body(letter.text)?;
    let mut outcome = Ok(());
    for pause in PAUSES {
        thread::sleep(Duration::from_secs(pause));
        outcome = transport.send(&message).map(drop);
        if outcome.as_ref().err().is_none_or(|error| error.is_permanent()) {
            break;
        }
    }
    Ok(outcome?)
}
