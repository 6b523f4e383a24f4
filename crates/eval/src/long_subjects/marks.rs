//! Puts a marker into a rope at each event of the one run of a pattern's automaton, and cuts it after each match.
//!
//! The automaton guesses, so a pass from the right first notes at each position from which states the rest can be
//! read. A pass from the left then has one edge to take.

use base::{Budget, Int, MAX_CHAR, Map, Rope, Shape, Stop};
use js::automaton::{Automaton, Event};

pub fn marker(event: Event) -> u32 {
    let (Event::Open(group) | Event::Close(group)) = event;
    MAX_CHAR + 1 + 2 * group as u32 + u32::from(event == Event::Close(group))
}

/// `Stop::Effort` if an event falls inside a character, or a count keeps the states from recurring.
pub fn mark(automaton: &Automaton, subject: &Rope, budget: &Budget) -> Result<Rope, Stop> {
    let states = &automaton.states;
    let edges: usize = states.iter().map(|state| 1 + state.edges.len()).sum();
    let mut sets = vec![Vec::from_iter(states.iter().map(|state| !state.endings.is_empty()))];
    let mut set_numbers = Map::from_iter([(sets[0].clone(), 0)]);
    // A letter is a character with the set that follows it. It leads to the set before it.
    let (mut letters, mut steps) = (Vec::new(), Map::default());
    let (_, noted) = subject.reversed().transduce(0, budget, |mut set: usize, _, chars| {
        let mut noted = Vec::new();
        for &c in chars {
            let (letter, before) = match steps.get(&(c, set)) {
                Some(&known) => known,
                None => {
                    budget.charge(edges)?;
                    let is_live = |state: &js::automaton::State| {
                        state.edges.iter().any(|edge| sets[set][edge.to] && edge.on.contains(c))
                    };
                    let live = Vec::from_iter(states.iter().map(is_live));
                    let before = *set_numbers.entry(live).or_insert_with_key(|live| {
                        sets.push(live.clone());
                        sets.len() - 1
                    });
                    letters.push((c, set));
                    *steps.entry((c, set)).or_insert((letters.len() as u32 - 1, before))
                }
            };
            noted.push(letter);
            set = before;
        }
        Ok((Some(set), noted.into()))
    })?;
    let (end, marked) = noted.reversed().transduce(0, budget, |mut state: usize, _, noted| {
        let mut marked = Vec::new();
        for &letter in noted {
            let (c, set) = letters[letter as usize];
            budget.charge(states[state].edges.len() / 4)?;
            let edge = states[state].edges.iter().find(|edge| sets[set][edge.to] && edge.on.contains(c));
            let edge = edge.filter(|edge| edge.inside.is_empty()).ok_or(Stop::Effort)?;
            marked.extend(edge.events.iter().copied().map(marker).chain([c]));
            state = edge.to;
        }
        Ok((Some(state), marked.into()))
    })?;
    let last = end.and_then(|end| states[end].endings.first()).ok_or(Stop::Effort)?;
    Ok(Rope::concat([marked, Vec::from_iter(last.iter().copied().map(marker)).into()]))
}

/// A marked rope, cut at the end of each match.
pub struct Stretches {
    /// Each is the text since the match before, and then a match with its markers, but for the last.
    pub texts: Vec<Rope>,
    /// The indices of the texts, in order.
    pub order: Rope,
    pub rest: Rope,
}

/// The text before the first cut, and if there is one, the stretches between the cuts and the text after the last.
type Cuts = (Rope, Option<(Rope, Rope)>);

impl Stretches {
    pub fn of(marked: &Rope) -> Self {
        let mut texts = Vec::new();
        let mut name = |parts: Vec<Rope>| {
            texts.push(Rope::concat(parts));
            Rope::from(vec![texts.len() as u32 - 1])
        };
        let (head, cuts): Cuts = marked.fold(|shape, mut parts: Vec<Cuts>| match shape {
            Shape::Flat(chars) => {
                let mut pieces = chars.split(|&c| c == marker(Event::Close(0))).map(Rope::from);
                let (head, tail) = (pieces.next().unwrap_or_default(), pieces.next_back());
                (head, tail.map(|tail| (Rope::concat(pieces.map(|piece| name(vec![piece]))), tail)))
            }
            Shape::Repeat(_, count) => match parts.swap_remove(0) {
                (text, None) => (text.repeat(count), None),
                (head, Some((inner, tail))) => {
                    let again = Rope::concat([name(vec![tail.clone(), head.clone()]), inner.clone()]);
                    (head, Some((Rope::concat([inner, again.repeat(&(count - Int::ONE))]), tail)))
                }
            },
            Shape::Concat(_) => {
                let (mut head, mut order, mut open) = (None, Vec::new(), Vec::new());
                for (text, cuts) in parts {
                    open.push(text);
                    let Some((inner, tail)) = cuts else { continue };
                    let closed = std::mem::replace(&mut open, vec![tail]);
                    if head.is_none() {
                        head = Some(Rope::concat(closed))
                    } else {
                        order.push(name(closed))
                    }
                    order.push(inner);
                }
                match head {
                    Some(head) => (head, Some((Rope::concat(order), Rope::concat(open)))),
                    None => (Rope::concat(open), None),
                }
            }
        });
        let (order, rest) = match cuts {
            Some((inner, rest)) => (Rope::concat([name(vec![head]), inner]), rest),
            None => (Rope::EMPTY, head),
        };
        Self { texts, order, rest }
    }
}
