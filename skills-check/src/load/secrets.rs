//! Recognises secrets, which are never bundled.

/// Whether a file's name marks it as a secret.
pub(super) fn is_secret_name(name: &str) -> bool {
    const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults"];
    matches!(name, ".env" | "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519")
        || matches!(extension(name), "p12" | "pfx")
        || (name.starts_with(".env.") && !name.split('.').any(|part| SAMPLES.contains(&part)))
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
