//! Takes one skill from its files to a checked [`Skill`].

use std::borrow::Cow;

use crate::diagnostic::{Position, Source};
use crate::frontmatter::{Fence, Frontmatter, allowed_tools};
use crate::packed::{self, ValueKind};
use crate::references::Index;
use crate::report::Report;
use crate::rules::{self, Document};
use crate::secrets::{is_private_key, is_secret_name};
use crate::skill::{File, Place, Skill};
use crate::spec::{DISABLE_MODEL_INVOCATION, Irregularity, USER_INVOCABLE, has_shebang};
use crate::text::Text;

/// How much is read of a file that is not Markdown: enough for a shebang or a key after its certificates.
const HEAD_BYTES: u64 = 16 * 1024;

/// A skill's files, within the limits.
pub(crate) struct Bundle {
    pub place: Place,
    /// Its `SKILL.md`.
    pub bytes: Vec<u8>,
    pub files: Vec<File>,
}

/// Runs every rule about one skill. Returns it unless its description cannot be read.
pub(crate) fn examine(
    Bundle { place, bytes, mut files }: Bundle,
    report: &mut Report,
) -> Option<Skill> {
    let text = Text::decode(bytes);
    let source = Source { path: &place.skill_md, text: &text.content };
    let fence = rules::check_form(source, &text, report);

    let index = Index::new(&files);
    let mut unused = rules::UnusedFiles::new(&files, report);
    unused.mentioned_in(source.text);
    files.retain_mut(|file| check_file(file, &place, &index, &mut unused, report));
    unused.finish(&place, &files, report);

    let fence = fence?;
    rules::check_hidden_unicode(source, report);
    rules::check_body(source, fence.body_start, report);
    rules::check_references(source, fence.body_start, "", &index, report);

    // Writing damaged text back would lose the bytes that could not be decoded.
    let finish =
        |report: &mut Report| text.damage.iter().for_each(|_| report.withdraw_edits(source.path));
    let Some(frontmatter) = rules::check_yaml(source, fence, report) else {
        finish(report);
        return None;
    };
    let document = Document { source, frontmatter: &frontmatter, folder: place.folder.as_deref() };
    rules::check_keys(document, report);
    let name = rules::check_name(document, report);
    let description = rules::check_description(document, report);
    finish(report);

    // A switch that cannot be read is taken to restrict, as its author meant to.
    let permits = |key, permissive| {
        let value = frontmatter.field(key).filter(|field| field.value.kind != ValueKind::Null);
        value.is_none_or(|field| packed::parse_flag(&field.value.text) == Some(permissive))
    };
    let tools = frontmatter.field("allowed-tools").and_then(|field| allowed_tools(field.value));
    Some(Skill {
        name: name?,
        description: description?,
        frontmatter: frontmatter.root.pack(),
        allowed_tools: packed::strings(tools.iter().flatten().map(String::as_str)),
        model_invocable: permits(DISABLE_MODEL_INVOCATION, false),
        user_invocable: permits(USER_INVOCABLE, true),
        irregularity: irregularity(&text, &frontmatter),
        body_start: frontmatter.fence.body_start,
        name_position: frontmatter
            .field("name")
            .map(|name| Position::new(source.text, name.span())),
        text,
        place,
        files,
    })
}

/// Reads as much of a resource as the rules need. Returns whether it belongs in the skill.
fn check_file(
    file: &mut File,
    place: &Place,
    index: &Index,
    unused: &mut rules::UnusedFiles,
    report: &mut Report,
) -> bool {
    let options = report.options;
    let path = place.dir.join(&file.path);
    let (folder, name) = file.path.split_at(file.path.rfind('/').map_or(0, |slash| slash + 1));
    if is_secret_name(name) {
        report.push(rules::secret_file(&path));
        return false;
    }
    let is_markdown = matches!(name.as_bytes(), [.., b'.', b'm' | b'M', b'd' | b'D'])
        && file.size <= options.settings.limits.skill_md.bytes;
    let length = if is_markdown { file.size } else { file.size.min(HEAD_BYTES) };
    let was_in_memory = file.contents.is_some();
    let contents = match file.contents.take() {
        Some(contents) => contents,
        None => match crate::disk::read(&path, length, options) {
            Ok(contents) => Cow::Owned(contents),
            Err(fault) => {
                report.push(*fault);
                return false;
            }
        },
    };
    let head = &contents[..contents.len().min(HEAD_BYTES as usize)];
    if is_private_key(name, head) {
        report.push(rules::secret_file(&path));
        return false;
    }
    rules::check_resource(&path, name, head, report);
    file.executable |= has_shebang(head);
    if was_in_memory || (options.keep_contents && length == file.size) {
        file.contents = Some(contents.clone());
    }
    if is_markdown {
        let text = Text::decode(contents.into_owned());
        let source = Source { path: &path, text: &text.content };
        let body_start = if source.text.starts_with("---") {
            Fence::find(source.text).map_or(0, |fence| fence.body_start)
        } else {
            0
        };
        rules::check_resource_encoding(source, &text, report);
        rules::check_hidden_unicode(source, report);
        rules::check_references(source, body_start, folder, index, report);
        // A linked file may belong to other skills too, for which the edit would be wrong.
        if text.damage.is_some() || file.link_target.is_some() {
            report.withdraw_edits(&path);
        }
        unused.mentioned_in(source.text);
    } else if unused.is_wanted() {
        unused.mentioned_in(&String::from_utf8_lossy(head));
    }
    true
}

fn irregularity(text: &Text, frontmatter: &Frontmatter) -> Option<Irregularity> {
    let Fence { opening, yaml, body_start } = &frontmatter.fence;
    let fences = [&text.content[..yaml.start], &text.content[yaml.end..*body_start]];
    if !text.is_plain() {
        Some(Irregularity::Encoding)
    } else if opening.start > 0 {
        Some(Irregularity::TextBeforeFrontmatter)
    } else if !frontmatter.repairs.is_empty() || !fences.iter().all(|line| line.is_ascii()) {
        Some(Irregularity::RecoveredYaml)
    } else if !frontmatter.duplicates.is_empty() {
        Some(Irregularity::DuplicateKey)
    } else {
        frontmatter.uses_anchors_or_tags(&text.content).then_some(Irregularity::AnchorOrTag)
    }
}
