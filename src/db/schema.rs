//! The tables, as Diesel sees them. `migrations/` creates them and `docs/architecture.md` explains them.

pub struct Table {
    pub name: &'static str,
    pub key: &'static [&'static str],
    /// Each with whether it holds text.
    pub columns: &'static [(&'static str, bool)],
}

/// Declares the tables to Diesel, and lists them, so that no backup can leave one out.
macro_rules! tables {
    ($($table:ident ($($key:ident),+) { $($column:ident -> $kind:ident $(<$inner:ident>)?,)+ })+) => {
        $(diesel::table! { $table ($($key),+) { $($column -> $kind $(<$inner>)?,)+ } })+

        pub const TABLES: &[Table] = &[$(Table {
            name: stringify!($table),
            key: &[$(stringify!($key)),+],
            columns: &[$((stringify!($column), matches!(stringify!($kind).as_bytes(), b"Text"))),+],
        }),+];
    };
}

tables! {
    site (id) {
        id -> Integer,
        code -> Text,
        changes -> BigInt,
        edited -> BigInt,
        boosted -> BigInt,
        purged -> BigInt,
        day -> Integer,
        last_article -> Integer,
        last_comment -> Integer,
        restored_article -> Integer,
        restored_comment -> Integer,
    }

    settings (name) {
        name -> Text,
        value -> Text,
    }

    users (id) {
        id -> Integer,
        name -> Text,
        folded_name -> Text,
        role -> Text,
        email -> Text,
        password_hash -> Text,
        disabled -> Bool,
    }

    sign_ins (digest) {
        digest -> Text,
        user_id -> Integer,
        expires_at -> BigInt,
    }

    articles (id) {
        id -> Integer,
        kind -> Text,
        status -> Text,
        author_id -> Integer,
        author_name -> Text,
        title -> Text,
        slug -> Text,
        tags -> Text,
        folded -> Text,
        summary -> Text,
        cover -> Text,
        minutes -> BigInt,
        published_at -> Nullable<BigInt>,
        updated_at -> BigInt,
        in_bin -> Bool,
        off_boards -> Bool,
        version -> Integer,
        editor -> Text,
        changed -> BigInt,
        html_bytes -> Integer,
        slug_follows -> Bool,
        feed_origin -> Nullable<Text>,
    }

    writings (article_id) {
        article_id -> Integer,
        summary -> Text,
        body -> Text,
    }

    renderings (article_id) {
        article_id -> Integer,
        outline -> Text,
        html -> Text,
        renderer -> Integer,
    }

    revisions (id) {
        id -> Integer,
        article_id -> Integer,
        saved_by -> Text,
        saved_at -> BigInt,
        automatic -> Bool,
        title -> Text,
        tags -> Text,
        body -> Text,
        editor -> Text,
        sequence -> Integer,
    }

    ledger_days (day, article_id) {
        day -> Integer,
        article_id -> Integer,
        clicks -> BigInt,
        readers -> BigInt,
        bots -> BigInt,
        prefetches -> BigInt,
        repeats -> BigInt,
        owns -> BigInt,
        likes -> BigInt,
        comments -> BigInt,
        bookmarks -> BigInt,
    }

    ledger_fortnights (day, article_id) {
        day -> Integer,
        article_id -> Integer,
        clicks -> BigInt,
        readers -> BigInt,
        likes -> BigInt,
        comments -> BigInt,
        bookmarks -> BigInt,
    }

    ledger_totals (article_id) {
        article_id -> Integer,
        clicks -> BigInt,
        readers -> BigInt,
        bots -> BigInt,
        prefetches -> BigInt,
        repeats -> BigInt,
        owns -> BigInt,
        likes -> BigInt,
        comments -> BigInt,
        bookmarks -> BigInt,
        changed -> BigInt,
        backdated -> BigInt,
        discussed -> BigInt,
    }

    batches (node) {
        node -> BigInt,
        number -> BigInt,
    }

    referrers (article_id, day, host) {
        article_id -> Integer,
        day -> Integer,
        host -> Text,
        clicks -> BigInt,
    }

    marks (guest, kind, article_id) {
        guest -> Text,
        kind -> Text,
        article_id -> Integer,
        day -> Integer,
        source -> Nullable<BigInt>,
        made_at -> BigInt,
    }

    comments (id) {
        id -> Integer,
        article_id -> Integer,
        parent_id -> Nullable<Integer>,
        user_id -> Nullable<Integer>,
        guest -> Nullable<Text>,
        name -> Text,
        body -> Text,
        html -> Text,
        state -> Text,
        day -> Integer,
        source -> Nullable<BigInt>,
        written_at -> BigInt,
        renderer -> Integer,
    }

    boosts (id) {
        id -> Integer,
        article_id -> Integer,
        user_id -> Integer,
        points -> BigInt,
        given_at -> BigInt,
        ends_at -> BigInt,
    }

    old_addresses (digest) {
        digest -> Text,
        address -> Text,
        article_id -> Nullable<Integer>,
        path -> Text,
    }
}

diesel::joinable!(boosts -> users (user_id));
diesel::joinable!(comments -> articles (article_id));
diesel::joinable!(sign_ins -> users (user_id));

diesel::allow_tables_to_appear_in_same_query!(boosts, sign_ins, users);
diesel::allow_tables_to_appear_in_same_query!(articles, comments);
diesel::allow_tables_to_appear_in_same_query!(ledger_days, ledger_totals);
