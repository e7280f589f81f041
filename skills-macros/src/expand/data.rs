//! `include_skills!`: checked skills as static data.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use skills_check::load::{Skill, ignore_files};
use skills_core::catalog::{self, Format};

use super::blobs::{self, Compression, Stored, is_watchable, path_literal};
use super::checkout::checkout;
use super::table::{Rows, Table};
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

fn tables(request: &Request, build: &Build, loaded: &Loaded) -> Result<TokenStream, String> {
    let Loaded { skills, settings, .. } = loaded;
    let compression = match settings.compress && request.is_release && request.can_inflate {
        true => Compression::Deflate,
        false => Compression::Off,
    };
    let table = Table::of(skills, settings.package_dir());
    let blobs::Blobs { items, mut unincluded, stored } =
        blobs::store(build.fs, &table.files, compression)?;
    let stamped =
        skills.iter().map(|skill| &skill.source).filter(|source| !source.stamps.is_empty());
    unincluded.extend(stamped.map(|source| &source.path).chain(&settings.manifests).cloned());
    unincluded.extend(loaded.real_sources.iter().flat_map(|dir| ignore_files(build.fs, dir)));
    unincluded.retain(|path| is_watchable(path));
    let unincluded =
        unincluded.iter().map(|path| path_literal(path)).collect::<Result<Vec<_>, _>>()?;
    let variables = settings.variables.keys();

    let rows = table.paths.iter().zip(&table.files).zip(&stored);
    let files = rows.map(|((path, (_, file)), Stored { expression, is_compressed })| {
        let executable = file.is_executable;
        let unpacked_size = if *is_compressed { file.size as usize } else { 0 };
        quote!(File { path: #path, stored: #expression, unpacked_size: #unpacked_size, executable: #executable })
    });
    let records = skills.iter().zip(&table.rows).map(|(skill, rows)| record(skill, rows));
    let records = records.collect::<Result<Vec<_>, _>>()?;
    let origin = if request.is_release { quote!(p::None) } else { sources(loaded)? };
    let catalogs = [Format::Xml, Format::Markdown, Format::List]
        .map(|format| catalog::render(format, skills.iter().filter_map(Skill::catalog_entry)));

    let checkout = checkout(build, loaded);
    let (runtime, file_count, skill_count) = (&request.runtime, stored.len(), skills.len());
    Ok(quote!({
        #[allow(unused_imports)]
        use #runtime::__private::{self as p, File, Record, bytes, text};
        #(#items)*
        // rustc watches only what is included, and an unused constant adds nothing to the binary.
        // It is one item, because name resolution is quadratic in macros that expand to items.
        const _: &[&[u8]] = &[#(bytes!(#unincluded)),*];
        #(const _: &str = ::core::env!(#variables);)*
        // One table for all the skills, because rustc is quadratic in the borrows of one static.
        // It is a static of its own, or rustc would walk it again for each skill that points at it.
        static FILES: &[File] = &TABLE;
        static TABLE: [File; #file_count] = [#(#files),*];
        #[allow(dead_code)]
        static USUAL: Record = Record { files: FILES, checkout: #checkout, ..p::USUAL };
        static RECORDS: [Record; #skill_count] = [#(#records),*];
        // Behind a reference, or rustc emits drop code for it, which links in the whole runtime.
        static SKILLS: &[p::Skill; #skill_count] = &p::handles(&RECORDS);
        p::skills(SKILLS, [#(#catalogs),*], #origin, [::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_PKG_VERSION")])
    }))
}

/// Where the skills came from, for `Registry::live`.
fn sources(Loaded { settings, sources, .. }: &Loaded) -> Result<TokenStream, String> {
    let package_dir = path_literal(settings.package_dir())?;
    let (names, values) = (settings.variables.keys(), settings.variables.values());
    Ok(quote! {
        p::Some(&p::Sources { package_dir: #package_dir, dirs: &[#(#sources),*], variables: &[#((#names, #values)),*] })
    })
}

/// Only what differs from `USUAL` is written, because each token costs the macro time.
fn record(skill: &Skill, Rows { own, shared }: &Rows) -> Result<TokenStream, String> {
    let Skill { name, description, frontmatter, allowed_tools, source, body_start, links, .. } =
        skill;
    let (path, decoded) = (path_literal(&source.path)?, &source.text);
    let is_as_saved =
        |saved: &Vec<u8>| saved.strip_prefix("\u{feff}".as_bytes()) == Some(decoded.as_bytes());
    let text = match (&source.original, source.stamps.is_empty() && is_watchable(&source.path)) {
        (original, true) if original.as_ref().is_none_or(is_as_saved) => {
            quote!(text: text!(#path),)
        }
        (_, true) => quote!(text: #decoded, original: p::Some(bytes!(#path)),),
        (None, false) => quote!(text: #decoded,),
        (Some(filled), false) => {
            let filled = Literal::byte_string(filled);
            quote!(text: #decoded, original: p::Some(#filled),)
        }
    };
    let irregularity = skill.irregularity.map(|kind| format_ident!("{}", format!("{kind:?}")));
    let range = |rows: &Range<usize>| (!rows.is_empty()).then_some([rows.start, rows.end]);
    let unusual = [
        (!allowed_tools.is_empty()).then(|| quote!(allowed_tools: #allowed_tools,)),
        (!skill.model_invocable).then(|| quote!(model_invocable: false,)),
        (!skill.user_invocable).then(|| quote!(user_invocable: false,)),
        irregularity.map(|kind| quote!(irregularity: p::Some(p::Irregularity::#kind),)),
        skill.place.category.as_ref().map(|category| quote!(category: #category,)),
        (!links.is_empty()).then(|| quote!(links: #links,)),
        range(own).map(|[start, end]| quote!(own: (#start, #end),)),
        range(shared).map(|[start, end]| quote!(shared: (#start, #end),)),
    ];
    Ok(quote! {
        Record {
            name: #name,
            description: #description,
            frontmatter: #frontmatter,
            body_start: #body_start,
            #text
            #(#unusual)*
            ..USUAL
        }
    })
}

#[cfg(all(test, unix))]
mod tests {
    use quote::quote;
    use skills_check::fs::Memory;

    use crate::load::Build;

    const NOTES: &str = "---\nname: notes\ndescription: Lists \"actions\" & owners.\n---\nGo.\n";

    fn expand(skill_md: &'static str) -> String {
        let files = [
            ("/app/Cargo.toml", ""),
            ("/app/skills/notes/SKILL.md", skill_md),
            ("/app/skills/notes/a.txt", "twin"),
            ("/app/skills/notes/b.txt", "twin"),
            ("/app/skills/notes/run", "#!/bin/sh\n"),
        ];
        let fs = Memory::from_iter(files.map(|(path, text)| (path, text.as_bytes())));
        let build = Build {
            fs: &fs,
            variable: |name| {
                ["CARGO_MANIFEST_DIR", "OUT_DIR"].contains(&name).then(|| "/app".into())
            },
        };
        super::skills(quote!([runtime] plain release ["skills"]), &build).to_string()
    }

    #[test]
    fn a_skill_becomes_static_data_with_each_file_once() {
        let expected = quote! {{
            {
                #[allow(unused_imports)]
                use runtime::__private::{self as p, File, Record, bytes, text};
                static BLOB0: [u8; 4usize] = *bytes!("/app/skills/notes/a.txt");
                const _: &[&[u8]] = &[bytes!("/app/Cargo.toml"), bytes!("/app/skills/notes/b.txt")];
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
                        stored: bytes!("/app/skills/notes/run"),
                        unpacked_size: 0usize,
                        executable: true
                    }
                ];
                #[allow(dead_code)]
                static USUAL: Record = Record { files: FILES, checkout: p::None, ..p::USUAL };
                static RECORDS: [Record; 1usize] = [Record {
                    name: "notes",
                    description: "Lists \"actions\" & owners.",
                    frontmatter: "s4:names5:notess11:descriptions25:Lists \"actions\" & owners.",
                    body_start: 59usize,
                text: text!("/app/skills/notes/SKILL.md"),
                own: (0usize, 3usize),
                ..USUAL
            }];
                static SKILLS: &[p::Skill; 1usize] = &p::handles(&RECORDS);
                p::skills(
                    SKILLS,
                    [
                        "<available_skills>\n<skill>\n<name>notes</name>\n<description>Lists \"actions\" &amp; owners.</description>\n</skill>\n</available_skills>",
                        "## Available Skills\n\nWhen a task matches a description, load that skill with the `load_skill` tool.\n\n- notes: Lists \"actions\" & owners.",
                        "  - notes: Lists \"actions\" & owners."
                    ], p::None,
                [::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_PKG_VERSION")]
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
