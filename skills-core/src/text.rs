//! Turns a file's bytes into text with LF line ends, and remembers how it was saved.

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8 with no byte-order mark.
    Utf8,
    /// UTF-8 after a byte-order mark.
    Utf8Bom,
    /// UTF-16, in either byte order.
    Utf16,
    /// UTF-32, in either byte order.
    Utf32,
}

/// A decoded file.
#[derive(Clone, Debug)]
pub struct Text {
    /// The characters, with LF line ends and no byte-order mark.
    pub content: String,
    /// The bytes as saved, where they are not those of `content`.
    pub original: Option<Vec<u8>>,
    /// How the file was saved.
    pub encoding: Encoding,
    /// Where in `content` the first bytes that are not text stood.
    pub damage: Option<usize>,
}

impl Text {
    /// Decodes `bytes`. What is not valid in their encoding becomes U+FFFD.
    pub fn decode(bytes: Vec<u8>) -> Self {
        let bytes = match layout(&bytes) {
            (Encoding::Utf8, _) if !bytes.contains(&b'\r') && !bytes.contains(&0) => {
                match String::from_utf8(bytes) {
                    Ok(content) => {
                        let encoding = Encoding::Utf8;
                        return Self { content, original: None, encoding, damage: None };
                    }
                    Err(error) => error.into_bytes(),
                }
            }
            _ => bytes,
        };
        let (saved, damage) = characters(&bytes);
        let line_end = LineEnd::of(&saved);
        Self {
            content: line_end.to_lf(&saved),
            damage: damage.map(|offset| line_end.to_lf(&saved[..offset]).len()),
            encoding: layout(&bytes).0,
            original: Some(bytes),
        }
    }

    /// The bytes as saved.
    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.content.as_bytes())
    }

    /// Whether a reader that knows only UTF-8, LF and CRLF reads the same text.
    pub fn is_plain(&self) -> bool {
        let lone_returns = |saved: &Vec<u8>| saved.contains(&b'\r') && !saved.contains(&b'\n');
        self.encoding == Encoding::Utf8
            && self.damage.is_none()
            && !self.original.as_ref().is_some_and(lone_returns)
    }
}

/// What ends the lines of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    /// Goes by the first line.
    pub(crate) fn of(saved: &str) -> Self {
        match saved.find('\n') {
            Some(end) if saved[..end].ends_with('\r') => Self::CrLf,
            None if saved.contains('\r') => Self::Cr,
            _ => Self::Lf,
        }
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }

    fn to_lf(self, saved: &str) -> String {
        if self == Self::Cr {
            return saved.replace('\r', "\n");
        }
        // A file that was converted twice has two carriage returns before each line feed.
        let mut out = String::with_capacity(saved.len());
        for line in saved.split_inclusive('\n') {
            match line.strip_suffix('\n') {
                Some(line) => out.extend([line.trim_end_matches('\r'), "\n"]),
                None => out.push_str(line),
            }
        }
        out
    }
}

/// The encoding of `bytes`, and whether it is big-endian. Without a byte-order mark, only an
/// opening `--` makes UTF-16 certain.
fn layout(bytes: &[u8]) -> (Encoding, bool) {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => (Encoding::Utf32, false),
        [0, 0, 0xfe, 0xff, ..] => (Encoding::Utf32, true),
        [0xff, 0xfe, ..] | [b'-', 0, b'-', 0, ..] => (Encoding::Utf16, false),
        [0xfe, 0xff, ..] | [0, b'-', 0, b'-', ..] => (Encoding::Utf16, true),
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8Bom, false),
        _ => (Encoding::Utf8, false),
    }
}

/// The characters of `bytes` with their own line ends, and the offset of the first damage.
pub(crate) fn characters(bytes: &[u8]) -> (String, Option<usize>) {
    let mut out = String::with_capacity(bytes.len());
    let mut damage = None;
    let mut push = |out: &mut String, c: Option<char>| {
        if c.is_none() {
            damage.get_or_insert(out.len());
        }
        out.push(c.unwrap_or(char::REPLACEMENT_CHARACTER));
    };
    let cut_short = match layout(bytes) {
        (Encoding::Utf16, big) => {
            let (units, rest) = bytes.as_chunks();
            let read = if big { u16::from_be_bytes } else { u16::from_le_bytes };
            char::decode_utf16(units.iter().copied().map(read))
                .for_each(|c| push(&mut out, c.ok()));
            !rest.is_empty()
        }
        (Encoding::Utf32, big) => {
            let (units, rest) = bytes.as_chunks();
            let read = if big { u32::from_be_bytes } else { u32::from_le_bytes };
            units.iter().for_each(|&unit| push(&mut out, char::from_u32(read(unit))));
            !rest.is_empty()
        }
        _ => {
            for chunk in bytes.utf8_chunks() {
                out.push_str(chunk.valid());
                if !chunk.invalid().is_empty() {
                    push(&mut out, None);
                }
            }
            false
        }
    };
    if cut_short {
        push(&mut out, None);
    }
    let text = out.trim_start_matches('\u{feff}');
    let marks = out.len() - text.len();
    let damage = [damage.map(|offset| offset - marks), text.find('\0')];
    (text.to_owned(), damage.into_iter().flatten().min())
}

/// Encodes `text` in the way that `model` is encoded, byte-order mark included.
pub(crate) fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let (encoding, big) = layout(model);
    let marked = encoding != Encoding::Utf8 && !matches!(model, [b'-', ..] | [0, b'-', ..]);
    let text = format!("{}{text}", if marked { "\u{feff}" } else { "" });
    match encoding {
        Encoding::Utf8 | Encoding::Utf8Bom => text.into_bytes(),
        Encoding::Utf16 => {
            let write = if big { u16::to_be_bytes } else { u16::to_le_bytes };
            text.encode_utf16().flat_map(write).collect()
        }
        Encoding::Utf32 => {
            let write = if big { u32::to_be_bytes } else { u32::to_le_bytes };
            text.chars().map(u32::from).flat_map(write).collect()
        }
    }
}

/// Reads `bytes` as Windows-1252, unless they show signs of being something else.
pub(crate) fn from_windows_1252(bytes: &[u8]) -> Option<String> {
    // Bytes 0x80 to 0x9f, with a NUL for each that is unassigned. The rest is Latin-1.
    const HIGH: &str = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";
    if layout(bytes).0 != Encoding::Utf8 || bytes.utf8_chunks().any(|c| !c.valid().is_ascii()) {
        return None;
    }
    let read = |&byte: &u8| match byte {
        0x80..=0x9f => HIGH.chars().nth(usize::from(byte - 0x80)),
        _ => Some(char::from(byte)),
    };
    bytes.iter().map(|byte| read(byte).filter(|&c| c != '\0')).collect()
}
