//! The declarative halves of the macros. They pass on `$crate`, which survives a renamed
//! dependency, and the build profile and features, which a procedural macro cannot see.

/// Checks a directory of skills at compile time, and embeds it as [`Skills`](crate::Skills).
///
/// Each path is relative to the package's `Cargo.toml`. It names a parent folder, with or without
/// category folders in it, one skill's folder, or one Markdown file, or is a glob of those, such as
/// `builtins/*.md`. `$NAME` in it is a variable of the build, as in
/// `include_skills!("skills", "$OUT_DIR/generated")`. Without a path, the `dirs` setting is used,
/// which is `["skills"]` by default.
///
/// ```
/// use skills_runtime::{Format, Skills, include_skills};
///
/// static SKILLS: Skills = include_skills!("skills");
/// const CATALOG: &str = SKILLS.catalog(Format::Xml);
///
/// assert!(CATALOG.starts_with("<available_skills>"));
/// assert!(SKILLS.get("code-review").is_some());
/// ```
///
/// # Errors
///
/// Each finding of a rule at `deny` is a compile error. Those at `warn` come in one warning, which
/// `-D warnings` does not make fatal. Set levels in `[package.metadata.skills.lints]`. The rules that
/// only give advice are run by `cargo skills check`, and here with the feature `lint`.
///
/// # Limits
///
/// - Cargo notices an added file only if a build script watches the directory. `cargo skills init`
///   writes one.
/// - Cargo misses a few other changes, which "Rebuilds" in `docs/getting-started.md` lists.
/// - Warnings are raised through the `deprecated` lint, so `#![forbid(deprecated)]` makes them errors.
#[macro_export]
macro_rules! include_skills {
    ($($path:tt)*) => {{
        #[cfg(debug_assertions)]
        static EMBEDDED: $crate::Skills = $crate::__call!(embed debug [$($path)*]);
        #[cfg(not(debug_assertions))]
        static EMBEDDED: $crate::Skills = $crate::__call!(embed release [$($path)*]);
        EMBEDDED
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __embed_enum {
    ($($input:tt)*) => {
        #[cfg(debug_assertions)]
        $crate::__call! { embed_enum debug $($input)* }
        #[cfg(not(debug_assertions))]
        $crate::__call! { embed_enum release $($input)* }
    };
}

#[cfg(feature = "compress")]
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($name:ident $($input:tt)*) => { $crate::__private::$name! { [$crate] inflates $($input)* } };
}

#[cfg(not(feature = "compress"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($name:ident $($input:tt)*) => { $crate::__private::$name! { [$crate] plain $($input)* } };
}
