//! Client libraries that were written for Z3 and cvc5, talking to the executable.

use easy_smt::{ContextBuilder, Response};
use rsmt2::parse::{ExprParser, IdentParser, ModelParser, SymParser, ValueParser};
use rsmt2::{SmtConf, SmtRes, Solver};

use crate::EXECUTABLE;

#[test]
fn easy_smt() -> std::io::Result<()> {
    for defaults in [ContextBuilder::with_z3_defaults, ContextBuilder::with_cvc5_defaults] {
        let mut smt = defaults(&mut ContextBuilder::new()).solver(EXECUTABLE).build()?;
        smt.set_option(":produce-unsat-cores", smt.true_())?;
        smt.set_logic("QF_SLIA")?;
        let (x, n) = (smt.declare_const("x", smt.atom("String"))?, smt.declare_const("n", smt.int_sort())?);
        let length = smt.list(vec![smt.atom("str.len"), x]);
        smt.assert(smt.named("word", smt.eq(x, smt.atom("\"abc\""))))?;
        smt.assert(smt.named("sum", smt.eq(n, smt.plus(length, smt.numeral(4)))))?;
        smt.push()?;
        smt.assert(smt.named("short", smt.lt(length, smt.numeral(2))))?;
        assert_eq!(smt.check()?, Response::Unsat);
        let core = smt.get_unsat_core()?;
        assert_eq!(smt.display(core).to_string(), "(word short)");
        smt.pop()?;
        assert_eq!(smt.check()?, Response::Sat);
        let values = smt.get_value(vec![x, n])?;
        assert_eq!((smt.get_str(values[0].1), smt.get_u32(values[1].1)), (Some("abc"), Some(7)));
        let model = smt.get_model()?;
        assert_eq!(smt.get_list(model).map(<[_]>::len), Some(2));
        smt.exit()?;
    }
    Ok(())
}

/// Keeps every part of a reply as text.
#[derive(Clone, Copy)]
struct Verbatim;

impl IdentParser<String, String, &str> for Verbatim {
    fn parse_ident(self, text: &str) -> SmtRes<String> {
        Ok(text.into())
    }

    fn parse_type(self, text: &str) -> SmtRes<String> {
        Ok(text.into())
    }
}

impl ModelParser<String, String, String, &str> for Verbatim {
    fn parse_value(self, text: &str, _: &String, _: &[(String, String)], _: &String) -> SmtRes<String> {
        Ok(text.into())
    }
}

impl ValueParser<String, &str> for Verbatim {
    fn parse_value(self, text: &str) -> SmtRes<String> {
        Ok(text.into())
    }
}

impl ExprParser<String, (), &str> for Verbatim {
    fn parse_expr(self, text: &str, (): ()) -> SmtRes<String> {
        Ok(text.into())
    }
}

impl SymParser<String, &str> for Verbatim {
    fn parse_sym(self, text: &str) -> SmtRes<String> {
        Ok(text.into())
    }
}

#[test]
fn rsmt2() -> SmtRes<()> {
    for mut conf in [SmtConf::z3(EXECUTABLE), SmtConf::cvc4(EXECUTABLE)] {
        conf.models();
        conf.incremental();
        let assumes = conf.get_check_sat_assuming().is_some();
        let mut solver = Solver::new(conf, Verbatim)?;
        solver.produce_unsat_cores()?;
        solver.declare_const("x", "String")?;
        solver.named_assert("word", r#"(= (str.++ x "b") "ab")"#)?;
        let actlit = solver.get_actlit()?;
        solver.assert_act(&actlit, r#"(= x "")"#)?;
        assert!(!(assumes && solver.check_sat_act([&actlit])?));
        solver.de_actlit(actlit)?;
        assert!(solver.check_sat()?);
        let model: Vec<(String, _, String, String)> = solver.get_model()?;
        assert_eq!(model, [("x".into(), vec![], "String".into(), "\"a\"".into())]);
        let values: Vec<(String, String)> = solver.get_values(["(- (str.len x))"])?;
        assert_eq!(values[0].1, "(- 1)");
        solver.push(1)?;
        solver.named_assert("long", "(> (str.len x) 1)")?;
        assert!(!solver.check_sat()?);
        assert_eq!(solver.get_unsat_core::<String>()?, ["word", "long"]);
        solver.reset()?;
        assert!(solver.check_sat()?);
        solver.kill()?;
    }
    Ok(())
}
