//! An export's JSON, one row of one table at a time.

use std::fmt;
use std::io::Read;

use anyhow::Context;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::formats::import::metered::Meter;

type Take<'a> = dyn FnMut(&str, Value) -> anyhow::Result<()> + 'a;

/// Hands over each row with its table's name. Tables are in `data`, or in `data` of the list `db`.
/// Returns whether there is a table of posts.
pub fn each_row(
    file: impl Read,
    mut take: impl FnMut(&str, Value) -> anyhow::Result<()>,
) -> anyhow::Result<bool> {
    let meter = Meter::default();
    let mut walk = Walk { take: &mut take, meter: &meter, failure: None, has_posts: false };
    let mut json = serde_json::Deserializer::from_reader(meter.over(file));
    let read = At(Place::Root, &mut walk).deserialize(&mut json).and_then(|()| json.end());
    walk.failure.map_or(Ok(()), Err)?;
    read.with_context(|| meter.refusal())?;
    Ok(walk.has_posts)
}

struct Walk<'a> {
    take: &'a mut Take<'a>,
    meter: &'a Meter,
    /// Why `take` stopped the reading.
    failure: Option<anyhow::Error>,
    has_posts: bool,
}

enum Place {
    Root,
    Data,
    Table(String),
}

struct At<'a, 'b>(Place, &'a mut Walk<'b>);

impl<'de> DeserializeSeed<'de> for At<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for At<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Ghost export")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(place, walk) = self;
        while let Some(key) = map.next_key::<String>()? {
            match (&place, key.as_str()) {
                (Place::Root, "db") => map.next_value_seed(At(Place::Root, walk))?,
                (Place::Root, "data") => map.next_value_seed(At(Place::Data, walk))?,
                (Place::Data, _) => map.next_value_seed(At(Place::Table(key), walk))?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self(place, walk) = self;
        let Place::Table(table) = place else {
            while list.next_element_seed(At(Place::Root, walk))?.is_some() {}
            return Ok(());
        };
        walk.has_posts |= table == "posts";
        while let Some(row) = list.next_element()? {
            if let Err(failure) = (walk.take)(&table, row) {
                walk.failure = Some(failure);
                return Err(de::Error::custom("stopped"));
            }
            walk.meter.start_item();
        }
        Ok(())
    }

    // Whatever else stands where a table might is passed over.

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }
}
