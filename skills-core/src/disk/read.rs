//! Reads one file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::report::Options;

/// The first `length` bytes of a regular file, whose size the caller has checked.
pub(crate) fn read(
    path: &Path,
    length: u64,
    options: &Options,
) -> Result<Vec<u8>, Box<Diagnostic>> {
    if let Some(contents) = options.overlay.get(path) {
        return Ok(contents.clone());
    }
    // Knowing the length saves the `stat` and the second `read` that `fs::read` makes.
    let read = || -> io::Result<Vec<u8>> {
        let mut contents = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        File::open(path)?.read_exact(&mut contents)?;
        Ok(contents)
    };
    read().map_err(|error| Box::new(super::unreadable(path, &error)))
}
