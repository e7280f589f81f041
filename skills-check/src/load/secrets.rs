//! Recognises secrets, which are never bundled.

/// Whether a file's name marks it as a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults"];
    const NAMES: [&str; 9] = [
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "credentials.json",
        ".netrc",
        ".pgpass",
        ".pypirc",
        ".git-credentials",
    ];
    let name = name.to_ascii_lowercase();
    let name = name.strip_suffix(".bak").unwrap_or(&name);
    let is_secret = NAMES.contains(&name)
        || matches!(extension(name), "p12" | "pfx" | "env" | "envrc")
        || name.starts_with(".env.")
        || name.starts_with(".envrc.")
        || (name.starts_with("client_secret") && extension(name) == "json");
    let is_sample = || name.split(['.', '-', '_']).any(|part| SAMPLES.contains(&part));
    is_secret && (matches!(extension(name), "p12" | "pfx") || !is_sample())
}

/// Whether the start of a file shows it to be a private key. A document that quotes one is not.
pub(super) fn is_private_key(name: &str, head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let text = || String::from_utf8_lossy(head);
    if extension(name) == "json" {
        // A cloud service account keeps its key in a JSON string.
        text().contains("\"private_key\"") && text().contains("PRIVATE KEY-----\\nMII")
    } else if matches!(extension(name), "pem" | "key") || head.starts_with(b"-----B") {
        text().lines().any(|line| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY"))
    } else {
        head.starts_with(b"PuTTY-User-Key-File-")
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}
