//! The stores' URLs, as hosts hand them out.

use std::fs::{self, File};
use std::process::Command;

use crate::harness::{Daemon, Site, Stores, free_port};

fn openssl(stores: &Stores, arguments: &str) {
    let new_key = "req -x509 -newkey rsa:2048 -nodes -days 2";
    let arguments = new_key.split(' ').chain(arguments.split(' '));
    let output =
        Command::new("openssl").args(arguments).current_dir(stores.folder.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn each_ssl_mode_checks_what_it_should_against_a_private_authority() {
    let Some(stores) = Stores::servers() else { return };
    openssl(&stores, "-subj /CN=ours -keyout ours.key -out ours.pem");
    openssl(&stores, "-subj /CN=other -keyout other.key -out other.pem");
    let leaf = "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";
    openssl(
        &stores,
        &format!("-subj /CN=db -CA ours.pem -CAkey ours.key {leaf} -keyout db.key -out db.pem"),
    );
    let [certificate, key] = [("cert", "db.pem"), ("key", "db.key")].map(|(option, file)| {
        format!("--ssl-{option}={}", stores.folder.path().join(file).display())
    });
    let mysql =
        stores.private_mysql("mysql", &[&certificate, &key, "--require-secure-transport=ON"]);

    for (host, query, works) in [
        ("127.0.0.1", "", false),
        ("127.0.0.1", "ssl-mode=DISABLED", false),
        ("127.0.0.1", "ssl-mode=REQUIRED&charset=utf8mb4&reconnect=true", true),
        ("127.0.0.1", "sslmode=preferred", true),
        ("127.0.0.1", "require_ssl=true&verify_ca=false", true),
        ("127.0.0.1", "require_ssl=true", false),
        ("127.0.0.1", "ssl-ca=ours.pem", true),
        ("127.0.0.1", "ssl-mode=REQUIRED&ssl-ca=other.pem", false),
        ("127.0.0.1", "ssl_mode=VERIFY_CA&ssl_ca=ours.pem", true),
        ("127.0.0.1", "ssl-mode=VERIFY_CA", false),
        ("127.0.0.1", "ssl-mode=VERIFY_IDENTITY&ssl-ca=ours.pem", false),
        ("localhost", "ssl-mode=VERIFY_IDENTITY&ssl-ca=ours.pem", true),
    ] {
        let url = format!("mysql://hotpress:private@{host}:{}/hotpress?{query}", mysql.port);
        let output = stores.run(&["--database-url", &url, "settings", "title"], "");
        assert_eq!(output.status.success(), works, "{host} {query}: {output:?}");
    }
}

#[test]
fn a_server_without_tls_is_used_only_if_tls_is_merely_preferred() {
    let Some(stores) = Stores::servers() else { return };
    let mysql = stores.private_mysql("mysql", &["--tls-version="]);
    let url = |query| format!("mysql://hotpress:private@127.0.0.1:{}/hotpress?{query}", mysql.port);
    stores.hotpress(&["--database-url", &url("ssl-mode=PREFERRED"), "settings"]);
    for (query, cause) in [
        ("ssl-mode=REQUIRED", "SSL"),
        ("ssl-mode=maybe", "VERIFY_CA"),
        ("ssl-ca=absent", "no file"),
    ] {
        assert!(
            stores.refusal(&["--database-url", &url(query), "settings"]).contains(cause),
            "{query}"
        );
    }
}

#[test]
fn a_mail_password_is_not_sent_unencrypted_to_another_machine() {
    let (stores, port) = (Stores::embedded(), free_port());
    let log = stores.folder.path().join("smtp.log");
    let mut command = Command::new("/usr/bin/python3");
    command.args(["-u", "-m", "aiosmtpd", "-n", "-d", "-l", &format!("127.0.0.1:{port}")]);
    command.stderr(File::create(&log).unwrap());
    let _smtp = Daemon::start(command, port);
    // hotpress takes `127.1` for the name of another machine, and the resolver knows it as this one.
    let report = |url: &str| {
        String::from_utf8(
            stores.run(&["--smtp-url", &format!("{url}:{port}"), "doctor"], "").stdout,
        )
        .unwrap()
    };
    assert!(report("smtp://ann:secret@127.1").contains("STARTTLS is not supported"));
    assert!(!fs::read_to_string(&log).unwrap().contains(">> b'AUTH"));
    assert!(report("smtp://127.1").contains("ok    mail"));
}

#[test]
fn a_balancer_in_the_shared_address_space_is_a_private_proxy() {
    let site = Site::new();
    let id = site.admin().publishes("Balanced");
    for number in 0..30 {
        let behind = site.reader().at(&format!("198.51.100.{number}, 100.64.0.9"));
        assert_eq!(behind.opens(id).verdict(), "counted");
    }
}

#[test]
fn the_deployment_files_pass_mail_on_and_start_where_a_backup_can_be_written() {
    assert!(include_str!("../../compose.yaml").contains("SMTP_URL: ${SMTP_URL"));
    assert!(include_str!("../../Dockerfile").contains("WORKDIR /data"));
    assert!(
        include_str!("../../docs/operating.md").contains("--working-directory=/var/lib/hotpress")
    );
}
