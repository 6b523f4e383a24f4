; The match ends the input. The optimiser of Node 20 misses it, and finds it with --no-regexp-optimization.
(declare-const s String)
(assert (= s "\u{a}\u{a}a\u{a}ba"))
(define-fun replaced () String (js.replace s "((?:(?=([^]))\s)+)((?:.){2,})" "g" "$1$'$1"))
(check-sat-assuming ((= replaced "\u{a}\u{a}a\u{a}\u{a}")))
; expect: sat
(check-sat-assuming ((= replaced s)))
; expect: unsat
