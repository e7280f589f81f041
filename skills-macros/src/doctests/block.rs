//! Turns one Rust block into the Markdown of a test that is compiled, and never run.

use skills_read::syntax::markdown::FencedBlock;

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

    /// The test of the whole block.
    pub fn whole_test(&self) -> String {
        // An attribute of the crate must stay on top, outside any function.
        let (mut lines, body): (Vec<_>, Vec<_>) =
            self.located_lines().into_iter().partition(|line| bare(line).starts_with("#!["));
        lines.push(self.completed(&body.join("\n")));

        let mode = if self.must_fail() { "compile_fail" } else { "no_run" };
        let edition = self.attributes.iter().find(|word| word.starts_with("edition20"));
        let info = format!("{mode},{}", edition.unwrap_or(&"rust"));
        fenced(&info, &lines.join("\n"))
    }

    /// `body`, with what it needs around it to compile.
    fn completed(&self, body: &str) -> String {
        let code = &self.block.code;
        let last_line = code.lines().map(bare).rfind(|line| !line.is_empty()).unwrap_or_default();
        let has_main = code.lines().map(bare).any(starts_main);
        // Rustdoc's own `main` is not async, and returns nothing.
        let returns_or_awaits =
            code.contains('?') || code.contains(".await") || last_line.ends_with("(())");
        if returns_or_awaits && !has_main {
            in_async_function(body, last_line)
        } else if last_line.ends_with([';', '}']) {
            format!("{body}{LAST_ITEM}")
        } else {
            format!("{body}\n;{LAST_ITEM}")
        }
    }

    /// The test of its `use` statements for the crate called `name`, if it has any.
    pub fn imports_test(&self, name: &str) -> Option<String> {
        if self.must_fail() {
            return None;
        }
        let mut test = String::new();
        // While a brace is open, the import goes on in the next line.
        let mut open_braces = 0_usize;
        for (line, number) in self.numbered_lines() {
            for code in bare(line).split_terminator(';').map(str::trim) {
                let goes_on_with_import = open_braces > 0;
                if !goes_on_with_import && !starts_import(code, name) {
                    continue;
                }
                let code = without_dots(code);
                open_braces += code.matches('{').count();
                open_braces = open_braces.saturating_sub(code.matches('}').count());
                let ends_import = open_braces == 0;

                // Each import gets a block of its own, and a semicolon, which a fragment may lack.
                let opening = if goes_on_with_import { "" } else { "{ " };
                let closing = if ends_import { "; }" } else { "" };
                test += &format!("{opening}{code}{closing} // {}:{number}\n", self.file);
            }
        }
        if test.is_empty() {
            return None;
        }
        Some(fenced("no_run", &(test + LAST_ITEM)))
    }

    /// Each line with its place in a comment, which the compiler then shows beside an error.
    fn located_lines(&self) -> Vec<String> {
        let mut quotes = 0;
        let mut lines = Vec::new();
        for (line, number) in self.numbered_lines() {
            quotes += string_quotes(line);
            let ends_in_string = quotes % 2 == 1;
            if matches!(bare(line), "#[test]" | "#[cfg(test)]") {
                // The compiler would skip the item below it.
                lines.push(String::new());
            } else if ends_in_string || matches!(line.trim(), "" | "#") {
                lines.push(line.to_owned());
            } else {
                lines.push(format!("{line} // {}:{number}", self.file));
            }
        }
        lines
    }

    /// Each line with its number in the file.
    fn numbered_lines(&self) -> impl Iterator<Item = (&str, usize)> {
        self.block.code.lines().zip(self.block.first_line..)
    }

    fn must_fail(&self) -> bool {
        self.attributes.contains(&"compile_fail")
    }
}

/// `body` in a place where it can use `?` and `.await`.
fn in_async_function(body: &str, last_line: &str) -> String {
    const ANY_ERROR: &str = "Box<dyn ::std::error::Error>";
    let statements = if last_line.starts_with("Ok::<") {
        // The block names its own error type.
        format!("let _result = async {{\n{body}\n}};")
    } else if last_line == "Ok(())" {
        let give_type = format!("let _: ::std::result::Result<(), {ANY_ERROR}> = _result;");
        format!("let _result = async {{\n{body}\n}}.await; {give_type}")
    } else {
        let succeed = format!("::std::result::Result::Ok::<(), {ANY_ERROR}>(())");
        format!("let _result = async {{\n{body}\n; {succeed} }};")
    };
    format!("async fn example() {{ {statements} }}")
}

/// An import without the dots that stand for more names.
fn without_dots(import: &str) -> String {
    import.replace('…', "...").replace("::...", "::{}").replace("...,", "").replace("...", "")
}

/// How many of the quotes in `line` open or close a string.
fn string_quotes(line: &str) -> usize {
    if line.trim_start().starts_with("//") {
        return 0;
    }
    let unescaped = line.replace(r"\\", "").replace(r#"\""#, "").replace(r#"'"'"#, "");
    unescaped.matches('"').count()
}

fn starts_main(code: &str) -> bool {
    code.trim_start_matches("pub ").trim_start_matches("async ").starts_with("fn main(")
}

/// `line` without its indent, its comment, and the `#` that hides it.
fn bare(line: &str) -> &str {
    line.trim().trim_start_matches("# ").split("//").next().unwrap_or_default().trim()
}

fn starts_import(code: &str, name: &str) -> bool {
    let code = code.trim_start_matches("pub(crate) ").trim_start_matches("pub ");
    let Some(path) = code.strip_prefix("use ") else { return false };
    let first_segment = path.trim_start_matches([' ', ':']).split([':', ' ']).next();
    first_segment == Some(name)
}

/// The fence is longer than any in `code`, so no text of a skill can become a test that is run.
fn fenced(info: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 3);
    format!("{fence}{info}\n{code}\n{fence}\n")
}
