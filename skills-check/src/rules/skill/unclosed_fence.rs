use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::Report;

rule! {
    /// A code block is never closed.
    ///
    /// The rest of the file then reads as code. This also happens when a block has another inside
    /// it, and the outer fence is not the longer one.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ~~~sh
    /// ls notes
    ///
    /// Then list each action.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ~~~sh
    /// ls notes
    /// ~~~
    ///
    /// Then list each action.
    /// ```
    "unclosed-fence", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for Document { source, blocks, .. } in skill.documents() {
        let Some(last) = blocks.last().filter(|block| source.text[block.end..].trim().is_empty())
        else {
            continue;
        };
        let block = source.text[last.clone()].trim_end();
        let Some(mark) =
            block.chars().next().filter(|_| block.starts_with("```") || block.starts_with("~~~"))
        else {
            continue;
        };
        let fence = &block[..block.len() - block.trim_start_matches(mark).len()];
        let closing = block
            .rsplit_once('\n')
            .map_or("", |(_, line)| line.trim_start_matches([' ', '\t', '>']));
        if !closing.starts_with(fence) || !closing.trim_start_matches(mark).is_empty() {
            let opening = last.start..last.start + fence.len();
            report
                .at(source, opening, "this code block is never closed")
                .help("close it; if a block has another inside, make the outer fences longer");
        }
    }
}
