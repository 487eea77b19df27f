//! The blog, tested over HTTP as people use it. A file a feature.
//!
//! It runs on the embedded store, or on MySQL with Redis when `scripts/test` sets `HOTPRESS_TEST_MYSQL`.

mod harness;

mod accounts;
mod agents;
mod backup;
mod boosts;
mod commands;
mod comments;
mod counting;
mod discovery;
mod export;
mod faults;
mod fortnights;
mod ghost;
mod guards;
mod history;
mod hot;
mod images;
mod layers;
mod likes;
mod markdown;
mod moderation;
mod nodes;
mod operating;
mod rankings;
mod reading;
mod real_posts;
mod redis;
mod revisions;
mod rules;
mod search;
mod spec;
mod static_sites;
mod wordpress;
mod writing;
