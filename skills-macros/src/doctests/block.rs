//! Turns one Rust block into the Markdown of a test that is compiled, and never run.

use skills_check::syntax::markdown::FencedBlock;

/// Rustdoc drops a comment that follows the last statement.
const LAST_ITEM: &str = "\nconst _: () = ();";

pub(super) struct RustBlock<'a> {
    block: &'a FencedBlock,
    /// Its file, in characters that cannot end a comment or a string.
    file: String,
    attributes: Vec<&'a str>,
}

impl<'a> RustBlock<'a> {
    /// `None` if `block` is not marked as Rust, or is marked `ignore`.
    pub fn new(block: &'a FencedBlock, file: &str) -> Option<Self> {
        let words = block.info.split([',', ' ', '\t', ':', '{', '}', '.']);
        let mut words = words.filter(|word| !word.is_empty());
        let language = words.next()?.to_lowercase();
        let attributes: Vec<_> = words.collect();
        if !matches!(&*language, "rust" | "rs") || attributes.contains(&"ignore") {
            return None;
        }
        let file = file.replace(|c: char| !c.is_alphanumeric() && !"/.-_ ".contains(c), "?");
        Some(Self { block, file, attributes })
    }

    pub fn whole(&self) -> String {
        let statements: Vec<_> =
            self.block.code.lines().map(bare).filter(|line| !line.is_empty()).collect();
        let has_main = statements.iter().any(|line| {
            line.trim_start_matches("pub ").trim_start_matches("async ").starts_with("fn main(")
        });
        let last = statements.last().copied().unwrap_or_default();
        let (for_crate, lines): (Vec<_>, Vec<_>) =
            self.located_lines().into_iter().partition(|line| bare(line).starts_with("#!["));
        let mut lines = lines.join("\n");
        // Rustdoc's own `main` is not async, and returns nothing.
        if !has_main
            && (self.block.code.contains('?')
                || self.block.code.contains(".await")
                || last.ends_with("(())"))
        {
            let end = if last.starts_with("Ok::<") {
                "}; }"
            } else if last == "Ok(())" {
                "}.await; let _: ::std::result::Result<(), Box<dyn ::std::error::Error>> = _result; }"
            } else {
                "; ::std::result::Result::Ok::<(), Box<dyn ::std::error::Error>>(()) }; }"
            };
            lines = format!("async fn example() {{ let _result = async {{\n{lines}\n{end}");
        } else if last.ends_with([';', '}']) {
            lines += LAST_ITEM;
        } else {
            lines += &format!("\n;{LAST_ITEM}");
        }
        let mode =
            if self.attributes.contains(&"compile_fail") { "compile_fail" } else { "no_run" };
        let edition = self.attributes.iter().find(|word| word.starts_with("edition20"));
        fenced(
            &format!("{mode},{}", edition.unwrap_or(&"rust")),
            &[for_crate, vec![lines]].concat().join("\n"),
        )
    }

    /// The test of its `use` statements for the crate called `name`, if it has any.
    pub fn imports_of(&self, name: &str) -> Option<String> {
        if self.attributes.contains(&"compile_fail") {
            return None;
        }
        let mut test = String::new();
        let mut open_braces = None;
        for (line, number) in self.block.code.lines().zip(self.block.first_line..) {
            for code in bare(line).split_terminator(';').map(str::trim) {
                if open_braces.is_none() && !starts_import(code, name) {
                    continue;
                }
                // A fragment may leave out the semicolon, or have dots for more names.
                let code = code
                    .replace('…', "...")
                    .replace("::...", "::{}")
                    .replace("...,", "")
                    .replace("...", "");
                let opening = if open_braces.is_none() { "{ " } else { "" };
                let depth = (open_braces.unwrap_or(0) + code.matches('{').count())
                    .saturating_sub(code.matches('}').count());
                open_braces = Some(depth).filter(|&depth| depth > 0);
                let closing = if depth == 0 { "; }" } else { "" };
                test += &format!("{opening}{code}{closing} // {}:{number}\n", self.file);
            }
        }
        (!test.is_empty()).then(|| fenced("no_run", &(test + LAST_ITEM)))
    }

    /// Each line with its place in a comment, which the compiler then shows beside an error.
    fn located_lines(&self) -> Vec<String> {
        let mut quotes = 0;
        let mut lines = Vec::new();
        for (line, number) in self.block.code.lines().zip(self.block.first_line..) {
            let code = if line.trim_start().starts_with("//") { "" } else { line };
            let unescaped = code.replace("\\\\", "").replace("\\\"", "").replace("'\"'", "");
            quotes += unescaped.matches('"').count();
            let is_in_string = quotes % 2 == 1;
            if matches!(bare(line), "#[test]" | "#[cfg(test)]") {
                // The compiler would skip the item below it.
                lines.push(String::new());
            } else if is_in_string || matches!(line.trim(), "" | "#") {
                lines.push(line.to_owned());
            } else {
                lines.push(format!("{line} // {}:{number}", self.file));
            }
        }
        lines
    }
}

/// `line` without its indent, its comment, and the `#` that hides it.
fn bare(line: &str) -> &str {
    line.trim().trim_start_matches("# ").split("//").next().unwrap_or_default().trim()
}

fn starts_import(code: &str, name: &str) -> bool {
    let code = code.trim_start_matches("pub(crate) ").trim_start_matches("pub ");
    let Some(path) = code.strip_prefix("use ") else { return false };
    path.trim_start_matches([' ', ':']).split([':', ' ']).next() == Some(name)
}

/// The fence is longer than any in `code`, so no text of a skill can become a test that is run.
fn fenced(info: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 3);
    format!("{fence}{info}\n{code}\n{fence}\n")
}
