//! Quantifiers and recursive definitions, over variables from `Terms::variable`.

use term::{Op, Sort, TermId, Terms};

use super::{Built, Misuse, wrong_sort};

/// Each term keeps a list of its free variables, so their number is limited.
pub const MOST_VARIABLES: usize = 4096;

fn check_variables(terms: &Terms, variables: &[TermId]) -> Result<(), Misuse> {
    if variables.len() > MOST_VARIABLES {
        return Err(Misuse::new(format!("may bind at most {MOST_VARIABLES} variables")));
    } else if variables.iter().any(|&variable| terms.sort(variable) == Sort::RegLan) {
        return Err(Misuse::new("cannot bind a variable of sort RegLan"));
    }
    Ok(())
}

/// `forall` if `universal`, or else `exists`. Each pattern is a list of terms, and only guides the search.
pub fn quantify(
    terms: &mut Terms,
    universal: bool,
    variables: &[TermId],
    body: TermId,
    patterns: &[Vec<TermId>],
) -> Built {
    check_variables(terms, variables)?;
    if terms.sort(body) != Sort::Bool {
        return Err(Misuse::new(format!("needs a body of sort Bool, not {}", terms.sort(body))));
    } else if variables.is_empty() {
        return Ok(body);
    }
    let signed =
        |terms: &mut Terms, formula| if universal { formula } else { terms.app(Op::Not, &[formula]) };
    let mut args = variables.to_vec();
    args.push(signed(terms, body));
    args.extend(
        patterns.iter().filter(|pattern| !pattern.is_empty()).map(|pattern| terms.app(Op::Trigger, pattern)),
    );
    let forall = terms.app(Op::Forall(variables.len() as u32), &args);
    Ok(signed(terms, forall))
}

/// The assertion that defines a declared function. `application` applies it to variables of its own.
pub fn recursive(terms: &mut Terms, application: TermId, body: TermId) -> Built {
    check_variables(terms, terms.args(application))?;
    match [application, body].map(|side| terms.sort(side)) {
        [Sort::RegLan, _] => Err(Misuse::new("cannot be a recursive definition of sort RegLan")),
        [wanted, found] if wanted != found => Err(Misuse { argument: None, ..wrong_sort(1, wanted, found) }),
        _ => Ok(terms.app(Op::Recursive, &[application, body])),
    }
}
