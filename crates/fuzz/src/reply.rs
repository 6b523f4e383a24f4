//! Reading the values in another solver's reply to `get-value`.

use base::{Int, Ratio};
use term::{Array, Data, Sequence, Sort, SortId, Value};

/// The top-level items of a list, or of text that has no outer parentheses.
fn items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        match c {
            '"' => quoted = !quoted,
            _ if quoted => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth == 0 && c.is_ascii_whitespace() => {
                items.extend((start < at).then(|| &text[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    items
}

fn list(text: &str) -> Option<Vec<&str>> {
    Some(items(text.trim().strip_prefix('(')?.strip_suffix(')')?))
}

fn string(text: &str) -> Option<Vec<u32>> {
    let body = text.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\"");
    let mut pieces = body.split("\\u{");
    let mut chars = base::chars(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_once('}')?;
        chars.push(u32::from_str_radix(code, 16).ok()?);
        chars.extend(base::chars(rest));
    }
    Some(chars)
}

fn real(text: &str) -> Option<Ratio> {
    match list(text).as_deref() {
        Some(["-", inner]) => Some(-&real(inner)?),
        Some(["/", dividend, divisor]) => Some(&real(dividend)? * &real(divisor)?.inverse()?),
        _ => Some(Int::parse(text.strip_suffix(".0").unwrap_or(text), 10)?.into()),
    }
}

/// Reads values, and numbers the elements of declared sorts in the order in which their names appear.
#[derive(Default)]
struct Reader<'a> {
    elements: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn value(&mut self, text: &'a str, sort: Sort) -> Option<Value> {
        Some(match (sort, text.split_at_checked(2)) {
            (Sort::Bool, _) => Value::Bool(text.parse().ok()?),
            (Sort::Int, Some(("(-", _))) => Value::Int(-Int::parse(list(text)?.pop()?, 10)?),
            (Sort::Int, _) => Value::Int(Int::parse(text, 10)?),
            (Sort::Real, _) => real(text)?.into(),
            (Sort::String, _) => Value::Str(string(text)?.into()),
            (Sort::BitVec(width), Some(("#b", digits))) => Value::Bv(Int::parse(digits, 2)?, width),
            (Sort::BitVec(width), Some(("#x", digits))) => Value::Bv(Int::parse(digits, 16)?, width),
            (Sort::Free(id), _) => {
                self.elements.extend((!self.elements.contains(&text)).then_some(text));
                Value::Element(id, self.elements.iter().position(|&other| other == text)? as u32)
            }
            (Sort::Datatype(id), _) => self.data(text, id)?.into(),
            (Sort::Array(id), _) => self.array(text, id)?.into(),
            (Sort::Seq(id), _) => Sequence::new(id, self.sequence(text, id.element())?).into(),
            _ => return None,
        })
    }

    fn data(&mut self, text: &'a str, id: SortId) -> Option<Data> {
        let (name, args) = application(text)?;
        let constructor = id.constructors().iter().position(|each| *each.name == *name)?;
        let fields = &id.constructors()[constructor].fields;
        let values = fields.iter().enumerate().map(|(at, field)| self.value(args.get(at)?, field.sort));
        Some(Data::new(id, constructor as u32, values.collect::<Option<_>>()?))
    }

    fn array(&mut self, text: &'a str, id: SortId) -> Option<Array> {
        let (name, args) = application(text)?;
        let empty = || Array::constant(id, Value::Bool(false));
        Some(match (name, &args[..]) {
            ("const", [element]) => Array::constant(id, self.value(element, id.element())?),
            ("store", [array, index, element]) => self
                .array(array, id)?
                .with([(self.value(index, id.index())?, self.value(element, id.element())?)]),
            ("set.empty", []) => empty(),
            ("set.singleton", [member]) => {
                empty().with([(self.value(member, id.index())?, Value::Bool(true))])
            }
            ("set.union", [a, b]) => {
                let (a, b) = (self.array(a, id)?, self.array(b, id)?);
                let has = |member: &Value| [&a, &b].iter().any(|set| *set.get(member) == Value::Bool(true));
                let listed = a.entries().iter().chain(b.entries()).map(|entry| &entry[0]);
                let entries = listed.map(|member| (member.clone(), Value::Bool(has(member))));
                Array::new(id, a.default().max(b.default()).clone(), entries)
            }
            _ => return None,
        })
    }

    fn sequence(&mut self, text: &'a str, element: Sort) -> Option<Vec<Value>> {
        let (name, args) = application(text)?;
        match (name, &args[..]) {
            ("seq.empty", []) => Some(Vec::new()),
            ("seq.unit", [item]) => Some(vec![self.value(item, element)?]),
            ("seq.++", parts) => {
                let parts = parts.iter().map(|part| self.sequence(part, element));
                Some(parts.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}

/// The name and the arguments of a constant or an application, without the sort that `as` gives the name.
fn application(text: &str) -> Option<(&str, Vec<&str>)> {
    match list(text).as_deref() {
        None => Some((text, Vec::new())),
        Some(&["as", name, _]) => Some((name, Vec::new())),
        Some([head, args @ ..]) => Some((application(head)?.0, args.to_vec())),
        Some([]) => None,
    }
}

/// The value in each pair of `((term value) ...)`, given its sort.
pub fn values(reply: &str, sorts: impl Iterator<Item = Sort>) -> Option<Vec<Value>> {
    let mut reader = Reader::default();
    list(reply)?.into_iter().zip(sorts).map(|(pair, sort)| reader.value(list(pair)?.pop()?, sort)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_literal() {
        let reply = "((x (- 12))\n ((f \") \") \"a\"\"\\u{5c}(\") (v #x1f))";
        let read = values(reply, [Sort::Int, Sort::String, Sort::BitVec(8)].into_iter()).unwrap();
        let [Value::Int(x), Value::Str(s), Value::Bv(v, 8)] = &read[..] else { panic!("{read:?}") };
        assert_eq!((x.to_i64(), s.to_vec(9), v.to_i64()), (Some(-12), Some(base::chars("a\"\\(")), Some(31)));
    }

    #[test]
    fn reads_a_container_in_either_spelling() {
        let option = Sort::datatype(crate::catalogue::GROUPS[crate::catalogue::OPTION], 0, &[Sort::Bool]);
        let reply = "((a (store (store ((as const (Set (Option Bool))) false) none true) (some true) true))
            (b (set.union (set.singleton ((as some (Option Bool)) true)) (set.singleton (as none (Option Bool)))))
            (c (set.singleton none))
            (q (seq.++ (seq.unit (as seq.empty (Seq Int))) (seq.unit (seq.unit 1)))))";
        let (set, nested) = (Sort::set(option), Sort::seq(Sort::seq(Sort::Int)));
        let read = values(reply, [set, set, set, nested].into_iter()).unwrap();
        assert!(read[0] == read[1] && read[0] != read[2]);
        assert!(matches!(&read[3], Value::Seq(items) if items.len() == 2 && items.palette().len() == 2));
    }
}
