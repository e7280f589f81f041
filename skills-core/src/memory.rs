//! Reads skills that are already in memory, by the same rules as those on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::collection::{Collection, Outcome};
use crate::diagnostic::Diagnostic;
use crate::examine::{Bundle, examine};
use crate::report::{Options, Report};
use crate::rules;
use crate::settings::{MAX_DEPTH, MAX_FILES, MAX_SKILLS};
use crate::skill::{File, Place, Skill};
use crate::spec::{SKILL_MD, is_litter};

/// Reads one `SKILL.md` that has no folder.
pub fn read_text(bytes: Vec<u8>, options: &Options) -> (Option<Skill>, Vec<Diagnostic>) {
    let mut report = Report::new(options, None);
    let place = Place { skill_md: SKILL_MD.into(), ..Place::default() };
    (check(Bundle { place, bytes, files: Vec::new() }, &mut report), report.finish())
}

/// Finds and reads the skills in a tree of files, given by their `/`-separated paths.
pub fn read_tree(
    mut files: BTreeMap<String, Cow<'static, [u8]>>,
    options: &Options,
) -> Collection<Skill> {
    files.retain(|path, _| !path.split('/').any(is_litter));
    let mut marks: Vec<(String, String)> = files
        .keys()
        .map(|path| path.split_at(path.rfind('/').map_or(0, |slash| slash + 1)))
        .filter(|(_, name)| name.eq_ignore_ascii_case(SKILL_MD))
        .map(|(prefix, name)| (prefix.to_owned(), name.to_owned()))
        .collect();
    // Sorted, a skill comes before those nested in it, and `SKILL.md` before `skill.md`.
    marks.sort();
    marks.dedup_by(|nested, outer| nested.0.starts_with(&outer.0));

    let mut report = Report::new(options, None);
    if marks.is_empty() {
        report.push(rules::no_skills(Path::new(""), false));
    } else if marks.len() > MAX_SKILLS {
        marks.clear();
        report.push(rules::too_many(Path::new(""), MAX_SKILLS, "skills"));
    }
    let read = |(prefix, file_name): &(String, String)| {
        let inside = files
            .range(prefix.clone()..)
            .map_while(|(path, contents)| Some((path.strip_prefix(prefix)?, contents)));
        let resources = inside.filter(|(path, _)| path != file_name).map(|(path, contents)| File {
            path: path.into(),
            size: contents.len() as u64,
            executable: false,
            link_target: None,
            contents: Some(contents.clone()),
        });
        let dir = prefix.trim_end_matches('/');
        let folder = dir.rsplit('/').next().filter(|folder| !folder.is_empty());
        let skill_md = format!("{prefix}{file_name}");
        let bundle = Bundle {
            bytes: files[&skill_md].to_vec(),
            files: resources.collect(),
            place: Place {
                dir: dir.into(),
                resolved_dir: PathBuf::new(),
                folder: folder.map(String::from),
                skill_md: skill_md.into(),
            },
        };
        let mut report = Report::new(options, folder);
        Outcome::new(check(bundle, &mut report), report, |skill| skill)
    };
    Collection::new(marks.iter().map(read).collect(), report.finish(), options)
}

fn check(mut bundle: Bundle, report: &mut Report) -> Option<Skill> {
    let Bundle { place, bytes, files } = &mut bundle;
    if files.len() >= MAX_FILES {
        report.push(rules::too_many(&place.dir, MAX_FILES, "files"));
        return None;
    }
    for file in files.extract_if(.., |file| file.path.matches('/').count() > MAX_DEPTH) {
        report.push(rules::too_deep(&place.dir.join(file.path)));
    }
    rules::within_limits(&place.skill_md, bytes.len() as u64, files, report)
        .then(|| examine(bundle, report))?
}
