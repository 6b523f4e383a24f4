//! Updates of one item, which are computed instead of laid out while nothing but reads looks into them.

use base::{Budget, Int, Rope, Set, Stop};
use infer::Candidate;
use normal::Builder;
use term::Op;

use super::fill::Constraint;
use super::graph::{Graph, Via};

/// Gives each such update the value that its arguments have. Its reads are defined by those of its subject.
pub fn compute(
    build: &Builder,
    candidate: &Candidate,
    graph: &Graph,
    constraints: &[Constraint],
    values: &mut [Rope],
    budget: &Budget,
) -> Result<(), Stop> {
    let mut updates = graph
        .nodes
        .iter()
        .filter_map(|node| Some((node.term, build.matches(node.term, Op::Update)?)))
        .peekable();
    if updates.peek().is_none() {
        return Ok(());
    }
    let links =
        graph.links.iter().filter(|link| link.via != Via::Read).flat_map(|link| [link.child, link.parent]);
    let laid_out: Set<_> = links.chain(constraints.iter().map(|constraint| constraint.node)).collect();
    for (term, [s, index, item]) in updates.filter(|update| !laid_out.contains(&graph.id(update.0))) {
        budget.charge(16)?;
        let (text, index) = (values[graph.id(s).index()].clone(), candidate.int(build, index));
        let rest = text.len() - &index - 1;
        values[graph.id(term).index()] = if index.is_negative() || rest.is_negative() {
            text
        } else {
            Rope::concat([
                text.slice(&Int::ZERO, &index),
                values[graph.id(item).index()].clone(),
                text.slice(&(index + 1), &rest),
            ])
        };
    }
    Ok(())
}
