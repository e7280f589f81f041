//! Keeps passwords and tokens in URLs out of messages and files.

use std::borrow::Cow;

use anyhow::{Result, ensure};

/// `text`, less what logs in to the host if it is a URL. SSH keeps its user, which is no secret.
pub fn without_credentials(text: &str) -> Cow<'_, str> {
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |at| at + "://".len()));
    let Some((login, place)) = split_login(rest, !scheme.is_empty()) else { return text.into() };
    let is_ssh = scheme.is_empty() || scheme.contains("ssh");
    match login.split_once(':') {
        None if is_ssh => text.into(),
        Some((user, _)) if is_ssh => format!("{scheme}{user}@{place}").into(),
        _ => format!("{scheme}{place}").into(),
    }
}

/// What stands before the `@` of the host, and what follows it.
fn split_login(rest: &str, has_scheme: bool) -> Option<(&str, &str)> {
    let authority = rest.split('/').next().unwrap_or_default();
    if !has_scheme {
        // As in `user:password@host:path`. In `github:owner/repo@skill`, no `:` follows.
        let (login, place) = rest.split('#').next()?.rsplit_once('@')?;
        return place.contains(':').then(|| (login, &rest[login.len() + 1..]));
    }
    // A password that was pasted may have a `/` in it, and then looks like a port that is no number.
    let after_colon = authority.rsplit_once(':').map(|(_, after)| after);
    let has_odd_port =
        after_colon.is_some_and(|port| port.parse::<u16>().is_err() && !port.ends_with(']'));
    let at = authority.rfind('@').or_else(|| rest.find('@').filter(|_| has_odd_port))?;
    Some((&rest[..at], &rest[at + 1..]))
}

/// Fails if `url` has credentials, which would be published in `file`. The message does not have them.
pub fn refuse_credentials(url: &str, file: &str) -> Result<()> {
    ensure!(
        without_credentials(url) == url,
        "the URL has a user or a token in it, which {file} would publish; use git's credential helper"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::without_credentials;

    #[test]
    fn only_credentials_are_dropped() {
        for (url, expected) in [
            ("https://TOKEN@git.example/r", "https://git.example/r"),
            ("file://me:TO@KEN@host/r#a@b", "file://host/r#a@b"),
            ("https://me:TO/KEN@git.example:8443/r", "https://git.example:8443/r"),
            ("ssh://me:TOKEN@git.example/r", "ssh://me@git.example/r"),
            ("me:TOKEN@git.example:r", "me@git.example:r"),
        ] {
            assert_eq!(without_credentials(url), expected);
        }
        for url in [
            "git@git.example:o/r#a@1",
            "ssh://git@git.example:22/r",
            "github:o/r@a",
            "https://git.example:8443/r#a@1",
            "file:///a@b",
        ] {
            assert_eq!(without_credentials(url), url);
        }
    }
}
