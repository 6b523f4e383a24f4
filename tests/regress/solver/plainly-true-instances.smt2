; Instances that are plainly true must not keep the strings from being built.
(declare-fun x2 () String)
(assert (not (str.<= x2 (ite (forall ((v7 Int)) (or (<= 0 v7) (str.<= (str.substr "c" v7 1) ""))) "c" "aa"))))
(assert (str.in_re x2 (re.+ (str.to_re "\u{0}"))))
(check-sat)
; expect: unsat
