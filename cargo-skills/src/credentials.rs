//! Keeps passwords and tokens in URLs out of messages and files.

use std::borrow::Cow;

use anyhow::{Result, ensure};

/// `text`, less what logs in to the host if it is a URL. SSH keeps its user, which is no secret.
pub fn without_credentials(text: &str) -> Cow<'_, str> {
    let scheme_end = text.find("://").map_or(0, |at| at + "://".len());
    let (scheme, rest) = text.split_at(scheme_end);
    let login_end =
        if scheme.is_empty() { login_end_without_scheme(rest) } else { login_end_in_url(rest) };
    let Some(at) = login_end else { return text.into() };
    let login = &rest[..at];
    let place = &rest[at + 1..];
    let is_ssh = scheme.is_empty() || scheme.contains("ssh");
    match login.split_once(':') {
        None if is_ssh => text.into(),
        Some((user, _)) if is_ssh => format!("{scheme}{user}@{place}").into(),
        _ => format!("{scheme}{place}").into(),
    }
}

/// Where the `@` is in `user:password@host:path`. In `github:owner/repo@skill`, no `:` follows it.
fn login_end_without_scheme(text: &str) -> Option<usize> {
    let before_fragment = text.split('#').next()?;
    let (login, place) = before_fragment.rsplit_once('@')?;
    place.contains(':').then_some(login.len())
}

/// Where the `@` before the host is in `rest`, which follows the `://`.
fn login_end_in_url(rest: &str) -> Option<usize> {
    let authority = rest.split('/').next().unwrap_or_default();
    if let Some(at) = authority.rfind('@') {
        return Some(at);
    }
    // A password that was pasted may have a `/` in it, and then looks like a port that is no number.
    let (_, port) = authority.rsplit_once(':')?;
    let is_port_or_ipv6 = port.parse::<u16>().is_ok() || port.ends_with(']');
    if is_port_or_ipv6 { None } else { rest.find('@') }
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
