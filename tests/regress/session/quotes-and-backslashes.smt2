; Z3 prints the first value in the same way.
(declare-const x String)
(assert (= x "a\u{22}b\u{5c}n\u{5c}u{41}\u{5c}u\u{5c}\u{5c}x\u{7f}\u{5c}"))
(check-sat)
; expect: sat
(eval x)
; expect: "a""b\n\u{5c}u{41}\u{5c}u\\x\u{7f}\"
; Here a bare backslash would start an escape.
(set-info :smt-lib-version 2.5)
(eval (str.substr x 0 5))
; expect: "a""b\u{5c}n"
