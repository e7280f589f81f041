//! The files of a skill.

use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, io};

use skills_core::spec::MAX_FILE_SIZE;
use skills_core::vars::{self, Vars};

use super::embedded::EmbeddedFile;

/// How the host gets the bytes of a file.
pub(crate) type Fetch = Arc<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>;

/// A file that belongs to a skill, other than its own `SKILL.md`.
#[derive(Clone, Copy)]
pub struct Resource<'a>(pub(super) ResourceRepr<'a>);

#[derive(Clone, Copy)]
pub(super) enum ResourceRepr<'a> {
    Embedded(&'static EmbeddedFile),
    Owned(&'a OwnedFile),
}

#[derive(Clone)]
pub(crate) struct OwnedFile {
    pub path: String,
    pub size: u64,
    pub executable: bool,
    pub contents: OwnedContents,
}

#[derive(Clone)]
pub(crate) enum OwnedContents {
    Embedded(&'static EmbeddedFile),
    Memory(Cow<'static, [u8]>),
    Fetched(Fetch),
    /// Where the file really was when it was checked.
    #[cfg(feature = "fs")]
    Disk(std::path::PathBuf),
}

impl<'a> Resource<'a> {
    /// The path inside the skill's folder, with `/` on every system.
    #[must_use]
    #[inline]
    pub fn path(&self) -> &'a str {
        match self.0 {
            ResourceRepr::Embedded(file) => file.path,
            ResourceRepr::Owned(file) => &file.path,
        }
    }

    /// The length in bytes, as it was when the skill was read.
    #[must_use]
    pub fn size(&self) -> u64 {
        match self.0 {
            ResourceRepr::Embedded(file) => file.unpacked_size.max(file.stored.len()) as u64,
            ResourceRepr::Owned(file) => file.size,
        }
    }

    /// Whether the source file had an execute bit, or starts with a shebang.
    #[must_use]
    pub fn is_executable(&self) -> bool {
        match self.0 {
            ResourceRepr::Embedded(file) => file.executable,
            ResourceRepr::Owned(file) => file.executable,
        }
    }

    /// The file's exact bytes. They are borrowed unless they are compressed, on disk or fetched.
    ///
    /// # Errors
    ///
    /// For a skill on disk, if the file cannot be read, or its path now leads somewhere else. For
    /// a [lazy resource](crate::SkillBuilder::lazy_resource), if the fetch fails or gives too much.
    pub fn read(&self) -> io::Result<Cow<'a, [u8]>> {
        match self.0 {
            #[cfg(feature = "compress")]
            ResourceRepr::Embedded(file) if file.unpacked_size > 0 => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(file.stored, file.unpacked_size)
                    .map(Cow::Owned)
                    .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.to_string()))
            }
            ResourceRepr::Embedded(file) => Ok(Cow::Borrowed(file.stored)),
            ResourceRepr::Owned(file) => match &file.contents {
                OwnedContents::Embedded(file) => Resource(ResourceRepr::Embedded(file)).read(),
                OwnedContents::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
                OwnedContents::Fetched(fetch) => within_limit(fetch()?).map(Cow::Owned),
                #[cfg(feature = "fs")]
                OwnedContents::Disk(path) => super::confined::read(path, file.size).map(Cow::Owned),
            },
        }
    }

    /// Whether `other` has the same path and bytes. A file that cannot be read is like no other.
    pub(super) fn is_same_as(self, other: Resource) -> bool {
        if self.path() != other.path() || self.size() != other.size() {
            return false;
        }
        let Ok(own_bytes) = self.read() else { return false };
        other.read().is_ok_and(|bytes| bytes == own_bytes)
    }
}

#[cfg(feature = "extract")]
impl<'a> Resource<'a> {
    pub(crate) fn is_fetched(self) -> bool {
        matches!(self.0, ResourceRepr::Owned(OwnedFile { contents: OwnedContents::Fetched(_), .. }))
    }

    pub(crate) fn to_file(self) -> io::Result<skills_write::WantedFile<'a>> {
        let bytes = self.read()?;
        // The shebang of a fetched file is not known until the file is read.
        let is_executable = self.is_executable() || skills_core::spec::has_shebang(&bytes);
        Ok(skills_write::WantedFile { bytes, is_executable })
    }
}

impl OwnedFile {
    /// The same file, without reading it.
    pub fn from_resource(resource: Resource) -> Self {
        match resource.0 {
            ResourceRepr::Owned(file) => file.clone(),
            ResourceRepr::Embedded(file) => Self {
                path: file.path.into(),
                size: resource.size(),
                executable: file.executable,
                contents: OwnedContents::Embedded(file),
            },
        }
    }

    pub fn in_memory(path: String, bytes: Cow<'static, [u8]>, executable: bool) -> Self {
        Self { path, size: bytes.len() as u64, executable, contents: OwnedContents::Memory(bytes) }
    }

    /// Fills in `vars`, if it is text. A file that the host fetches is still fetched at each read.
    pub fn fill(&mut self, vars: &Vars) -> io::Result<()> {
        if let OwnedContents::Fetched(fetch) = self.contents.clone() {
            let vars = vars.clone();
            let fetch_and_fill = move || {
                let bytes = within_limit(fetch()?)?;
                Ok(filled(bytes, &vars))
            };
            self.contents = OwnedContents::Fetched(Arc::new(fetch_and_fill));
        } else {
            let bytes = Resource(ResourceRepr::Owned(self)).read()?.into_owned();
            *self = Self::in_memory(self.path.clone(), filled(bytes, vars).into(), self.executable);
        }
        Ok(())
    }
}

impl fmt::Debug for OwnedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Resource(ResourceRepr::Owned(self)).fmt(f)
    }
}

impl fmt::Debug for Resource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource")
            .field("path", &self.path())
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}

fn filled(bytes: Vec<u8>, vars: &Vars) -> Vec<u8> {
    let Some(text) = as_text(&bytes) else { return bytes };
    let (filled, _) = vars::fill(text, vars);
    filled.into_bytes()
}

fn within_limit(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if bytes.len() as u64 > MAX_FILE_SIZE {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "the file is past the size limit"));
    }
    Ok(bytes)
}

/// `bytes` as text, unless they are binary.
pub(crate) fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}
