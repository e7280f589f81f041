//! `include_skills!`: checked skills as static data.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use skills_check::load::Skill;
use skills_core::catalog::{self, Format};

use super::blobs::{self, Compression, Stored, path_literal};
use crate::fallback;
use crate::input::Request;
use crate::load::{Build, Loaded, load};

pub(crate) fn skills(input: TokenStream, build: &Build) -> TokenStream {
    let request = match syn::parse2::<Request>(input) {
        Ok(request) => request,
        Err(error) => return fallback::misuse(&error),
    };
    let loaded = load(&request, build);
    let warnings = fallback::warnings(&loaded.warnings, request.span());
    let value = expression(&request, build, &loaded).unwrap_or_else(|errors| errors);
    quote!({ #warnings #value })
}

/// An expression of type `Skills`, or else one that raises the errors.
pub(super) fn expression(
    request: &Request,
    build: &Build,
    loaded: &Loaded,
) -> Result<TokenStream, TokenStream> {
    if !loaded.errors.is_empty() {
        return Err(fallback::errors(&loaded.errors, request.span()));
    }
    tables(request, build, loaded).map_err(|error| fallback::errors(&[error], request.span()))
}

fn tables(
    request: &Request,
    build: &Build,
    Loaded { skills, settings, .. }: &Loaded,
) -> Result<TokenStream, String> {
    let compression = match settings.compress && request.is_release && request.can_inflate {
        true => Compression::Deflate,
        false => Compression::Off,
    };
    let blobs::Blobs { items, mut unincluded, stored } =
        blobs::store(build.fs, skills, compression)?;
    unincluded.extend(settings.manifest.as_deref().map(path_literal).transpose()?);

    let resources = skills.iter().flat_map(|skill| &skill.files);
    let files = resources.zip(&stored).map(|(file, Stored { expression, is_compressed })| {
        let (path, executable) = (&file.path, file.is_executable);
        let unpacked_size = if *is_compressed { file.size as usize } else { 0 };
        quote!(File { path: #path, stored: #expression, unpacked_size: #unpacked_size, executable: #executable })
    });
    let (mut records, mut first_file) = (Vec::new(), 0);
    for skill in skills {
        records.push(record(skill, first_file)?);
        first_file += skill.files.len();
    }
    let catalogs = [Format::Xml, Format::Markdown, Format::List]
        .map(|format| catalog::render(format, skills.iter().filter_map(Skill::catalog_entry)));

    let (runtime, file_count, skill_count) = (&request.runtime, stored.len(), skills.len());
    Ok(quote!({
        #[allow(unused_imports)]
        use #runtime::__private::{self as p, File, Record, bytes, text};
        #(#items)*
        // rustc watches only what is included, and an unused constant adds nothing to the binary.
        // It is one item, because name resolution is quadratic in macros that expand to items.
        const _: &[&[u8]] = &[#(bytes!(#unincluded)),*];
        // One table for all the skills, because rustc is quadratic in the borrows of one static.
        // It is a static of its own, or rustc would walk it again for each skill that points at it.
        static FILES: &[File] = &TABLE;
        static TABLE: [File; #file_count] = [#(#files),*];
        static RECORDS: [Record; #skill_count] = [#(#records),*];
        // Behind a reference, or rustc emits drop code for it, which links in the whole runtime.
        static SKILLS: &[p::Skill; #skill_count] = &p::handles(&RECORDS);
        p::skills(SKILLS, [#(#catalogs),*])
    }))
}

fn record(skill: &Skill, first_file: usize) -> Result<TokenStream, String> {
    let Skill {
        name,
        description,
        frontmatter,
        allowed_tools,
        source,
        body_start,
        model_invocable,
        user_invocable,
        ..
    } = skill;
    let (path, decoded) = (path_literal(&source.path)?, &source.text);
    let is_as_saved =
        |saved: &Vec<u8>| saved.strip_prefix("\u{feff}".as_bytes()) == Some(decoded.as_bytes());
    let (text, original) = match source.original.as_ref().is_none_or(is_as_saved) {
        true => (quote!(text!(#path)), quote!(p::None)),
        false => (quote!(#decoded), quote!(p::Some(bytes!(#path)))),
    };
    let irregularity = match skill.irregularity.map(|kind| format_ident!("{}", format!("{kind:?}")))
    {
        Some(kind) => quote!(p::Some(p::Irregularity::#kind)),
        None => quote!(p::None),
    };
    let end_file = first_file + skill.files.len();
    Ok(quote!(Record {
        name: #name,
        description: #description,
        frontmatter: #frontmatter,
        allowed_tools: #allowed_tools,
        text: #text,
        original: #original,
        body_start: #body_start,
        model_invocable: #model_invocable,
        user_invocable: #user_invocable,
        irregularity: #irregularity,
        files: FILES,
        first_file: #first_file,
        end_file: #end_file,
    }))
}

#[cfg(test)]
mod tests {
    use quote::quote;
    use skills_check::fs::Memory;

    use crate::load::Build;

    const NOTES: &str = "---\nname: notes\ndescription: Lists \"actions\" & owners.\n---\nGo.\n";

    fn expand(skill_md: &'static str) -> String {
        let files = [
            ("app/Cargo.toml", ""),
            ("app/skills/notes/SKILL.md", skill_md),
            ("app/skills/notes/a.txt", "twin"),
            ("app/skills/notes/b.txt", "twin"),
            ("app/skills/notes/run", "#!/bin/sh\n"),
        ];
        let fs = Memory::from_iter(files.map(|(path, text)| (path, text.as_bytes())));
        let build = Build { fs: &fs, package_dir: Some("app".into()), has_build_script: true };
        super::skills(quote!([runtime] plain debug ["skills"]), &build).to_string()
    }

    #[cfg(unix)]
    #[test]
    fn a_skill_becomes_static_data_with_each_file_once() {
        let expected = quote! {{
            {
                #[allow(unused_imports)]
                use runtime::__private::{self as p, File, Record, bytes, text};
                static BLOB0: [u8; 4usize] = *bytes!("app/skills/notes/a.txt");
                const _: &[&[u8]] = &[bytes!("app/skills/notes/b.txt"), bytes!("app/Cargo.toml")];
                static FILES: &[File] = &TABLE;
                static TABLE: [File; 3usize] = [
                    File {
                        path: "a.txt",
                        stored: &BLOB0,
                        unpacked_size: 0usize,
                        executable: false
                    },
                    File {
                        path: "b.txt",
                        stored: &BLOB0,
                        unpacked_size: 0usize,
                        executable: false
                    },
                    File {
                        path: "run",
                        stored: bytes!("app/skills/notes/run"),
                        unpacked_size: 0usize,
                        executable: true
                    }
                ];
                static RECORDS: [Record; 1usize] = [Record {
                    name: "notes",
                    description: "Lists \"actions\" & owners.",
                    frontmatter: "s4:names5:notess11:descriptions25:Lists \"actions\" & owners.",
                    allowed_tools: "",
                    text: text!("app/skills/notes/SKILL.md"),
                    original: p::None,
                    body_start: 59usize,
                    model_invocable: true,
                    user_invocable: true,
                    irregularity: p::None,
                    files: FILES,
                    first_file: 0usize,
                    end_file: 3usize,
                }];
                static SKILLS: &[p::Skill; 1usize] = &p::handles(&RECORDS);
                p::skills(
                    SKILLS,
                    [
                        "<available_skills>\n<skill>\n<name>notes</name>\n<description>Lists \"actions\" &amp; owners.</description>\n</skill>\n</available_skills>",
                        "## Available Skills\n\nWhen a task matches a description, load that skill with the `load_skill` tool.\n\n- notes: Lists \"actions\" & owners.",
                        "  - notes: Lists \"actions\" & owners."
                    ]
                )
            }
        }};
        assert_eq!(expand(NOTES), expected.to_string());
    }

    #[test]
    fn an_error_takes_the_place_of_the_data() {
        let expansion = expand("No frontmatter.");
        assert!(expansion.contains(r#"compile_error ! ("[missing-frontmatter] this file has no"#));
        assert!(!expansion.contains("RECORDS"), "{expansion}");
    }
}
