//! One typed view of any value, for work that is the same in every format.
//!
//! [`Tree::tree`] shows a file, or any record in it, as a [`Value`]: a number, text, a name, a
//! reference, a list, or a record with its [`Schema`]. The view borrows, so it costs nothing
//! until it is read. Its paths are those of the JSON form, of findings and of the byte map. How a
//! file is spelt stands apart from what it means, in fields for which [`Field::is_spelling`] holds.
//!
//! ```
//! use worldcodec::tree::{Tree, Value};
//! use worldcodec::wdl::{Expansion, Tile, Wdl};
//!
//! let mut map = Wdl::new(Expansion::Wotlk);
//! map.insert_tile(32, 48, Tile::new(Expansion::Wotlk))?;
//!
//! map.set_at("tiles[0].outer[3][4]", 120)?;
//! assert_eq!(map.tile(32, 48).unwrap().outer[3][4], 120);
//! assert_eq!(map.tree().get("tiles[0].y")?, Value::Integer(48));
//!
//! let error = map.set_at("tiles[0].outer[3][4]", 40_000).unwrap_err();
//! assert_eq!(error.path(), "tiles[0].outer[3][4]");
//! # Ok::<(), worldcodec::Error>(())
//! ```
//!
//! A reference is a variant of its own, so listing those of a fragment needs no knowledge of its type:
//!
//! ```
//! use worldcodec::tree::{Reference, Tree};
//! use worldcodec::wld::{Material, MaterialPalette, Wld};
//!
//! let (mut wld, mut palette) = (Wld::new(), MaterialPalette::default());
//! let [grass, rock] = [(); 2].map(|()| wld.push(Material::default()));
//! palette.materials = vec![rock.into(), grass.into()];
//! let palette = wld.push(palette);
//!
//! let references = wld.get(palette).unwrap().tree().references();
//! let listed: Vec<_> = references.into_iter().map(|(path, to)| (path.to_string(), to)).collect();
//! assert_eq!(listed[0], ("materials[0]".into(), Reference::Id(rock.0)));
//! assert_eq!(listed[1], ("materials[1]".into(), Reference::Id(grass.0)));
//! ```

mod containers;
mod declaration;
pub(crate) mod edit;
mod equality;
mod leaves;
pub(crate) mod node;
mod path;
pub(crate) mod schema;
pub(crate) mod tagged;
mod value;
mod walk;

pub(crate) use declaration::named_bits;
#[doc(hidden)]
pub use declaration::{Declared, Purpose, Requirement};
pub use edit::{FromTree, Tree};
pub use path::{Locate, Path};
pub use schema::{Enumeration, Field, Schema, Type};
pub use value::{List, Record, Reference, Value};

pub use crate::core::path::Step;

/// Everything that an implementation of the view refers to.
pub(crate) mod implement {
    pub(crate) use super::declaration::{Bit, Unnamed};
    pub(crate) use super::node::{Builder, Fields, Items, Node, Part, Root, Typed, odd_spellings};
    pub(crate) use super::schema::Presence;
    pub(crate) use super::{
        Declared, Enumeration, Field, List, Purpose, Record, Requirement, Schema, Step, Type, Value,
    };
}
