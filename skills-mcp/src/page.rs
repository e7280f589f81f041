//! Cuts a listing into pages.
//!
//! A cursor names the last key that was sent. It needs no state on the server, and a change to the
//! registry between two pages neither repeats nor skips an entry that was there all along.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rmcp::ErrorData;

const MIN_PAGE_SIZE: usize = 100;
/// Clients give up on a long walk, some after 50 pages, so a large listing gets larger pages.
const MAX_PAGES: usize = 40;

pub(crate) struct ListingPage<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

impl<T> ListingPage<T> {
    /// The part of `items` that follows `cursor`. They must be sorted by `key`. `listing` is a
    /// name for the list, so that the cursor of another list is refused.
    pub fn of(
        listing: &str,
        cursor: Option<&str>,
        mut items: Vec<T>,
        key: impl Fn(&T) -> &str,
    ) -> Result<Self, ErrorData> {
        let size = items.len().div_ceil(MAX_PAGES).max(MIN_PAGE_SIZE);
        if let Some(cursor) = cursor {
            let last_key = decode(listing, cursor).ok_or_else(|| {
                ErrorData::invalid_params("the cursor is not one that this listing gave", None)
            })?;
            let already_sent = items.partition_point(|item| key(item) <= last_key.as_str());
            items.drain(..already_sent);
        }
        let has_more = items.len() > size;
        items.truncate(size);
        let next_cursor =
            if has_more { Some(encode(listing, key(&items[size - 1]))) } else { None };
        Ok(Self { items, next_cursor })
    }
}

fn encode(listing: &str, key: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(format!("{listing}\n{key}"))
}

fn decode(listing: &str, cursor: &str) -> Option<String> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?;
    let text = String::from_utf8(bytes).ok()?;
    let key = text.strip_prefix(listing)?.strip_prefix('\n')?;
    Some(key.into())
}
