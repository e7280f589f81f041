//! The file in which the result of one macro call is kept.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use skills_check::load::KEPT_DIR;
use syn::LitStr;

use super::encoding::{Encode, read_bytes};
use super::questions::Question;
use super::recorder::Recorder;
use crate::build::Build;
use crate::embedding::{Embedding, make};
use crate::input::Request;

const BUFFER_BYTES: usize = 256 * 1024;
/// A file that does not end in this was cut short.
const END: &str = "end";

/// What `request` embeds: the kept result if nothing has changed, and else a new one.
pub(crate) fn embedding(request: &Request, build: &Build) -> Embedding {
    let Some((file, header)) = open(request, build) else { return make(request, build) };
    if let Some(kept) = read(&file, &header, build) {
        return kept;
    }
    let Ok(log) = start_writing(&file, &header) else { return make(request, build) };

    let recorder = Recorder::new(build.fs, log);
    let variable =
        |name: &str| recorder.note(Some(Question::Variable(name.into())), (build.variable)(name));
    let embedding = make(request, &Build { fs: &recorder, variable: &variable });
    let may_be_kept = embedding.errors.is_empty() && !embedding.has_secret;
    let is_kept =
        recorder.finish().is_some_and(|log| may_be_kept && finish_writing(log, &embedding).is_ok());
    if !is_kept {
        // Failing here loses nothing: a file without its end is ignored.
        let _ = file.set_len(0);
    }
    embedding
}

/// The file for this call, and what it must start with. It is `None` if nothing can be kept.
fn open(request: &Request, build: &Build) -> Option<(File, String)> {
    let dir = Path::new(&(build.variable)("OUT_DIR")?).join(KEPT_DIR);
    let dirs: Vec<_> = request.dirs.iter().map(LitStr::value).collect();
    let call =
        format!("{:?}", (build.package_dir().ok()?, dirs, request.is_release, request.can_inflate));
    let mut digest = DefaultHasher::new();
    digest.write(call.as_bytes());
    if !dir.is_dir() {
        fs::create_dir(&dir).ok()?;
    }
    let path = dir.join(format!("{:016x}", digest.finish()));
    let file =
        File::options().read(true).write(true).create(true).truncate(false).open(path).ok()?;
    Some((file, format!("{} {call}", env!("SKILLS_MACRO_BUILD"))))
}

fn read(file: &File, header: &str, build: &Build) -> Option<Embedding> {
    // Another build may be writing it.
    file.try_lock_shared().ok()?;
    let from = &mut BufReader::with_capacity(BUFFER_BYTES, file);
    if String::read(from)? != header {
        return None;
    }
    while let Some(question) = Option::<Question>::read(from)? {
        if !question.has_answer(build, &read_bytes(from)?) {
            return None;
        }
    }
    let embedding = Embedding::read(from)?;
    (String::read(from)? == END).then_some(embedding)
}

fn start_writing<'a>(mut file: &'a File, header: &str) -> io::Result<BufWriter<&'a File>> {
    // Windows fails to unlock a file that was not locked.
    let _ = file.unlock();
    file.try_lock()?;
    file.set_len(0)?;
    file.rewind()?;
    let mut log = BufWriter::with_capacity(BUFFER_BYTES, file);
    header.to_owned().write(&mut log)?;
    Ok(log)
}

fn finish_writing(mut log: BufWriter<&File>, embedding: &Embedding) -> io::Result<()> {
    None::<Question>.write(&mut log)?;
    embedding.write(&mut log)?;
    END.to_owned().write(&mut log)?;
    log.flush()
}
