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
mod connecting;
mod counting;
mod discovery;
mod export;
mod faults;
mod forms;
mod fortnights;
mod ghost;
mod guards;
mod healing;
mod history;
mod hot;
mod images;
mod layers;
mod likes;
mod long_texts;
mod markdown;
mod moderation;
mod nodes;
mod operating;
mod outages;
mod prose;
mod rankings;
mod reading;
mod real_posts;
mod redis;
mod rendering_again;
mod revisions;
mod rules;
mod search;
mod spec;
mod static_sites;
mod wordpress;
mod writing;
