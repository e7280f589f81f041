//! Chooses the files that ship, for the macro, `pack`, `add` and the installer alike.
//! `docs/getting-started.md` has the rules.
//!
//! | To change | Edit |
//! |---|---|
//! | Which names are leftovers, secrets or samples | `names.rs` |
//! | What is left out by default, and what `include` and `exclude` override | `Shipping::judge` in `decide.rs` |
//! | How a `.gitignore` is read | `gitignore.rs` |
//! | Which links are followed, and the limits on size | `walk.rs` |
//! | The reasons that a user is shown | `../left_out.rs` |

pub(super) mod decide;
pub(super) mod gitignore;
pub(super) mod locked;
pub(super) mod names;
pub(super) mod walk;
