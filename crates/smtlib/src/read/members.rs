//! The names of constructors and selectors, and which one a term means.
//!
//! Several datatypes may share a name, and the arguments or an `as` must then leave one meaning. A constant of
//! the script may share its name with a member that takes arguments.

use term::{Shape, Sort, SortId, TermId, Terms};

use super::{Meaning, Parser, Reader};
use crate::build::{self, Built, Misuse, datatypes};
use crate::error::{Result, fault, quoted};
use crate::lexer::Token;
use crate::pace::Pace;

/// A constructor, or the selector of one of its fields.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// The datatype, applied to its own parameters.
    pub generic: SortId,
    pub constructor: u32,
    pub field: Option<u32>,
}

/// What is done with a member.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    /// It is applied, and may have been given the sort of the result.
    Apply(Option<Sort>),
    Test,
    Update,
}

impl Member {
    /// Whether it is a term by itself.
    pub fn is_constant(self) -> bool {
        self.field.is_none() && self.generic.constructors()[self.constructor as usize].fields.is_empty()
    }

    pub fn belongs_to(self, sort: Sort) -> bool {
        match (self.generic.shape(), sort.id().map(SortId::shape)) {
            (Shape::Datatype(group, index, _), Some(Shape::Datatype(other, at, _))) => {
                std::ptr::eq(*group, *other) && index == at
            }
            _ => false,
        }
    }

    pub fn suits(self, usage: Usage) -> bool {
        match usage {
            Usage::Apply(_) => true,
            Usage::Test => self.field.is_none(),
            Usage::Update => self.field.is_some(),
        }
    }
}

fn datatype_name(id: SortId) -> &'static [u8] {
    if let Shape::Datatype(group, index, _) = id.shape() {
        group[*index as usize].name.as_bytes()
    } else {
        b""
    }
}

impl Parser<'_> {
    /// Binds the constructors and selectors of `sort`, which `tokens` lists in the order of the text.
    pub(super) fn bind_members(
        &mut self,
        sort: Sort,
        tokens: &mut impl Iterator<Item = Token>,
    ) -> Result<()> {
        let Sort::Datatype(generic) = sort else { return Ok(()) };
        let members = (0..).zip(generic.constructors()).flat_map(|(constructor, declared)| {
            let fields = [None].into_iter().chain((0..declared.fields.len() as u32).map(Some));
            fields.map(move |field| Member { generic, constructor, field })
        });
        for (member, token) in members.zip(tokens) {
            let name = self.lexer.content(token);
            if matches!(name, b"true" | b"false")
                || self.reader.symbols.get(name).is_some_and(|meaning| meaning.clashes_with(member))
            {
                return Err(fault(token.start, format!("{} is already declared", quoted(name))));
            }
            self.reader.members.bind(name, member);
        }
        Ok(())
    }
}

impl Meaning {
    pub(super) fn clashes_with(&self, member: Member) -> bool {
        match self {
            Self::Term(_) | Self::Labelled(_) => member.is_constant(),
            Self::Function(_) | Self::Defined(_) => true,
            Self::Refused => false,
        }
    }
}

impl Reader {
    /// Whether several constructors or selectors have this name.
    pub fn is_overloaded(&self, name: &str) -> bool {
        self.members.all(name.as_bytes()).nth(1).is_some()
    }

    /// Notes the instances of parametric datatypes in a sort that the script wrote. Two of each are enough to
    /// know whether there is only one.
    pub(super) fn note_instances(&mut self, sort: Sort) {
        let Some(id) = sort.id() else { return };
        let (name, args) = (datatype_name(id), id.shape().args());
        if matches!(sort, Sort::Datatype(_))
            && !args.is_empty()
            && self.instances.all(name).count() < 2
            && self.instances.all(name).all(|&known| known != sort)
        {
            self.instances.bind(name, sort);
        }
        args.into_iter().for_each(|arg| self.note_instances(arg));
    }

    /// Applies the one member called `name` that takes `args`.
    pub(super) fn apply_member(
        &self,
        terms: &mut Terms,
        name: &[u8],
        usage: Usage,
        args: &[TermId],
        pace: &Pace<'_>,
    ) -> Built {
        let (mut result, mut refusals, mut misuse) = (None, 0, None);
        for &member in self.members.all(name).filter(|member| member.suits(usage)) {
            pace.charge(1)?;
            // Most of the members that share a name can be ruled out without wording a refusal.
            let owner = match (usage, member.field) {
                (Usage::Apply(stated), None) => stated,
                _ => args.first().map(|&arg| terms.sort(arg)),
            };
            if refusals > 0 && owner.is_some_and(|sort| !member.belongs_to(sort)) {
                refusals += 1;
                continue;
            }
            match self.apply_one(terms, member, usage, args, pace) {
                Ok(_) if result.is_some() => {
                    return Err(Misuse::new("belongs to several datatypes; give its sort with 'as'"));
                }
                Ok(term) => result = Some(term),
                Err(refusal) if pace.stopped.get().is_some() => return Err(refusal),
                Err(refusal) => (refusals, misuse) = (refusals + 1, Some(refusal)),
            }
        }
        result.ok_or_else(|| {
            let only = misuse.filter(|_| refusals == 1);
            only.unwrap_or_else(|| Misuse::new("belongs to several datatypes, and fits none of them here"))
        })
    }

    fn apply_one(
        &self,
        terms: &mut Terms,
        member: Member,
        usage: Usage,
        args: &[TermId],
        pace: &Pace<'_>,
    ) -> Built {
        let other_sort = |stated: Sort| Misuse::new(format!("does not have the sort {stated}"));
        if let (Usage::Apply(stated), None) = (usage, member.field) {
            let sort = match stated {
                Some(stated) if member.belongs_to(stated) => stated,
                Some(stated) => return Err(other_sort(stated)),
                None => self.instance(terms, member, args)?,
            };
            return datatypes::construct_within(terms, sort, member.constructor, args, pace);
        }
        let arity = if matches!(usage, Usage::Update) { 2 } else { 1 };
        build::check_count(args.len(), (arity, arity), &["argument", "arguments"])?;
        if !member.belongs_to(terms.sort(args[0])) {
            return Err(build::wrong_sort(0, member.generic.sort(), terms.sort(args[0])));
        }
        match (usage, member.field) {
            (Usage::Apply(stated), Some(field)) => {
                let term = datatypes::field(terms, member.constructor, field, args[0])?;
                stated
                    .filter(|&stated| stated != terms.sort(term))
                    .map_or(Ok(term), |sort| Err(other_sort(sort)))
            }
            (_, Some(field)) => datatypes::update(terms, member.constructor, field, args, pace),
            (_, None) => datatypes::test(terms, member.constructor, args[0]),
        }
    }

    /// The sort that a constructor makes of `args`. If they leave it open it is, as in Z3, the only instance
    /// that the script has written.
    fn instance(&self, terms: &Terms, member: Member, args: &[TermId]) -> std::result::Result<Sort, Misuse> {
        if let Some(sort) = datatypes::infer_instance(terms, member.generic.sort(), member.constructor, args)?
        {
            return Ok(sort);
        }
        let mut written = self.instances.all(datatype_name(member.generic));
        match (written.next(), written.next()) {
            (Some(&only), None) if member.belongs_to(only) => Ok(only),
            _ => Err(Misuse::new(format!("needs 'as' to say which {} it makes", member.generic.sort()))),
        }
    }
}
