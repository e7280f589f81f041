//! Writes checked skills as static data.
//!
//! The data is written as text and lexed once by rustc. Building it token by token in this
//! unoptimized crate is several times slower.

use std::fmt::Write;

use proc_macro::{Literal, TokenStream};
use skills_core::catalog::{self, Entry, Format};
use skills_core::escape::rust_string;
use skills_core::skill::{File, Skill};

use crate::blobs::{self, Stored, path_literal};
use crate::findings;
use crate::input::Request;
use crate::load::{Checked, load};
use crate::tokens::template;

pub(crate) fn expand(request: &Request) -> TokenStream {
    let mut checked = load(request);
    let warnings = findings::warnings(&checked.warnings, request.span);
    let value = expression(request, &mut checked)
        .unwrap_or_else(|| findings::errors(&checked.errors, request.span));
    template("{ $warnings $value }", &[("warnings", &warnings), ("value", &value)])
}

/// An expression of type `Skills`, unless there are errors. Any new one is added to `checked`.
pub(crate) fn expression(request: &Request, checked: &mut Checked) -> Option<TokenStream> {
    if !checked.errors.is_empty() {
        return None;
    }
    let block = block(checked, request.is_release).and_then(|text| {
        let tokens = text.parse::<TokenStream>();
        tokens.map_err(|error| format!("cannot generate code for these skills: {error}"))
    });
    let block = block.map_err(|error| checked.errors.push(error)).ok()?;
    let code = "{
        #[allow(unused_imports)]
        use $runtime::__private::{self as p, File, Record, bytes, text};
        $block
    }";
    Some(template(code, &[("runtime", &request.runtime), ("block", &block)]))
}

fn block(Checked { skills, options, .. }: &Checked, is_release: bool) -> Result<String, String> {
    let blobs = blobs::store(skills, options.settings.compress && is_release)?;
    let mut out = blobs.items;
    let count = skills.len();
    // rustc tracks only what is included, and an unused constant adds nothing to the binary. It is
    // one item because name resolution is quadratic in macros that expand to items.
    let manifest = path_literal(&options.settings.manifest)?;
    let _ = write!(out, "const _:&[&[u8]]=&[{}bytes!(\"{manifest}\")];", blobs.unincluded);
    // One table for all the skills, because rustc is quadratic in the borrows of one static.
    // It is a static of its own, or rustc would walk it again for each skill that points at it.
    let files = blobs.stored.len();
    let _ = write!(out, "static FILES:&[File]=&TABLE;static TABLE:[File;{files}]=[");
    for (file, stored) in skills.iter().flat_map(|skill| &skill.files).zip(&blobs.stored) {
        write_file(file, stored, &mut out);
    }
    let _ = write!(out, "];static RECORDS:[Record;{count}]=[");
    let mut first_file = 0;
    for skill in skills {
        write_record(skill, first_file, &mut out)?;
        first_file += skill.files.len();
    }
    // Behind a reference, or rustc emits drop code for it, which links in the whole runtime.
    let _ =
        write!(out, "];static SKILLS:&[p::Skill;{count}]=&p::handles(&RECORDS);p::skills(SKILLS,[");
    for format in [Format::Xml, Format::Markdown, Format::List] {
        let listed = skills.iter().filter(|skill| skill.model_invocable);
        let entries = listed.map(|skill| Entry {
            name: &skill.name,
            description: &skill.description,
            location: None,
        });
        let _ = write!(out, "{},", Literal::string(&catalog::render(format, entries)));
    }
    Ok(out + "])")
}

fn write_record(skill: &Skill, first_file: usize, out: &mut String) -> Result<(), String> {
    let path = path_literal(&skill.place.skill_md)?;
    let content = &skill.text.content;
    let is_plain =
        |saved: &Vec<u8>| saved.strip_prefix("\u{feff}".as_bytes()) == Some(content.as_bytes());
    let (text, original) = match skill.text.original.as_ref().is_none_or(is_plain) {
        true => (format!("text!(\"{path}\")"), "p::None".into()),
        false => (Literal::string(content).to_string(), format!("p::Some(bytes!(\"{path}\"))")),
    };
    let irregularity = match skill.irregularity {
        Some(irregularity) => format!("p::Some(p::Irregularity::{irregularity:?})"),
        None => "p::None".into(),
    };
    let _ = write!(
        out,
        "Record{{name:\"{}\",description:\"{}\",frontmatter:\"{}\",allowed_tools:\"{}\",text:{text},\
         original:{original},body_start:{},model_invocable:{},user_invocable:{},\
         irregularity:{irregularity},files:FILES,first_file:{first_file},end_file:{}}},",
        rust_string(&skill.name),
        rust_string(&skill.description),
        rust_string(&skill.frontmatter),
        rust_string(&skill.allowed_tools),
        skill.body_start,
        skill.model_invocable,
        skill.user_invocable,
        first_file + skill.files.len(),
    );
    Ok(())
}

fn write_file(file: &File, Stored { expression, is_compressed }: &Stored, out: &mut String) {
    let unpacked_size = if *is_compressed { file.size } else { 0 };
    let _ = write!(
        out,
        "File{{path:\"{}\",stored:{expression},unpacked_size:{unpacked_size},executable:{}}},",
        rust_string(&file.path),
        file.executable,
    );
}
