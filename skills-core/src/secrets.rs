//! Recognises secrets, which are never bundled.

/// Whether a file's name marks it as holding secrets.
pub(crate) fn is_secret_name(name: &str) -> bool {
    const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults"];
    match name.as_bytes() {
        b".env" | b"id_rsa" | b"id_dsa" | b"id_ecdsa" | b"id_ed25519" => true,
        [.., b'.', b'p', b'1', b'2'] | [.., b'.', b'p', b'f', b'x'] => true,
        [b'.', b'e', b'n', b'v', b'.', ..] => !name.split('.').any(|part| SAMPLES.contains(&part)),
        _ => false,
    }
}

/// Whether the start of a file shows it to be a private key. A document that quotes one is not.
pub(crate) fn is_private_key(name: &str, head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let is_marker = |line: &str| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY");
    match (name.as_bytes(), head) {
        // A cloud service account keeps its key in a JSON string.
        ([.., b'.', b'j', b's', b'o', b'n'], _) => {
            let text = String::from_utf8_lossy(head);
            text.contains("\"private_key\"") && text.contains("PRIVATE KEY-----\\nMII")
        }
        ([.., b'.', b'p', b'e', b'm'] | [.., b'.', b'k', b'e', b'y'], _)
        | (_, [b'-', b'-', b'-', b'-', b'-', b'B', ..]) => {
            String::from_utf8_lossy(head).lines().any(is_marker)
        }
        _ => head.starts_with(b"PuTTY-User-Key-File-"),
    }
}
