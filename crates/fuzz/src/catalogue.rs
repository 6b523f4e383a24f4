//! The datatypes that formulas use.
//!
//! Invariants: no name occurs twice, and a group names no sort that has to be declared, other than its own.

use std::sync::LazyLock;

use term::{Constructor, Datatype, Field, Shape, Sort};

/// The places in `GROUPS` of two datatypes that are finite and small, or can be.
pub const COLOUR: usize = 0;
pub const OPTION: usize = 1;

fn datatype(name: &str, parameters: u32, constructors: &[(&str, &[(&str, Sort)])]) -> Datatype {
    let field = |&(name, sort): &(&str, Sort)| Field { name: name.into(), sort };
    let constructor = |&(name, fields): &(&str, &[(&str, Sort)])| Constructor {
        name: name.into(),
        fields: fields.iter().map(field).collect(),
    };
    Datatype { name: name.into(), parameters, constructors: constructors.iter().map(constructor).collect() }
}

pub static GROUPS: LazyLock<Vec<&'static [Datatype]>> = LazyLock::new(|| {
    use Sort::{Bool, Int, String};
    let [a, b] = [0, 1].map(|index| Sort::of(Shape::Parameter(index)));
    let sibling = |index, args: &[Sort]| Sort::of(Shape::Sibling(index, args.into()));
    let (this, this_of_a, other) = (sibling(0, &[]), sibling(0, &[a]), sibling(1, &[]));
    let groups = [
        vec![datatype("Colour", 0, &[("red", &[]), ("green", &[]), ("blue", &[])])],
        vec![datatype("Option", 1, &[("none", &[]), ("some", &[("val", a)])])],
        vec![datatype("Single", 0, &[("single", &[])])],
        vec![datatype("Wrapper", 1, &[("wrap", &[("unwrap", a)])])],
        vec![datatype("Pair", 2, &[("pair", &[("first", a), ("second", b)])])],
        vec![datatype("Either", 2, &[("inl", &[("outl", a)]), ("inr", &[("outr", b)])])],
        vec![datatype("User", 0, &[("user", &[("name", String), ("age", Int), ("admin", Bool)])])],
        vec![datatype(
            "Signal",
            0,
            &[
                ("off", &[]),
                ("on", &[("steady", Bool)]),
                ("blink", &[("phase", Sort::BitVec(1)), ("fast", Bool)]),
            ],
        )],
        vec![datatype("Peano", 0, &[("succ", &[("pred", this)]), ("zero", &[])])],
        vec![datatype("Chain", 1, &[("end", &[]), ("link", &[("item", a), ("next", this_of_a)])])],
        vec![datatype("Names", 0, &[("nobody", &[]), ("also", &[("who", String), ("others", this)])])],
        vec![datatype(
            "Tree",
            1,
            &[("leaf", &[("label", a)]), ("node", &[("left", this_of_a), ("right", this_of_a)])],
        )],
        vec![
            datatype(
                "Expr",
                0,
                &[("call", &[("callee", String), ("args", other)]), ("lit", &[("number", Int)])],
            ),
            datatype("Exprs", 0, &[("done", &[]), ("more", &[("arg", this), ("rest", other)])]),
        ],
        // Only the empty sequence makes this one well-founded.
        vec![datatype("Rose", 1, &[("rose", &[("bud", a), ("shoots", Sort::seq(this_of_a))])])],
        vec![datatype("Trie", 0, &[("tip", &[]), ("fork", &[("branches", Sort::array(Bool, this))])])],
        vec![datatype(
            "Json",
            0,
            &[
                ("null", &[]),
                ("text", &[("chars", String)]),
                ("vector", &[("items", Sort::seq(this))]),
                ("object", &[("members", Sort::array(String, this))]),
            ],
        )],
    ];
    groups.into_iter().map(Datatype::group).collect()
});
