//! Backtrackable congruence closure with explanations. Internal to Ropewalk, with no stable API.
//!
//! Nodes and equalities last for ever, but enter the closure as undoable steps: backtracking takes out those
//! that came late, and the next `propagate` puts them back. Invariant: after a `propagate` without conflict,
//! applications of one function to equal arguments share a class, and no class holds two values.

mod forest;
mod shortcuts;

use std::collections::hash_map::Entry;

use base::{Budget, Lit, Map, Stop, Var};

use forest::{Edge, Forest};
use shortcuts::{Shortcuts, ordered};

base::id! {
    /// A term of the closure.
    pub Node
}

/// A function and the roots of its arguments.
type Signature = (u32, Box<[Node]>);

/// Something that must be looked at again when a class that it mentions changes.
#[derive(Clone, Copy)]
enum Use {
    Application(Node),
    Equality(usize),
}

struct Member {
    root: Node,
    /// The next node in the class's cycle.
    next: Node,
    function: u32,
    arguments: Box<[Node]>,
    /// These three describe the class, while the node is its root.
    size: usize,
    value: Option<Node>,
    uses: Vec<Use>,
}

#[derive(Clone, Copy)]
struct Equality {
    sides: (Node, Node),
    var: Var,
    /// An earlier equality with the same variable.
    sibling: Option<usize>,
}

/// Two pairs of equal nodes: the sides of an equality, each with its value or both with the second side.
type Cause = [(Node, Node); 2];

#[derive(Clone, Copy, Default)]
struct Atom {
    value: Option<bool>,
    last_equality: Option<usize>,
    /// Why the variable was last implied false and true.
    causes: [Option<Cause>; 2],
}

enum Undo {
    Use(Node),
    Signature(Signature),
    Merge { absorbed: Node, edge: (Node, Node), uses: usize, value: Option<Node> },
}

#[derive(Clone, Copy)]
struct Frame {
    undo: usize,
    assigned: usize,
    processed: usize,
    entered: usize,
}

/// Classes of equal nodes.
#[derive(Default)]
pub struct Congruence {
    members: Vec<Member>,
    equalities: Vec<Equality>,
    atoms: Vec<Atom>,
    forest: Forest,
    shortcuts: Shortcuts,
    /// Entries over nodes that are no longer roots stay, as they are right again after backtracking.
    signatures: Map<Signature, Node>,
    /// All applications and equalities, of which the first `entered` are in the closure.
    items: Vec<Use>,
    entered: usize,
    assigned: Vec<Lit>,
    processed: usize,
    merges: Vec<(Node, Node, Edge)>,
    conflict: Option<Vec<Lit>>,
    undo: Vec<Undo>,
    frames: Vec<Frame>,
}

impl Congruence {
    pub fn leaf(&mut self) -> Node {
        let node = Node::new(self.members.len());
        let (arguments, uses) = (Box::default(), Vec::new());
        self.members.push(Member {
            root: node,
            next: node,
            function: 0,
            arguments,
            size: 1,
            value: None,
            uses,
        });
        self.forest.add_node();
        node
    }

    /// A node that differs from every other value node.
    pub fn value(&mut self) -> Node {
        let node = self.leaf();
        self.members[node.index()].value = Some(node);
        node
    }

    /// A new node, which joins the class of any congruent one in the next `propagate`.
    pub fn application(&mut self, function: u32, args: &[Node]) -> Node {
        let node = self.leaf();
        let member = &mut self.members[node.index()];
        (member.function, member.arguments) = (function, args.into());
        self.items.push(Use::Application(node));
        node
    }

    /// Makes `var` stand for `a = b`. It is implied true when their classes merge, and false when they hold
    /// different values.
    pub fn equality(&mut self, a: Node, b: Node, var: Var) {
        let index = self.equalities.len();
        let sibling = self.atom(var).last_equality.replace(index);
        self.equalities.push(Equality { sides: (a, b), var, sibling });
        self.items.push(Use::Equality(index));
    }

    /// Whether `wanted_shortcut` has a pair.
    pub fn wants_shortcut(&self) -> bool {
        !self.shortcuts.wanted.is_empty()
    }

    /// Takes a pair of nodes whose equation would shorten many conflicts.
    pub fn wanted_shortcut(&mut self) -> Option<(Node, Node)> {
        self.shortcuts.wanted.pop()
    }

    /// As `equality`, and conflicts use `var` in place of the steps from `a` to `b` wherever it is true.
    pub fn shortcut(&mut self, a: Node, b: Node, var: Var) {
        self.equality(a, b, var);
        self.shortcuts.variables.insert(ordered(a, b), var);
    }

    /// The representative of the node's class, as of the last `propagate`.
    pub fn root(&self, node: Node) -> Node {
        self.members[node.index()].root
    }

    /// Notes a true literal. Its variable need not stand for an equality, or may come to do so later.
    pub fn assign(&mut self, lit: Lit) {
        self.atom(lit.var()).value = Some(lit.is_positive());
        self.assigned.push(lit);
    }

    pub fn push_level(&mut self) {
        debug_assert!(self.merges.is_empty() && self.conflict.is_none());
        let (undo, assigned) = (self.undo.len(), self.assigned.len());
        self.frames.push(Frame { undo, assigned, processed: self.processed, entered: self.entered });
    }

    /// Keeps this many levels.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&frame) = self.frames.get(level) else { return };
        self.frames.truncate(level);
        (self.processed, self.entered, self.conflict) = (frame.processed, frame.entered, None);
        self.merges.clear();
        for lit in self.assigned.drain(frame.assigned..) {
            self.atoms[lit.var().index()].value = None;
        }
        while self.undo.len() > frame.undo
            && let Some(step) = self.undo.pop()
        {
            match step {
                Undo::Use(root) => _ = self.members[root.index()].uses.pop(),
                Undo::Signature(signature) => _ = self.signatures.remove(&signature),
                Undo::Merge { absorbed, edge, uses, value } => {
                    let root = self.root(absorbed);
                    self.splice(absorbed, root);
                    self.set_root(absorbed, absorbed);
                    self.forest.unlink(edge.0, edge.1);
                    let size = self.members[absorbed.index()].size;
                    let class = &mut self.members[root.index()];
                    class.uses.truncate(uses);
                    (class.size, class.value) = (class.size - size, value);
                }
            }
        }
    }

    /// Closes the classes. Returns true literals that contradict each other, or else adds to `implied`.
    pub fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        while self.conflict.is_none() {
            let mut work = 1;
            if let Some((a, b, edge)) = self.merges.pop() {
                work += self.merge(a, b, edge, implied);
            } else if let Some(&item) = self.items.get(self.entered) {
                self.entered += 1;
                self.enter(item, implied);
            } else if let Some(&lit) = self.assigned.get(self.processed) {
                self.processed += 1;
                let mut next = self.atoms[lit.var().index()].last_equality;
                while let Some(index) = next {
                    self.check_equality(index, implied);
                    next = self.equalities[index].sibling;
                }
            } else {
                break;
            }
            budget.charge(work)?;
        }
        Ok(self.conflict.clone())
    }

    /// Adds the true literals from which `propagate` implied `lit`.
    pub fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        let cause = self.atoms[lit.var().index()].causes[usize::from(lit.is_positive())];
        self.explain_pairs(cause.into_iter().flatten().collect(), because);
    }

    fn atom(&mut self, var: Var) -> &mut Atom {
        if self.atoms.len() <= var.index() {
            self.atoms.resize(var.index() + 1, Atom::default());
        }
        &mut self.atoms[var.index()]
    }

    fn value_of(&self, node: Node) -> Option<Node> {
        self.members[self.root(node).index()].value
    }

    fn explain_pairs(&mut self, pairs: Vec<(Node, Node)>, because: &mut Vec<Lit>) {
        self.forest.explain(pairs, |node| &self.members[node.index()].arguments, because);
    }

    /// Notes that `a` and `b` are equal, which `lit` denies or their values do.
    fn fail(&mut self, (a, b): (Node, Node), lit: Option<Lit>) {
        if self.conflict.is_none() {
            let (mut conflict, mut pairs) = (Vec::from_iter(lit), Vec::new());
            let is_true = |var: Var| self.atoms[var.index()].value == Some(true);
            self.shortcuts.apply(&self.forest.path(a, b), is_true, &mut conflict, &mut pairs);
            self.explain_pairs(pairs, &mut conflict);
            self.conflict = Some(conflict);
        }
    }

    fn enter(&mut self, item: Use, implied: &mut Vec<Lit>) {
        let mentioned = match item {
            Use::Application(node) => self.members[node.index()].arguments.to_vec(),
            Use::Equality(index) => <[Node; 2]>::from(self.equalities[index].sides).to_vec(),
        };
        for node in mentioned {
            let root = self.root(node);
            self.members[root.index()].uses.push(item);
            self.undo.push(Undo::Use(root));
        }
        self.check(item, implied);
    }

    fn check(&mut self, item: Use, implied: &mut Vec<Lit>) {
        match item {
            Use::Equality(index) => self.check_equality(index, implied),
            Use::Application(node) => {
                let member = &self.members[node.index()];
                let roots = member.arguments.iter().map(|&argument| self.root(argument)).collect();
                match self.signatures.entry((member.function, roots)) {
                    Entry::Occupied(twin) => self.merges.push((node, *twin.get(), Edge::Congruent)),
                    Entry::Vacant(entry) => {
                        self.undo.push(Undo::Signature(entry.key().clone()));
                        entry.insert(node);
                    }
                }
            }
        }
    }

    fn check_equality(&mut self, index: usize, implied: &mut Vec<Lit>) {
        let Equality { sides: (a, b), var, .. } = self.equalities[index];
        let equal = self.root(a) == self.root(b);
        match self.atoms[var.index()].value {
            Some(true) if !equal => self.merges.push((a, b, Edge::Asserted(Lit::new(var, true)))),
            Some(false) if equal => self.fail((a, b), Some(Lit::new(var, false))),
            None => {
                // The values are noted now, since a class that is in conflict has two.
                let ends = if equal { Some((b, b)) } else { self.value_of(a).zip(self.value_of(b)) };
                if let Some((left, right)) = ends {
                    self.atoms[var.index()].causes[usize::from(equal)] = Some([(a, left), (b, right)]);
                    implied.push(Lit::new(var, equal));
                }
            }
            _ => {}
        }
    }

    /// Joins the smaller class to the larger, and returns the work done.
    fn merge(&mut self, mut a: Node, mut b: Node, edge: Edge, implied: &mut Vec<Lit>) -> usize {
        let weight = |node: Node| {
            let class = &self.members[self.root(node).index()];
            class.size + class.uses.len()
        };
        if weight(a) > weight(b) {
            (a, b) = (b, a);
        }
        let (absorbed, root) = (self.root(a), self.root(b));
        if absorbed == root {
            return 0;
        }
        let (gained, value) = (self.value_of(a), self.value_of(b));
        let (size, moved) =
            (self.members[absorbed.index()].size, self.members[absorbed.index()].uses.clone());
        self.forest.link(a, b, edge);
        self.set_root(absorbed, root);
        self.splice(absorbed, root);
        let class = &mut self.members[root.index()];
        let uses = class.uses.len();
        class.uses.extend(moved);
        (class.size, class.value) = (class.size + size, value.or(gained));
        let end = class.uses.len();
        self.undo.push(Undo::Merge { absorbed, edge: (a, b), uses, value });
        if let Some(clash) = gained.zip(value) {
            self.fail(clash, None);
            return size;
        }
        // A class that gains a value may falsify equalities that it had before.
        let start = if gained.is_some() { 0 } else { uses };
        for at in start..end {
            let item = self.members[root.index()].uses[at];
            if at >= uses || matches!(item, Use::Equality(_)) {
                self.check(item, implied);
            }
        }
        size + end - start
    }

    fn set_root(&mut self, class: Node, root: Node) {
        let mut node = class;
        loop {
            self.members[node.index()].root = root;
            node = self.members[node.index()].next;
            if node == class {
                return;
            }
        }
    }

    /// Joins two cycles, or parts them again.
    fn splice(&mut self, a: Node, b: Node) {
        let after_a = self.members[a.index()].next;
        self.members[a.index()].next = std::mem::replace(&mut self.members[b.index()].next, after_a);
    }
}
