//! A blog served in this process, on a clock that the test moves.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotpress::blog::{Blog, Clock};
use hotpress::cli::Options;
use hotpress::cli::serve::Serving;
use hotpress::domain::user::Role;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use super::{Browser, Id, PASSWORD, Stores};

/// It can also make the thread of one job panic.
struct FakeClock(Mutex<Timestamp>, Mutex<Option<&'static str>>);

impl Clock for FakeClock {
    fn now(&self) -> Timestamp {
        let doomed = *self.1.lock();
        assert!(doomed.is_none() || doomed != std::thread::current().name(), "as the test asked");
        *self.0.lock()
    }
}

pub struct Site {
    serving: Option<Serving>,
    clock: Arc<FakeClock>,
    pub options: Options,
    pub stores: Stores,
}

impl Site {
    /// It is noon on 2026-11-15, and the site's zone is UTC.
    pub fn new() -> Self {
        Self::on(Stores::new(), |_| {})
    }

    pub fn on(stores: Stores, adjust: impl FnOnce(&mut Options)) -> Self {
        let mut options = Options {
            database_url: stores.database_url.clone(),
            redis_url: stores.redis_url(),
            smtp_url: None,
            metrics_token: None,
            data: stores.data(),
            media_folder: None,
            listen: "127.0.0.1:0".into(),
            trusted_proxies: "private".parse().unwrap(),
        };
        adjust(&mut options);
        let clock = Arc::new(FakeClock(
            Mutex::new("2026-11-15T12:00:00Z".parse().unwrap()),
            Mutex::default(),
        ));
        let mut site = Self { serving: None, clock, options, stores };
        site.start();
        site.set("timezone", "UTC");
        site
    }

    pub fn start(&mut self) {
        let serving = Serving::start(&self.options, self.clock.clone()).unwrap();
        self.options.listen = serving.url.replace("http://", "");
        self.serving = Some(serving);
    }

    pub fn stop(&mut self) {
        let serving = self.serving.take().unwrap();
        serving.server.stop();
        serving.finish().unwrap();
    }

    pub fn restart(&mut self) {
        self.stop();
        self.start();
    }

    pub fn blog(&self) -> &Blog {
        &self.serving.as_ref().unwrap().blog
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.options.listen)
    }

    pub fn flush(&self) {
        self.blog().flush().unwrap();
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn set_time(&self, moment: Timestamp) {
        self.leap_to(moment);
        if self.serving.is_some() {
            self.flush();
        }
    }

    /// With `None`, the job works again.
    pub fn make_panic(&self, job: Option<&'static str>) {
        *self.clock.1.lock() = job;
    }

    /// Moves the clock, and leaves the rest to the jobs.
    pub fn leap_to(&self, moment: Timestamp) {
        *self.clock.0.lock() = moment;
    }

    pub fn pass_minutes(&self, minutes: i64) {
        self.set_time(self.now() + SignedDuration::from_mins(minutes));
    }

    pub fn pass_days(&self, days: i64) {
        self.pass_minutes(days * 24 * 60);
    }

    pub fn set(&self, setting: &str, value: &str) {
        self.blog().configure(&[(setting.parse().unwrap(), value.into())]).unwrap();
    }

    /// Writes files under a folder of the test's own, and returns that folder.
    pub fn files(&self, files: &[(&str, &[u8])]) -> PathBuf {
        let folder = self.folder.path().join(format!("files-{:x}", rand::random::<u32>()));
        for (name, bytes) in files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), bytes).unwrap();
        }
        folder
    }

    /// Runs `hotpress import` beside the server, and returns its report.
    #[track_caller]
    pub fn import(&self, path: &Path, flags: &[&str]) -> String {
        let report = self.hotpress(&[&["import", path.to_str().unwrap()], flags].concat());
        self.flush();
        report
    }

    /// Where an old address leads.
    #[track_caller]
    pub fn moved(&self, address: &str) -> String {
        self.reader().get(address).expect(301).header("location").to_owned()
    }

    /// Someone new, at a public address of their own.
    pub fn reader(&self) -> Browser {
        Browser::new(&self.url())
    }

    pub fn admin(&self) -> Browser {
        self.staff("admin", Role::Admin)
    }

    pub fn author(&self, name: &str) -> Browser {
        self.staff(name, Role::Author)
    }

    fn staff(&self, name: &str, role: Role) -> Browser {
        if self.blog().users().unwrap().iter().all(|user| user.name != name) {
            self.blog().add_user(name, role, "", PASSWORD).unwrap();
        }
        self.reader().signed_in(name)
    }

    /// Gives an article so many clicks, each from a new reader.
    pub fn read(&self, id: Id, times: usize) {
        let reader = self.reader();
        for _ in 0..times {
            assert_eq!(reader.another().opens(id).verdict(), "counted");
        }
    }

    pub fn clicks(&self, id: Id) -> i64 {
        self.reader().count_of(id, "clicks")
    }

    /// Ids with their clicks.
    pub fn hot(&self) -> Vec<(Id, i64)> {
        self.reader().get("/api/hot").board("clicks")
    }

    /// Ids with their scores, once the ledger has everything.
    pub fn trending(&self) -> Vec<(Id, i64)> {
        self.flush();
        self.reader().get("/article/hotRank").board("score")
    }
}

impl Deref for Site {
    type Target = Stores;

    fn deref(&self) -> &Stores {
        &self.stores
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if self.serving.is_some() && !std::thread::panicking() {
            self.stop();
        }
    }
}
