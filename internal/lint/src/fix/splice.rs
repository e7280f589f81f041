//! Makes edits in a file's text, keeping its line ends.

use skills_read::diagnostic::Edit;
use skills_read::text_file::line_end;

/// Makes `edits`, whose spans count a CRLF as one byte, in text that has its own line ends.
///
/// It is `None` if a span does not fit, which can happen only if the file changed after it was
/// checked.
pub(super) fn splice(typed: &str, edits: &[&Edit]) -> Option<String> {
    let line_end = line_end(typed);
    let line_feeds = line_feeds(typed);
    let mut out = String::with_capacity(typed.len());
    let mut copied = 0;
    for Edit { span, text } in edits {
        out.push_str(typed.get(copied..typed_offset(&line_feeds, span.start))?);
        out.push_str(&text.replace('\n', line_end));
        copied = typed_offset(&line_feeds, span.end);
    }
    out.push_str(typed.get(copied..)?);
    Some(out)
}

struct LineFeed {
    /// Where it is in the text that was checked, which has no carriage return before a line feed.
    offset: usize,
    /// How many carriage returns that text lacks up to here.
    dropped_returns: usize,
}

fn line_feeds(typed: &str) -> Vec<LineFeed> {
    let mut line_feeds = Vec::new();
    let mut dropped_returns = 0;
    for (at, _) in typed.match_indices('\n') {
        dropped_returns += at - typed[..at].trim_end_matches('\r').len();
        line_feeds.push(LineFeed { offset: at - dropped_returns, dropped_returns });
    }
    line_feeds
}

/// Where `offset` of the checked text is in the typed text.
fn typed_offset(line_feeds: &[LineFeed], offset: usize) -> usize {
    let count_before = line_feeds.partition_point(|line_feed| line_feed.offset < offset);
    let last_before = line_feeds[..count_before].last();
    offset + last_before.map_or(0, |line_feed| line_feed.dropped_returns)
}
