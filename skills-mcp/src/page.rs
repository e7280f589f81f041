//! Cuts a listing into pages.
//!
//! A cursor names the last key that was sent. It needs no state on the server, and a change to the
//! registry between two pages neither repeats nor skips an entry that was there all along.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rmcp::ErrorData;

const MIN_PAGE_SIZE: usize = 100;
/// Clients give up on a long walk, some after 50 pages, so a large listing gets larger pages.
const MAX_PAGES: usize = 40;

pub(crate) struct Page<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

impl<T> Page<T> {
    /// The part of `items` that follows `cursor`. They must be sorted by `key`.
    pub fn of(
        listing: &str,
        cursor: Option<&str>,
        mut items: Vec<T>,
        key: impl Fn(&T) -> &str,
    ) -> Result<Self, ErrorData> {
        let size = items.len().div_ceil(MAX_PAGES).max(MIN_PAGE_SIZE);
        if let Some(cursor) = cursor {
            let last = decode(listing, cursor).ok_or_else(|| {
                ErrorData::invalid_params("the cursor is not one that this listing gave", None)
            })?;
            items.drain(..items.partition_point(|item| key(item) <= last.as_str()));
        }
        let next_cursor = (items.len() > size).then(|| encode(listing, key(&items[size - 1])));
        items.truncate(size);
        Ok(Self { items, next_cursor })
    }
}

fn encode(listing: &str, key: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(format!("{listing}\n{key}"))
}

fn decode(listing: &str, cursor: &str) -> Option<String> {
    let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok()?;
    Some(text.strip_prefix(listing)?.strip_prefix('\n')?.into())
}
