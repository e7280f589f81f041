//! The file in which the result of one macro call is kept.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use skills_check::load::KEPT_DIR;

use super::encoding::{Encode, read_bytes};
use super::questions::Question;
use super::recorder::Recorder;
use crate::build::Build;
use crate::embedding::{Embedding, make};
use crate::input::EmbedRequest;

const BUFFER_BYTES: usize = 256 * 1024;
/// A file that does not end in this was cut short.
const END: &str = "end";

/// What `request` embeds: the kept result if nothing has changed, and else a new one.
pub(crate) fn embedding(request: &EmbedRequest, build: &Build) -> Embedding {
    let Some(file) = KeptFile::open(request, build) else { return make(request, build) };
    if let Some(embedding) = file.read_if_current(build) {
        return embedding;
    }
    let Ok(log) = file.start_writing() else { return make(request, build) };

    let recorder = Recorder::new(build.fs, log);
    let embedding = make_recorded(request, build, &recorder);
    let is_kept = finish_writing(recorder, &embedding);
    if !is_kept {
        file.clear();
    }
    embedding
}

/// As [`make`], with each question to the disk or the environment going through `recorder`.
fn make_recorded(request: &EmbedRequest, build: &Build, recorder: &Recorder) -> Embedding {
    let variable = |name: &str| {
        let value = (build.variable)(name);
        recorder.record(Some(Question::Variable(name.into())), value)
    };
    make(request, &Build { fs: recorder, variable: &variable })
}

/// Writes `embedding` after the questions, if it may be kept. Returns whether the file is whole.
fn finish_writing(recorder: Recorder, embedding: &Embedding) -> bool {
    let Some(log) = recorder.finish() else { return false };
    let may_be_kept = embedding.errors.is_empty() && !embedding.has_secret;
    may_be_kept && write_result(log, embedding).is_ok()
}

fn write_result(mut log: BufWriter<&File>, embedding: &Embedding) -> io::Result<()> {
    let no_more_questions: Option<Question> = None;
    no_more_questions.write(&mut log)?;
    embedding.write(&mut log)?;
    END.to_owned().write(&mut log)?;
    log.flush()
}

struct KeptFile {
    file: File,
    /// What the file must start with. It names the build of the macro, and the call.
    header: String,
}

impl KeptFile {
    /// Opens or creates the file for this call. It is `None` if nothing can be kept.
    fn open(request: &EmbedRequest, build: &Build) -> Option<Self> {
        let out_dir = (build.variable)("OUT_DIR")?;
        let package_dir = build.package_dir().ok()?;
        let call = (package_dir, request.dir_texts(), request.is_release, request.can_inflate);
        let call = format!("{call:?}");

        let dir = Path::new(&out_dir).join(KEPT_DIR);
        if !dir.is_dir() {
            fs::create_dir(&dir).ok()?;
        }
        let path = dir.join(file_name(&call));
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).ok()?;
        Some(Self { file, header: format!("{} {call}", env!("SKILLS_MACRO_BUILD")) })
    }

    /// The result, if the file is whole and `build` still gives every answer in it.
    fn read_if_current(&self, build: &Build) -> Option<Embedding> {
        // Another build may be writing it.
        self.file.try_lock_shared().ok()?;
        let from = &mut BufReader::with_capacity(BUFFER_BYTES, &self.file);
        if String::read(from)? != self.header {
            return None;
        }
        while let Some(question) = Option::<Question>::read(from)? {
            let kept_answer = read_bytes(from)?;
            if question.ask(build) != kept_answer {
                return None;
            }
        }
        let embedding = Embedding::read(from)?;
        let is_whole = String::read(from)? == END;
        is_whole.then_some(embedding)
    }

    /// Locks the file, and leaves only the header in it.
    fn start_writing(&self) -> io::Result<BufWriter<&File>> {
        let mut file = &self.file;
        // Windows fails to unlock a file that was not locked.
        let _ = file.unlock();
        file.try_lock()?;
        file.set_len(0)?;
        file.rewind()?;
        let mut log = BufWriter::with_capacity(BUFFER_BYTES, file);
        self.header.write(&mut log)?;
        Ok(log)
    }

    fn clear(&self) {
        // Failing here loses nothing: a file without its end is ignored.
        let _ = self.file.set_len(0);
    }
}

fn file_name(call: &str) -> String {
    let mut digest = DefaultHasher::new();
    digest.write(call.as_bytes());
    format!("{:016x}", digest.finish())
}
