use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;

use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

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
    for &(own, document) in all.iter().filter(|(_, document)| !document.is_record) {
        let dead = document.links.iter().filter_map(|(link, _)| {
            let decode = |text| percent_decode_str(text).decode_utf8_lossy();
            let fragment = decode(link.fragment.as_deref()?).to_lowercase();
            let target = if link.path.is_empty() {
                own.into()
            } else {
                path::normalize(&document.folder, &decode(&link.path))
            };
            let is_dead =
                !anchors.get(&*target)?.contains(&fragment) && !matches!(&*fragment, "" | "top");
            is_dead.then_some((link, fragment, target))
        });
        for (link, fragment, target) in dead.take(MAX_FINDINGS) {
            let message = format!(
                "{} has no heading for {}",
                quoted(&target),
                quoted(&format!("#{fragment}"))
            );
            report
                .at(&document.source, link.span.clone(), message)
                .help("correct the anchor, or remove it");
        }
    }
}

fn anchors(document: &Document) -> HashSet<String> {
    let text = &document.source.text;
    let (mut anchors, mut repeats) = (HashSet::new(), HashMap::<_, usize>::new());
    for heading in &document.headings {
        let title =
            text[heading.clone()].lines().next().unwrap_or_default().trim_matches(['#', ' ']);
        // Of a link in a heading, only the label counts.
        let mut parts = title.split("](");
        let title: String = parts
            .next()
            .into_iter()
            .chain(parts.map(|part| part.split_once(')').unwrap_or_default().1))
            .collect();
        let slug = title
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '\u{fe0f}'), "");
        let count = repeats.entry(slug.clone()).or_default();
        anchors.insert(if *count == 0 { slug } else { format!("{slug}-{count}") });
        *count += 1;
    }
    for (opening, closing) in [("id=\"", '"'), ("name=\"", '"'), ("{#", '}')] {
        anchors.extend(
            text.split(opening)
                .skip(1)
                .filter_map(|rest| Some(rest.split_once(closing)?.0.to_lowercase())),
        );
    }
    anchors
}
