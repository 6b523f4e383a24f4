//! What only the Python and C bindings call. None of it is stable.

use term::{Shape, Terms};

use super::export::Exporter;
use super::import::Importer;
use super::sort::rewrite;
use super::{Limits, Sort, Term, Value};
use crate::context::{Context, Shown};

/// A datatype's name, its parameters, and the name and the fields of each constructor.
type Definition = (String, Vec<String>, Vec<(String, Vec<(String, Sort)>)>);

#[doc(hidden)]
impl Term {
    /// The value that it has in every model, if evaluation alone shows that within the limits.
    pub fn folded(&self, limits: &Limits) -> Option<Value> {
        self.check_closed().ok()?;
        let mut context = Context::default();
        limits.apply_to(&mut context.settings);
        let root = Importer::default().import(&mut context.terms, self);
        if let Ok(Shown::Value(value)) = context.simplify(root) { Some(Value::of(&value)) } else { None }
    }

    /// A container or a long string that is a literal, as operators over its parts. Any other term is itself.
    pub fn spelled(&self) -> Self {
        let Some(value) = self.as_value() else { return self.clone() };
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        let root = importer.literal(&mut terms, value);
        Exporter::undoing(&importer).export(&terms, root, || Ok(())).expect("a value has no quantifier")
    }

    /// Whether every variable in it is bound.
    pub fn is_closed(&self) -> bool {
        self.0.reach == 0
    }

    /// Cheaper than asking for the operator.
    pub fn is_quantifier(&self) -> bool {
        self.0.head.bound() > 0
    }

    /// Tells nodes apart for as long as they live, as `==` does not tell spellings apart.
    pub fn identity(&self) -> usize {
        self.address()
    }
}

#[doc(hidden)]
impl Sort {
    /// The group of a datatype, as [`Sort::datatype`] takes it. Any other sort has an empty one.
    pub fn group(self) -> Vec<Definition> {
        let Some(&Shape::Datatype(group, ..)) = self.inner().id().map(|id| id.shape()) else {
            return Vec::new();
        };
        // No script can spell a bar, so no other sort has such a name.
        let parameter = |at: u32| format!("|{at}");
        let named = |shape| match shape {
            Shape::Parameter(at) => Shape::Declared(parameter(at).into(), [].into()),
            Shape::Sibling(at, args) => Shape::Declared(group[at as usize].name.clone(), args),
            other => other,
        };
        let field = |field: &term::Field| (field.name.to_string(), Self::of(rewrite(field.sort, &named)));
        let constructor =
            |each: &term::Constructor| (each.name.to_string(), each.fields.iter().map(field).collect());
        Vec::from_iter(group.iter().map(|each| {
            let parameters = (0..each.parameters).map(parameter).collect();
            (each.name.to_string(), parameters, each.constructors.iter().map(constructor).collect())
        }))
    }
}
