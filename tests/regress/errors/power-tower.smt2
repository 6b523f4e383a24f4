; The reason names the size of the number, as no limit is set.
(declare-const x String)(declare-const y String)(declare-const z String)(declare-const n Int)(declare-const m Int)
(assert (= n (^ (^ (^ (^ (^ 7 64) 64) 64) 64) 64)))(check-sat)(get-info :reason-unknown)
; expect: unknown
; expect: (:reason-unknown "a number has more than 8388608 bits")
