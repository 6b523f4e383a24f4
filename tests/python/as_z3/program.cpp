// Uses Z3's C++ header as programs do, and checks what it gets.

#include <z3++.h>

#include <cassert>
#include <iostream>
#include <string>

static void strings() {
    z3::context c;
    z3::expr x = c.string_const("x");
    z3::solver solver(c);
    solver.add(z3::concat(x, c.string_val("ab")) == z3::concat(c.string_val("ba"), x));
    solver.push();
    solver.add(x.length() == 7);
    assert(solver.check() == z3::sat);
    assert(solver.get_model().eval(x).get_string() == "bababab");
    solver.pop();
    solver.add(x.length() == 2, "even");
    solver.add(c.bool_const("other"), "idle");
    assert(solver.check() == z3::unsat && solver.unsat_core().size() == 1);
    assert(solver.unsat_core()[0].decl().name().str() == "even");
}

static void functions_and_datatypes() {
    z3::context c;
    const char *names[] = {"read", "write"};
    z3::func_decl_vector values(c), tests(c);
    z3::sort action = c.enumeration_sort("Action", 2, names, values, tests);
    z3::func_decl cost = c.function("cost", action, c.int_sort());
    z3::expr a = c.constant("a", action);
    z3::solver solver = (z3::tactic(c, "simplify") & z3::tactic(c, "smt")).mk_solver();
    solver.add(cost(values[0]()) == 1 && cost(a) == 2);
    assert(solver.check() == z3::sat);
    z3::model model = solver.get_model();
    assert(z3::eq(model.eval(a), values[1]()) && model.get_func_interp(cost).num_entries() >= 1);
}

static void optimum() {
    z3::context c;
    z3::expr b = c.bv_const("b", 8);
    z3::optimize optimize(c);
    optimize.add(z3::ult(b, 200) && (b & 1) == 0);
    z3::optimize::handle best = optimize.maximize(b);
    assert(optimize.check() == z3::sat && optimize.upper(best).get_numeral_int() == 198);
}

static void errors() {
    z3::context c;
    try {
        z3::fixedpoint engine(c);
        c.check_error();
        assert(false);
    } catch (const z3::exception &error) {
        assert(std::string(error.msg()).find("fixedpoint") != std::string::npos);
    }
}

// A context that counts no references, and a handler that leaves by an exception.
static void plain_c() {
    Z3_config config = Z3_mk_config();
    Z3_context c = Z3_mk_context(config);
    Z3_del_config(config);
    Z3_set_error_handler(c, [](Z3_context, Z3_error_code code) { throw code; });
    Z3_ast first = Z3_mk_int(c, 0, Z3_mk_int_sort(c));
    for (int number = 1; number < 10000; number++) Z3_mk_int(c, number, Z3_mk_int_sort(c));
    assert(std::string(Z3_ast_to_string(c, first)) == "0");
    try {
        Z3_mk_not(c, first);
        assert(false);
    } catch (Z3_error_code code) {
        assert(code == Z3_SORT_ERROR);
    }
    Z3_set_error_handler(c, nullptr);
    assert(std::string(Z3_get_probe_name(c, 0)).empty() && Z3_get_error_code(c) == Z3_EXCEPTION);
    Z3_solver solver = Z3_mk_solver(c);
    Z3_solver_inc_ref(c, solver);
    Z3_solver_assert(c, solver, Z3_mk_eq(c, Z3_mk_const(c, Z3_mk_string_symbol(c, "n"), Z3_mk_int_sort(c)), first));
    assert(Z3_solver_check(c, solver) == Z3_L_TRUE);
    assert(std::string(Z3_model_to_string(c, Z3_solver_get_model(c, solver))) == "n -> 0\n");
    Z3_del_context(c);
}

int main() {
    strings();
    functions_and_datatypes();
    optimum();
    errors();
    plain_c();
    std::cout << Z3_get_full_version() << "\n";
}
