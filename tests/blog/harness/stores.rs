//! A test's own database, Redis and folder.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use mysql_async::prelude::Queryable;
use rusqlite::types::ValueRef;
use tempfile::TempDir;

use super::{Daemon, Id, free_port, skip};

pub struct Stores {
    pub database_url: Option<String>,
    pub redis: Option<Daemon>,
    pub folder: TempDir,
}

impl Stores {
    /// Those of the set-up under test.
    pub fn new() -> Self {
        match env::var("HOTPRESS_TEST_MYSQL") {
            Ok(server) => Self::on_mysql(&server).with_redis(),
            Err(_) => Self::embedded(),
        }
    }

    /// For a test that only makes sense on MySQL with Redis.
    pub fn servers() -> Option<Self> {
        let stores = Some(Self::new()).filter(|stores| stores.redis.is_some());
        stores.or_else(|| {
            skip("it needs MySQL and Redis, as under scripts/test");
            None
        })
    }

    pub fn embedded() -> Self {
        Self { database_url: None, redis: None, folder: TempDir::new().unwrap() }
    }

    pub fn on_mysql(server: &str) -> Self {
        let name = format!("test_{:x}", rand::random::<u64>());
        query_mysql(server, &format!("CREATE DATABASE {name}")).unwrap();
        Self { database_url: Some(format!("{server}/{name}")), ..Self::embedded() }
    }

    pub fn with_redis(self) -> Self {
        let port = free_port();
        let mut command = Command::new(env::var("REDIS_SERVER").unwrap_or("redis-server".into()));
        command.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
        command.current_dir(self.folder.path()).stdout(Stdio::null());
        Self { redis: Some(Daemon::start(command, port)), ..self }
    }

    /// A server that is this test's alone, whose one account has the password `private`.
    pub fn private_mysql(&self, name: &str, options: &[&str]) -> Daemon {
        let (port, script) =
            (free_port(), concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/private-mysql"));
        let mut command = Command::new(script);
        command.arg(self.folder.path().join(name)).arg(port.to_string()).args(options);
        command.env("MYSQL_PASSWORD", "private");
        Daemon::start(command, port)
    }

    pub fn at_port(self, port: u16) -> Self {
        Self {
            database_url: Some(format!("mysql://hotpress:private@127.0.0.1:{port}/hotpress")),
            ..self
        }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn redis_url(&self) -> Option<String> {
        self.redis.as_ref().map(|redis| format!("redis://127.0.0.1:{}", redis.port))
    }

    /// The real binary, set to use these stores.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_hotpress")));
        command.args(arguments).current_dir(self.folder.path()).env_clear().env("TZ", "UTC");
        command.envs(self.database_url.iter().map(|url| ("DATABASE_URL", url)));
        command.envs(self.redis_url().map(|url| ("REDIS_URL", url)));
        command
    }

    pub fn run(&self, arguments: &[&str], input: &str) -> Output {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that fails early reads nothing.
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    }

    /// What a command prints when it succeeds.
    #[track_caller]
    pub fn hotpress(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments, "");
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a command says when it fails.
    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments, "");
        assert!(!output.status.success(), "{arguments:?} succeeded");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn sql(&self, query: &str) -> Vec<Vec<String>> {
        match &self.database_url {
            Some(url) => query_mysql(url, query).unwrap(),
            None => query_sqlite(&self.data().join("hotpress.sqlite"), query).unwrap(),
        }
    }

    /// Zero if there is no row.
    pub fn number(&self, query: &str) -> i64 {
        self.sql(query)
            .first()
            .map_or(0, |row| if row[0] == "NULL" { 0 } else { row[0].parse().unwrap() })
    }

    /// Checks that the article's days add up to its total.
    #[track_caller]
    pub fn ledger_clicks(&self, id: Id) -> i64 {
        let row = self.sql(&format!(
            "SELECT (SELECT COALESCE(SUM(clicks), 0) FROM ledger_days WHERE article_id = {id}), \
             (SELECT COALESCE(SUM(clicks), 0) FROM ledger_totals WHERE article_id = {id})"
        ));
        assert_eq!(row[0][0], row[0][1]);
        row[0][0].parse().unwrap()
    }

    /// Every row of every table that holds the blog's content, in order.
    pub fn dump(&self) -> Vec<String> {
        let list = match self.database_url {
            Some(_) => "SHOW TABLES",
            None => {
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
            }
        };
        let mut rows = Vec::new();
        for table in self.sql(list).concat() {
            let workings = ["site", "batches", "ledger_fortnights", "__diesel_schema_migrations"];
            if !workings.contains(&table.as_str()) {
                rows.extend(
                    self.sql(&format!("SELECT * FROM {table}"))
                        .iter()
                        .map(|row| format!("{table}: {row:?}")),
                );
            }
        }
        rows.sort();
        rows
    }

    pub fn ask_redis<T: ::redis::FromRedisValue>(&self, words: &[&str]) -> T {
        let mut connection =
            ::redis::Client::open(self.redis_url().unwrap()).unwrap().get_connection().unwrap();
        ::redis::cmd(words[0]).arg(&words[1..]).query(&mut connection).unwrap()
    }

    pub fn redis_key(&self, name: &str) -> String {
        format!("hotpress:{{{}}}:{name}", self.sql("SELECT code FROM site")[0][0])
    }

    /// One of the sorted sets, best first, if there is a Redis.
    pub fn redis_board(&self, name: &str) -> Option<Vec<(Id, i64)>> {
        self.redis.as_ref()?;
        let board: Vec<(String, i64)> =
            self.ask_redis(&["ZREVRANGE", &self.redis_key(name), "0", "-1", "WITHSCORES"]);
        Some(board.into_iter().map(|(member, score)| (member.parse().unwrap(), score)).collect())
    }
}

pub fn query_mysql(url: &str, query: &str) -> mysql_async::Result<Vec<Vec<String>>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut connection =
            mysql_async::Conn::from_url(format!("{url}?prefer_socket=false")).await?;
        connection.query_drop("SET NAMES utf8mb4").await?;
        let rows: Vec<mysql_async::Row> = connection.query(query).await?;
        connection.disconnect().await?;
        let text =
            |value| mysql_async::from_value::<Option<String>>(value).unwrap_or("NULL".into());
        Ok(rows.into_iter().map(|row| row.unwrap().into_iter().map(text).collect()).collect())
    })
}

fn query_sqlite(file: &Path, query: &str) -> rusqlite::Result<Vec<Vec<String>>> {
    let connection = rusqlite::Connection::open(file)?;
    let mut statement = connection.prepare(query)?;
    let columns = statement.column_count();
    let text = |value: ValueRef| match value {
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
        _ => "NULL".into(),
    };
    statement
        .query_map([], |row| (0..columns).map(|at| row.get_ref(at).map(text)).collect())?
        .collect()
}
