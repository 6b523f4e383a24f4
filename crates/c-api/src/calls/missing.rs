//! The functions that are not offered. Bindings look up every name when they load, so each is exported, and fails.
//!
//! Each is defined with the context as its one parameter. In the C calling conventions the caller removes the
//! arguments, so the others do no harm.

use crate::error::not_offered;

/// A string that goes with an error is empty, as callers read it without looking.
macro_rules! missing {
    ($reply:ty: $($name:ident)*) => {
        export! { $(fn $name(_c) -> $reply { Err(not_offered("this function"))? })* }
    };
}

missing! {
    String: Z3_fixedpoint_get_help Z3_fixedpoint_get_reason_unknown Z3_fixedpoint_to_string
    Z3_get_finite_field_sort_size Z3_get_probe_name Z3_get_simplifier_name Z3_goal_to_dimacs_string
    Z3_probe_get_descr Z3_rcf_num_to_decimal_string Z3_rcf_num_to_string Z3_simplifier_get_descr
    Z3_simplifier_get_help Z3_simplify_get_help Z3_solver_to_dimacs_string Z3_tactic_get_descr
}

missing! {
    f64: Z3_get_decl_double_parameter Z3_probe_apply
}

missing! {
    usize: Z3_algebraic_add Z3_algebraic_div Z3_algebraic_eq Z3_algebraic_eval Z3_algebraic_ge
    Z3_algebraic_get_i Z3_algebraic_get_poly Z3_algebraic_gt Z3_algebraic_is_neg Z3_algebraic_is_pos
    Z3_algebraic_is_value Z3_algebraic_is_zero Z3_algebraic_le Z3_algebraic_lt Z3_algebraic_mul
    Z3_algebraic_neq Z3_algebraic_power Z3_algebraic_root Z3_algebraic_roots Z3_algebraic_sign
    Z3_algebraic_sub Z3_fixedpoint_add_cover Z3_fixedpoint_add_fact Z3_fixedpoint_add_invariant
    Z3_fixedpoint_add_rule Z3_fixedpoint_assert Z3_fixedpoint_dec_ref Z3_fixedpoint_from_file
    Z3_fixedpoint_from_string Z3_fixedpoint_get_answer Z3_fixedpoint_get_assertions
    Z3_fixedpoint_get_cover_delta Z3_fixedpoint_get_ground_sat_answer Z3_fixedpoint_get_num_levels
    Z3_fixedpoint_get_param_descrs Z3_fixedpoint_get_reachable Z3_fixedpoint_get_rule_names_along_trace
    Z3_fixedpoint_get_rules Z3_fixedpoint_get_rules_along_trace Z3_fixedpoint_get_statistics
    Z3_fixedpoint_inc_ref Z3_fixedpoint_query Z3_fixedpoint_query_from_lvl Z3_fixedpoint_query_relations
    Z3_fixedpoint_register_relation Z3_fixedpoint_set_params Z3_fixedpoint_set_predicate_representation
    Z3_fixedpoint_update_rule Z3_get_algebraic_number_lower Z3_get_algebraic_number_upper
    Z3_get_as_array_func_decl Z3_get_decl_ast_parameter Z3_get_finite_domain_sort_size
    Z3_get_implied_equalities Z3_get_num_probes Z3_get_num_simplifiers Z3_get_relation_arity
    Z3_get_relation_column Z3_mk_array_default Z3_mk_array_ext Z3_mk_as_array Z3_mk_complex Z3_mk_complex_sort
    Z3_mk_ff_add Z3_mk_ff_bitsum Z3_mk_ff_mul Z3_mk_ff_neg Z3_mk_finite_domain_sort Z3_mk_finite_field_sort
    Z3_mk_finite_set_filter Z3_mk_finite_set_map Z3_mk_finite_set_range Z3_mk_finite_set_size Z3_mk_fixedpoint
    Z3_mk_imag_part Z3_mk_linear_order Z3_mk_partial_order Z3_mk_piecewise_linear_order Z3_mk_probe
    Z3_mk_real_part Z3_mk_seq_foldl Z3_mk_seq_foldli Z3_mk_seq_map Z3_mk_seq_mapi Z3_mk_simplifier
    Z3_mk_transitive_closure Z3_mk_tree_order Z3_model_extrapolate Z3_polynomial_subresultants Z3_probe_and
    Z3_probe_const Z3_probe_dec_ref Z3_probe_eq Z3_probe_ge Z3_probe_gt Z3_probe_inc_ref Z3_probe_le
    Z3_probe_lt Z3_probe_not Z3_probe_or Z3_qe_lite Z3_qe_model_project Z3_qe_model_project_skolem
    Z3_qe_model_project_with_witness Z3_rcf_add Z3_rcf_coefficient Z3_rcf_del Z3_rcf_div Z3_rcf_eq
    Z3_rcf_extension_index Z3_rcf_ge Z3_rcf_get_numerator_denominator Z3_rcf_gt Z3_rcf_infinitesimal_name
    Z3_rcf_interval Z3_rcf_inv Z3_rcf_is_algebraic Z3_rcf_is_infinitesimal Z3_rcf_is_rational
    Z3_rcf_is_transcendental Z3_rcf_le Z3_rcf_lt Z3_rcf_mk_e Z3_rcf_mk_infinitesimal Z3_rcf_mk_pi
    Z3_rcf_mk_rational Z3_rcf_mk_roots Z3_rcf_mk_small_int Z3_rcf_mul Z3_rcf_neg Z3_rcf_neq
    Z3_rcf_num_coefficients Z3_rcf_num_sign_condition_coefficients Z3_rcf_num_sign_conditions Z3_rcf_power
    Z3_rcf_sign_condition_coefficient Z3_rcf_sign_condition_sign Z3_rcf_sub Z3_rcf_transcendental_name
    Z3_set_proof_check_callback Z3_simplifier_and_then Z3_simplifier_dec_ref Z3_simplifier_get_param_descrs
    Z3_simplifier_inc_ref Z3_simplifier_using_params Z3_simplify_get_param_descrs Z3_solver_add_simplifier
    Z3_solver_congruence_explain Z3_solver_congruence_next Z3_solver_congruence_root Z3_solver_cube
    Z3_solver_get_levels Z3_solver_get_non_units Z3_solver_get_proof
    Z3_solver_get_trail Z3_solver_get_units Z3_solver_import_model_converter Z3_solver_next_split
    Z3_solver_propagate_consequence Z3_solver_propagate_created Z3_solver_propagate_decide
    Z3_solver_propagate_declare Z3_solver_propagate_diseq Z3_solver_propagate_eq Z3_solver_propagate_final
    Z3_solver_propagate_fixed Z3_solver_propagate_init Z3_solver_propagate_on_binding
    Z3_solver_propagate_register Z3_solver_propagate_register_cb Z3_solver_register_on_clause
    Z3_solver_solve_for Z3_tactic_cond Z3_tactic_fail Z3_tactic_fail_if Z3_tactic_fail_if_not_decided
    Z3_tactic_when
}
