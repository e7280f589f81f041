//! Writes and reads what is kept. Each text is copied whole after its length: an unoptimized
//! serializer would take longer over its bytes than checking the skills does.

use std::io::{self, Read, Write};
use std::ops::Range;

use crate::embedding::{Blob, CheckoutPaths, EmbeddedBytes, Embedding, FileRow, SkillRow, Storage};

pub(super) trait Encode: Sized {
    fn write(&self, to: &mut dyn Write) -> io::Result<()>;
    /// `None` if the data is cut short or damaged.
    fn read(from: &mut dyn Read) -> Option<Self>;
}

pub(super) fn write_bytes(bytes: &[u8], to: &mut dyn Write) -> io::Result<()> {
    bytes.len().write(to)?;
    to.write_all(bytes)
}

pub(super) fn read_bytes(from: &mut dyn Read) -> Option<Vec<u8>> {
    let length = usize::read(from)?;
    // A damaged length must not abort the compiler.
    Vec::<u8>::new().try_reserve_exact(length).ok()?;
    let mut bytes = vec![0; length];
    from.read_exact(&mut bytes).ok()?;
    Some(bytes)
}

impl Encode for usize {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        to.write_all(&self.to_le_bytes())
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let mut bytes = [0; size_of::<Self>()];
        from.read_exact(&mut bytes).ok()?;
        Some(Self::from_le_bytes(bytes))
    }
}

impl Encode for bool {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        usize::from(*self).write(to)
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        Some(usize::read(from)? != 0)
    }
}

impl Encode for String {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        write_bytes(self.as_bytes(), to)
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        Self::from_utf8(read_bytes(from)?).ok()
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.len().write(to)?;
        for item in self {
            item.write(to)?;
        }
        Ok(())
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let mut items = Vec::new();
        for _ in 0..usize::read(from)? {
            items.push(T::read(from)?);
        }
        Some(items)
    }
}

impl<T: Encode> Encode for Option<T> {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.is_some().write(to)?;
        match self {
            Some(value) => value.write(to),
            None => Ok(()),
        }
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let is_some = bool::read(from)?;
        let value = if is_some { Some(T::read(from)?) } else { None };
        Some(value)
    }
}

impl Encode for (String, String) {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        self.0.write(to)?;
        self.1.write(to)
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        Some((String::read(from)?, String::read(from)?))
    }
}

impl Encode for Storage {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        let is_file = matches!(self, Self::File(_));
        is_file.write(to)?;
        match self {
            Self::File(path) => path.write(to),
            Self::Blob(index) => index.write(to),
        }
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let is_file = bool::read(from)?;
        if is_file { String::read(from).map(Self::File) } else { usize::read(from).map(Self::Blob) }
    }
}

impl Encode for EmbeddedBytes {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        let is_file = matches!(self, Self::File(_));
        is_file.write(to)?;
        match self {
            Self::File(path) => path.write(to),
            Self::Literal(bytes) => write_bytes(bytes, to),
        }
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let is_file = bool::read(from)?;
        if is_file {
            String::read(from).map(Self::File)
        } else {
            read_bytes(from).map(Self::Literal)
        }
    }
}

/// Encodes a struct as its fields, in order. It does not compile if one is left out.
macro_rules! by_fields {
    ($name:ty: $($field:ident),+) => {
        impl Encode for $name {
            fn write(&self, to: &mut dyn Write) -> io::Result<()> {
                $(self.$field.write(to)?;)+
                Ok(())
            }

            fn read(from: &mut dyn Read) -> Option<Self> {
                Some(Self { $($field: Encode::read(from)?),+ })
            }
        }
    };
}

by_fields!(Range<usize>: start, end);
by_fields!(Blob: length, contents);
by_fields!(CheckoutPaths: package, sources);
by_fields!(FileRow: path, storage, unpacked_size, is_executable);
by_fields!(SkillRow: name, description, frontmatter, allowed_tools, links, category, irregularity,
    model_invocable, user_invocable, body_start, path, relative_path, text, original, own, shared);
by_fields!(Embedding: errors, warnings, package_dir, sources, variables, unset_variables, skills,
    files, blobs, watched, catalogs, checkout, has_secret);
