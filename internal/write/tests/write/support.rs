use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use skills_write::{
    Deleted, Edits, Job, Lock, Plan, Record, Refusal, SkillFolder, SourcePaths, WantedFile,
    WantedFiles,
};
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq)]
pub enum OnDisk {
    File(Vec<u8>, u32),
    Folder,
    Link(PathBuf),
}

/// A folder `skill` with its record, beside a folder `outside` for links to lead to.
pub struct World {
    top: TempDir,
    pub record: Record,
    pub deleted: Deleted,
}

#[derive(Debug, PartialEq)]
pub enum End {
    Finished,
    Killed,
    UsedCopy,
    Refused(Refusal),
}

pub fn files(texts: &[(&str, &'static str)]) -> WantedFiles<'static> {
    let file = |text: &'static str| WantedFile {
        bytes: text.as_bytes().into(),
        is_executable: text.starts_with("#!"),
    };
    texts.iter().map(|&(path, text)| (path.into(), file(text))).collect()
}

impl World {
    pub fn new() -> Self {
        let world = Self {
            top: tempfile::tempdir().unwrap(),
            record: Record::default(),
            deleted: Deleted::IsEdit,
        };
        fs::create_dir(world.outside()).unwrap();
        fs::write(world.outside().join("x"), "outside").unwrap();
        world
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.top.path().join("skill").join(path).components().collect()
    }

    pub fn outside(&self) -> PathBuf {
        self.top.path().join("outside")
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn sync(&mut self, wanted: &WantedFiles, edits: Edits) -> End {
        self.sync_until(wanted, edits, |_| true).unwrap()
    }

    /// Asks `goes_on` before each step, with its number. Stopping runs no destructor, like a kill.
    pub fn sync_until(
        &mut self,
        wanted: &WantedFiles,
        edits: Edits,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> io::Result<End> {
        let lock = Lock::wait(self.top.path())?;
        let folder = SkillFolder {
            path: &self.path(""),
            record: Some(&self.record),
            edits,
            deleted: self.deleted,
            sources: &SourcePaths::from_iter([self.outside()]),
        };
        let plan = if wanted.is_empty() {
            folder.plan_removal()?.map_or_else(Plan::Refuse, Plan::Write)
        } else {
            folder.plan(wanted, wanted)?
        };
        let change = match plan {
            Plan::Write(change) => change,
            Plan::UseCopy => return Ok(End::UsedCopy),
            Plan::Refuse(refusal) => return Ok(End::Refused(refusal)),
        };
        let mut job = Job::new(&lock, [&change]);
        let mut number = 0;
        while !job.is_finished() {
            if !goes_on(number) {
                std::mem::forget(job);
                return Ok(End::Killed);
            }
            job.step(|progress| {
                self.record = change.record_at(progress);
                Ok(())
            })?;
            number += 1;
        }
        Ok(End::Finished)
    }

    /// Everything, by its path from the top.
    pub fn tree(&self) -> BTreeMap<PathBuf, OnDisk> {
        let mut tree = BTreeMap::new();
        let mut folders = vec![self.top.path().to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir().unwrap() {
                let path = entry.unwrap().path();
                let node = node(&path);
                if node == OnDisk::Folder {
                    folders.push(path.clone());
                }
                tree.insert(path.strip_prefix(self.top.path()).unwrap().into(), node);
            }
        }
        tree
    }
}

pub fn node(path: &Path) -> OnDisk {
    let found = path.symlink_metadata().unwrap();
    if found.is_dir() {
        OnDisk::Folder
    } else if found.is_symlink() {
        OnDisk::Link(path.read_link().unwrap())
    } else {
        OnDisk::File(fs::read(path).unwrap(), portable::mode(path))
    }
}
