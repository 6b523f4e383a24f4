//! Declared sorts, datatypes, arrays, sets and sequences through the library.

use std::slice;

use ropewalk::{ArrayValue, Constructor, DataValue, Datatype, Error, ErrorKind, SeqValue, SortShape};
use ropewalk::{Bool, Function, Int, JsRegex, Model, Seq, Session, Solver, Sort, Str, Term, Value, Verdict};

type Outcome = Result<(), Error>;

fn declared(name: &str) -> Sort {
    Sort::declared(name, &[]).unwrap()
}

fn list_of(item: Sort) -> Sort {
    let tail = Sort::declared("List", &[declared("T")]).unwrap();
    let list = Datatype::new("List", &["T"]).constructor("nil", &[]);
    let list = list.constructor("cons", &[("head", declared("T")), ("tail", tail)]);
    Sort::datatype(&[list], "List", &[item]).unwrap()
}

fn var(name: &str, sort: Sort) -> Term {
    Term::var(name, sort).unwrap()
}

fn int(number: i64) -> Term {
    Int::from(number).term().unwrap()
}

fn text(text: &str) -> Term {
    Str::from(text).term().unwrap()
}

fn apply(operator: &str, args: &[&Term]) -> Term {
    Term::apply(operator, &[], &Vec::from_iter(args.iter().map(|&arg| arg.clone()))).unwrap()
}

fn holds(formula: Term) -> Bool {
    formula.try_into().unwrap()
}

fn solver_of(formulas: impl IntoIterator<Item = Bool>) -> Solver {
    let mut solver = Solver::new();
    formulas.into_iter().for_each(|formula| solver.assert(formula).unwrap());
    solver
}

/// Also checks that the solver's script gets the same verdict, whether it is run or parsed.
fn verdict(solver: &mut Solver) -> Verdict {
    let (verdict, script) = (solver.check(), solver.to_string());
    let reply = Session::new().run(format!("{script}(check-sat)")).unwrap();
    assert_eq!(reply.trim(), format!("{verdict:?}").to_lowercase(), "{script}");
    assert_eq!(solver_of(ropewalk::parse_assertions(&script).unwrap()).check(), verdict, "{script}");
    verdict
}

fn model_of(formulas: impl IntoIterator<Item = Bool>) -> Model {
    let mut solver = solver_of(formulas);
    assert_eq!(verdict(&mut solver), Verdict::Sat);
    solver.model().unwrap()
}

fn literal(model: &Model, term: &Term) -> Term {
    Term::literal(model.eval(term).unwrap()).unwrap()
}

#[test]
fn sorts_are_copied_compared_and_taken_apart() -> Outcome {
    fn shareable<T: Send + Sync>() {}
    fn copied<T: Copy>() {}
    shareable::<(Datatype, Constructor, SortShape, DataValue, ArrayValue, SeqValue)>();
    copied::<(Sort, Constructor)>();
    let (user, lists) = (declared("User"), list_of(Sort::BitVec(8)));
    assert_eq!((user, lists), (declared("User"), list_of(Sort::BitVec(8))));
    assert_ne!(Sort::set(user)?, Sort::array(user, Sort::Bool)?);
    assert_eq!(Sort::array(user, Sort::seq(lists)?)?.to_string(), "(Array User (Seq (List (_ BitVec 8))))");
    assert_eq!(lists.shape(), Some(SortShape::Datatype("List", vec![Sort::BitVec(8)])));
    assert_eq!((Sort::set(user)?.shape(), Sort::Int.shape()), (Some(SortShape::Set(user)), None));
    assert_eq!(Vec::from_iter(lists.constructors().map(Constructor::name)), ["nil", "cons"]);
    assert_eq!(
        Vec::from_iter(lists.constructor("cons")?.fields()),
        [("head", Sort::BitVec(8)), ("tail", lists)]
    );
    assert_eq!(user.constructors().count(), 0);
    Ok(())
}

#[test]
fn a_parametric_datatype_has_values_that_are_literals() -> Outcome {
    let sort = list_of(Sort::Str);
    let (nil, cons, x) = (sort.constructor("nil")?, sort.constructor("cons")?, var("x", sort));
    let head = Str::try_from(cons.select("head", &x)?)?;
    let model = model_of([
        holds(cons.test(&x)?),
        holds(nil.test(&cons.select("tail", &x)?)?),
        (head + "b").equals("ab"),
    ]);
    let Value::Data(data) = model.eval(&x)? else { panic!() };
    assert_eq!((data.constructor(), data.fields().next()), (cons, text("a").as_value().cloned()));
    assert_eq!(data.to_string(), r#"((as cons (List String)) "a" (as nil (List String)))"#);
    assert_eq!(literal(&model, &x), cons.call(&[text("a"), nil.call(&[])?])?);
    Ok(())
}

#[test]
fn datatypes_refer_to_one_another_and_through_containers() -> Outcome {
    let group = [
        Datatype::new("Json", &[])
            .constructor("text", &[("chars", Sort::Str)])
            .constructor("object", &[("members", Sort::seq(declared("Member"))?)]),
        Datatype::new("Member", &[])
            .constructor("member", &[("key", Sort::Str), ("value", declared("Json"))]),
    ];
    let (json, member) = (Sort::datatype(&group, "Json", &[])?, Sort::datatype(&group, "Member", &[])?);
    let (x, y) = (var("x", json), var("y", json));
    let wrapped = |inner: &Term| {
        let pair = member.constructor("member")?.call(&[text("k"), inner.clone()])?;
        json.constructor("object")?.call(&[Term::sequence(member, &[pair])?])
    };
    let model = model_of([x.equals(&wrapped(&y)?)]);
    assert_eq!(model.eval(&x)?, model.eval(&wrapped(&literal(&model, &y))?)?);
    assert_eq!(verdict(&mut solver_of([wrapped(&x)?.equals(&wrapped(&y)?), !x.equals(&y)])), Verdict::Unsat);
    Ok(())
}

#[test]
fn arrays_and_sets_have_entries_and_members() -> Outcome {
    let (ages, tags) = (var("ages", Sort::array(Sort::Str, Sort::Int)?), var("tags", Sort::set(Sort::Str)?));
    let (flags, truths) = (var("flags", Sort::set(Sort::Bool)?), [false, true].map(Value::Bool));
    let stored = apply("store", &[&Term::constant_array(Sort::Str, &int(0))?, &text("ann"), &int(7)]);
    let model = model_of([
        ages.equals(&stored),
        holds(apply("set.subset", &[&tags, &Term::set(Sort::Str, &[text("a"), text("b")])?])),
        !holds(apply("set.member", &[&text("a"), &tags])),
        !tags.equals(&Term::set(Sort::Str, &[])?),
        flags.equals(&Term::set(Sort::Bool, &truths.clone().map(|truth| Term::literal(truth).unwrap()))?),
    ]);
    let array = |term| if let Ok(Value::Array(array)) = model.eval(term) { array } else { panic!() };
    assert_eq!(array(&ages).otherwise(), Value::Int(0.into()));
    assert_eq!(Vec::from_iter(array(&ages).entries()), [(model.eval(&text("ann"))?, Value::Int(7.into()))]);
    assert!(array(&ages).members().is_none());
    assert_eq!(Vec::from_iter(array(&tags).members().unwrap()), [model.eval(&text("b"))?]);
    assert_eq!(Vec::from_iter(array(&flags).members().unwrap()), truths);
    let again = model_of([&ages, &tags, &flags].map(|unknown| unknown.equals(&literal(&model, unknown))));
    assert_eq!(format!("{again:?}"), format!("{model:?}"));
    Ok(())
}

#[test]
fn a_sequence_of_a_billion_items_is_never_expanded() -> Outcome {
    let (numbers, words) = (var("numbers", Sort::seq(Sort::Int)?), Seq::var("words"));
    let model = model_of([
        apply("seq.len", &[&numbers]).equals(&int(1_000_000_000)),
        apply("seq.nth", &[&numbers, &int(123_456_789)]).equals(&int(-5)),
        words.len().equals(1_000_000_000) & words.get(7).equals("seven"),
    ]);
    let Value::Sequence(items) = model.eval(&numbers)? else { panic!() };
    assert_eq!((items.len(), items.get(123_456_789)), (1_000_000_000.into(), Some(Value::Int((-5).into()))));
    assert_eq!((items.get(-1), items.get(1_000_000_000), items.items().take(3).count()), (None, None, 3));
    assert!(items.to_string().len() < 1000);
    let again = model_of([numbers.equals(&literal(&model, &numbers))]);
    assert_eq!(again.eval(&numbers)?, Value::Sequence(items));
    assert_eq!(*model.eval(&words).unwrap_err().kind(), ErrorKind::TooLong);
    let Value::Sequence(items) = model.eval(&words.term()?)? else { panic!() };
    assert_eq!(items.get(7).as_ref(), text("seven").as_value());
    Ok(())
}

#[test]
fn a_deep_value_is_built_compared_printed_and_dropped() -> Outcome {
    const DEPTH: i64 = 50_000;
    let sort = list_of(Sort::Int);
    let (cons, rest) = (sort.constructor("cons")?, var("rest", sort));
    let above = |end| (0..DEPTH).try_fold(end, |tail, at| cons.call(&[int(at), tail]));
    let (closed, open) = (above(sort.constructor("nil")?.call(&[])?)?, above(rest)?);
    let mut value = model_of([]).eval(&open)?;
    assert_eq!(Some(&value), closed.as_value());
    assert_eq!(format!("{value:?}").matches("cons").count() as i64, DEPTH);
    let mut levels = 0;
    while let Value::Data(data) = &value
        && let Some(tail) = { data.fields().nth(1) }
    {
        (value, levels) = (tail, levels + 1);
    }
    assert_eq!(levels, DEPTH);
    Ok(())
}

#[test]
fn javascript_results_are_declared_compared_and_concatenated() -> Outcome {
    let (line, fields, commas) = (Str::var("line"), Seq::var("fields"), JsRegex::new(",", "")?);
    let split = commas.split(&line);
    let model = model_of([fields.equals(&split + Seq::of(["c"])), split.equals(Seq::of(["a", "b"]))]);
    assert_eq!(model.eval(&line)?, "a,b");
    assert_eq!(model.eval(&fields)?, ["a", "b", "c"]);
    assert_eq!(model.eval(&Seq::concat([fields.extract(2, 5), Seq::of([""; 0])]))?, ["c"]);
    assert!(model.eval(&fields.contains(Seq::of(["b", "c"])))?);
    let either = Seq::ite(Bool::var("p"), &split, commas.exec(&line));
    assert!(matches!(model.eval(&either.term()?)?, Value::Seq(_)));
    assert!(model.eval(&split.term()?.equals(&literal(&model, &split.term()?)))?);
    assert_eq!(verdict(&mut solver_of([split.get(-1).differs("")])), Verdict::Unsat);
    assert_eq!(verdict(&mut solver_of([either.get(-1).differs("")])), Verdict::Unsat);
    assert_eq!(verdict(&mut solver_of([fields.get(-1).differs("")])), Verdict::Sat);
    Ok(())
}

#[test]
fn the_unit_of_one_character_still_serves_as_a_string() -> Outcome {
    let unit = apply("seq.unit", &[&text("a")]);
    assert_eq!(unit, Term::sequence(Sort::Str, &[text("a")])?);
    assert_eq!(apply("str.++", &[&var("x", Sort::Str), &unit]).to_string(), r#"(str.++ x "a")"#);
    Ok(())
}

#[test]
fn elements_of_a_declared_sort_keep_their_numbers() -> Outcome {
    let user = declared("User");
    let (element, boss) = (|number| Value::Element(user, number), Function::new("boss", &[user], user)?);
    let named = |number| Term::literal(element(number)).unwrap();
    let (x, y, team) = (var("x", user), var("y", user), var("team", Sort::set(user)?));
    let mut solver = solver_of([
        x.equals(&named(7)),
        boss.call(slice::from_ref(&x))?.equals(&named(0)),
        Bool::all([&x, &named(0), &named(1)].map(|other| !y.equals(other))),
        team.equals(&Term::set(user, &[named(1), x.clone()])?),
    ]);
    assert_eq!(verdict(&mut solver), Verdict::Sat);
    let model = solver.model()?;
    assert_eq!((model.eval(&x)?, model.eval(&boss.call(&[named(7)])?)?), (element(7), element(0)));
    assert!(![0, 1, 7].map(element).contains(&model.eval(&y)?));
    assert!(model.eval(&team.equals(&literal(&model, &team)))?);
    assert_eq!(model.eval(&team)?, model_of([]).eval(&Term::set(user, &[named(7), named(1)])?)?);
    assert!(
        [element(0), element(1), element(7), model.eval(&y)?]
            .iter()
            .all(|each| model.elements().contains(each))
    );
    assert_eq!(model.unknowns().count(), 3);
    solver.push()?;
    solver.assert(x.equals(&named(8)))?;
    assert_eq!(verdict(&mut solver), Verdict::Unsat);
    solver.pop()?;
    assert!(!solver.to_string().contains("val!8"));
    assert_eq!(solver.check_assuming([y.equals(&named(9))])?, Verdict::Sat);
    assert_eq!(solver.model()?.eval(&y)?, element(9));
    Ok(())
}

#[test]
fn cores_and_scopes_work_over_functions_of_containers() -> Outcome {
    let (lists, sets) = (list_of(Sort::Int), Sort::set(Sort::Str)?);
    let (tags, x, y) = (Function::new("tags", &[lists], sets)?, var("x", lists), var("y", lists));
    let has =
        |list: &Term| holds(apply("set.member", &[&text("a"), &tags.call(slice::from_ref(list)).unwrap()]));
    let (mut solver, empty) = (solver_of([has(&x)]), lists.constructor("nil")?);
    let (x_is_empty, y_is_empty) = (holds(empty.test(&x)?), holds(empty.test(&y)?));
    solver.push()?;
    solver.assert_tracked(!has(&y))?;
    assert_eq!(solver.check_assuming([&x_is_empty, &Bool::var("idle"), &y_is_empty])?, Verdict::Unsat);
    assert_eq!(solver.core()?, [!has(&y), x_is_empty.clone(), y_is_empty.clone()]);
    solver.pop()?;
    assert_eq!(solver.check_assuming([x_is_empty, y_is_empty])?, Verdict::Sat);
    assert!(solver.model()?.eval(&has(&y))?);
    Ok(())
}

#[test]
fn a_script_declares_its_sorts_and_reads_back_as_the_same_terms() -> Outcome {
    let (user, roles) = (declared("User"), Sort::array(Sort::Int, list_of(declared("User")))?);
    let first = apply("select", &[&var("roles", roles), &int(0)]);
    let formula = list_of(user).constructor("cons")?.select("head", &first)?.equals(&var("u", user));
    let script = solver_of([formula.clone()]).to_string();
    assert_eq!(
        Vec::from_iter(script.lines()),
        [
            "(declare-datatypes ((List 1)) ((par (T0) ((nil) (cons (head T0) (tail (List T0)))))))",
            "(declare-sort User 0)",
            "(declare-fun roles () (Array Int (List User)))",
            "(declare-fun u () User)",
            "(assert (= (head (select roles 0)) u))",
        ]
    );
    assert_eq!(ropewalk::parse_assertions(&script)?, [formula]);
    assert!(solver_of([Bool::var("store")]).to_string().contains("(assert store)"));
    Ok(())
}

#[test]
fn a_script_renames_whatever_would_clash() -> Outcome {
    let shapes = |name: &str, field: Sort| {
        let datatype =
            Datatype::new(name, &["P"]).constructor("x", &[("a|b", field), ("not", declared("P"))]);
        Sort::datatype(&[datatype.constructor("ite", &[("a|b", Sort::Int)])], name, &[declared("Int")])
    };
    let inner = shapes("Array", declared("T0"))?;
    let outer = shapes("Array", Sort::seq(inner)?)?;
    let mut solver = Solver::new();
    for sort in [outer, inner] {
        let (x, other) = (var("x", sort), sort.constructor("ite")?);
        solver.assert(!x.equals(&other.call(&[int(1)])?) & other.select("a|b", &x)?.equals(&int(1)))?;
    }
    for sort in [Sort::declared("Int", &[inner])?, declared("a\\\n")] {
        solver.assert(!var("store", sort).equals(&Term::literal(Value::Element(sort, 0))?))?;
    }
    assert_eq!(verdict(&mut solver), Verdict::Sat);
    solver.assert(holds(inner.constructor("ite")?.test(&var("x", inner))?))?;
    assert_eq!(verdict(&mut solver), Verdict::Unsat);
    Ok(())
}

#[test]
fn misuse_is_an_error_that_says_why() -> Outcome {
    let (lists, d) = (list_of(Sort::Int), declared("D"));
    let (cons, x) = (lists.constructor("cons")?, var("x", lists));
    let define = |datatype: Datatype| Sort::datatype(&[datatype], "D", &[]).map(drop);
    let (new, based) = (|| Datatype::new("D", &[]), || Datatype::new("D", &[]).constructor("base", &[]));
    let larger = Sort::declared("D", &[Sort::seq(declared("T"))?])?;
    let growing = Datatype::new("D", &["T"]).constructor("end", &[]).constructor("more", &[("next", larger)]);
    let endless = Datatype::new("E", &[]).constructor("again", &[("next", declared("E"))]);
    for (outcome, message) in [
        (define(new()), "needs a constructor"),
        (define(new().constructor("c", &[("next", d)])), "ill-founded"),
        (define(new().constructor("c", &[("next", Sort::array(Sort::Int, d)?)])), "ill-founded"),
        (define(based().constructor("c", &[("f", Sort::array(d, Sort::Int)?)])), "ill-founded"),
        (define(based().constructor("base", &[])), "two constructors"),
        (define(new().constructor("c", &[("f", Sort::Int), ("f", Sort::Str)])), "two fields"),
        (define(new().constructor("c", &[("f", Sort::Regex)])), "RegLan"),
        (define(new().constructor("c", &[("f", Sort::BitVec(0))])), "width"),
        (define(based().constructor("c", &[("f", larger)])), "takes 0 arguments, not 1"),
        (define(growing.clone()), "takes 1 argument, not 0"),
        (define(endless.clone()), "no datatype 'D'"),
        (Sort::datatype(&[growing], "D", &[Sort::Int]).map(drop), "levels deep"),
        (Sort::datatype(&[based(), endless], "D", &[]).map(drop), "E is ill-founded"),
        (Sort::datatype(&[based(), based()], "D", &[]).map(drop), "two datatypes"),
        (Sort::set(Sort::Regex).map(drop), "RegLan"),
        ((0..1000).try_fold(Sort::Int, |item, _| Sort::seq(item)).map(drop), "levels deep"),
        ((0..30).try_fold(Sort::Int, |part, _| Sort::array(part, part)).map(drop), "names"),
        (
            (0..1000).try_fold(int(0), |item, _| Term::apply("seq.unit", &[], &[item])).map(drop),
            "levels deep",
        ),
        (lists.constructor("snoc").map(drop), "no constructor 'snoc'"),
        (cons.call(&[int(1)]).map(drop), "'cons' takes 2 arguments, not 1"),
        (cons.call(&[text("a"), x.clone()]).map(drop), "'cons' needs Int as argument 1, not String"),
        (cons.test(&var("x", list_of(Sort::Str))).map(drop), "needs (List Int)"),
        (cons.select("last", &x).map(drop), "no field 'last'"),
        (cons.select("head", &int(1)).map(drop), "'head' needs (List Int)"),
        (Term::set(Sort::Int, &[text("a")]).map(drop), "needs Int"),
        (Term::sequence(Sort::Int, &[int(1), x.clone()]).map(drop), "needs Int as argument 2"),
        (Term::constant_array(Sort::BitVec(0), &x).map(drop), "width"),
        (Term::literal(Value::Element(lists, 0)).map(drop), "only a declared sort"),
        (Solver::new().assert(x.equals(&int(1))), "needs (List Int)"),
    ] {
        let error = outcome.expect_err(message);
        assert!(
            *error.kind() == ErrorKind::Term && error.to_string().contains(message),
            "{message}: {error}"
        );
    }
    Ok(())
}
