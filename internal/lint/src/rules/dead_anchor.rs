use std::collections::{HashMap, HashSet};

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_read::load::{Document, LoadedSkill, decode};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::syntax::markdown::Link;

rule! {
    /// The `#anchor` of a link matches no heading of the file that it leads to.
    ///
    /// The heading was probably renamed. Anchors are made as GitHub makes them.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// See [the steps](#steps).
    ///
    /// ## What to do
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// See [the steps](#what-to-do).
    ///
    /// ## What to do
    /// ```
    "dead-anchor", Allow;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let resources =
        skill.files.iter().filter_map(|file| Some((file.path.as_str(), file.document()?)));
    let all: Vec<_> = skill.body.iter().map(|body| (SKILL_MD, body)).chain(resources).collect();
    let anchors: HashMap<_, _> =
        all.iter().map(|&(path, document)| (path, anchors(document))).collect();
    for &(path, document) in &all {
        let links = document.markdown().links.iter();
        let dead = links.filter_map(|link| Some((link, why_dead(link, path, &anchors)?)));
        for (link, message) in dead.take(MAX_FINDINGS) {
            report
                .at(&document.file, link.span.clone(), message)
                .help("correct the anchor, or remove it");
        }
    }
}

/// The message for `link`, which is in the file at `path`, if its anchor is dead. A link to a file
/// that is not in `anchors` is for other rules.
fn why_dead(link: &Link, path: &str, anchors: &HashMap<&str, HashSet<String>>) -> Option<String> {
    let fragment = decode(link.fragment.as_deref()?).to_lowercase();
    let (folder, own_name) = path::split(path);
    let written = if link.path.is_empty() { own_name.into() } else { decode(&link.path) };
    let file = path::normalize(folder, &written);
    if anchors.get(&*file)?.contains(&fragment) || matches!(&*fragment, "" | "top") {
        return None;
    }
    Some(format!("{} has no heading for {}", quoted(&file), quoted(&format!("#{fragment}"))))
}

fn anchors(document: &Document) -> HashSet<String> {
    let text = &document.file.text;
    let mut anchors = HashSet::new();
    let mut repeats = HashMap::<_, usize>::new();
    for heading in &document.markdown().headings {
        let slug = slug(&text[heading.clone()]);
        let count = repeats.entry(slug.clone()).or_default();
        anchors.insert(if *count == 0 { slug } else { format!("{slug}-{count}") });
        *count += 1;
    }
    for (opening, closing) in [("id=\"", '"'), ("name=\"", '"'), ("{#", '}')] {
        for rest in text.split(opening).skip(1) {
            if let Some((anchor, _)) = rest.split_once(closing) {
                anchors.insert(anchor.to_lowercase());
            }
        }
    }
    anchors
}

/// The anchor that a heading gets.
fn slug(heading: &str) -> String {
    let title = heading.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
    // Of a link in a heading, only the label counts.
    let mut parts = title.split("](");
    let mut visible = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (_, after_target) = part.split_once(')').unwrap_or_default();
        visible += after_target;
    }
    let is_dropped = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '\u{fe0f}');
    visible.to_lowercase().replace(' ', "-").replace(is_dropped, "")
}
