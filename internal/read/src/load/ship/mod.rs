//! Chooses the files that ship, for the macro, `pack`, `add` and the installer alike.
//! `docs/getting-started.md` has the rules.
//!
//! | To change | Edit |
//! |---|---|
//! | Which names are leftovers, secrets or samples | `names.rs` |
//! | What is left out by default, and for which reason | `Shipping::reason` in `decide.rs` |
//! | What `include` overrides | `Shipping::unless_included` there |
//! | How a `.gitignore` is read | `gitignore.rs` |
//! | Which links are followed, and the limits on size | `walk.rs` |
//! | The reasons, and whether a user is warned of each | `../left_out.rs` |
//! | Which folders and single files count as skills at all | `../find.rs` |

pub(super) mod decide;
pub(super) mod gitignore;
pub(super) mod locked;
pub(super) mod names;
pub(super) mod walk;
