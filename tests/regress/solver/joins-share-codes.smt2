; Two joins with no unknown in common must not give one code to different items.
(declare-const p (Seq String))
(declare-const q (Seq String))
(assert (= (js.join p ",") "a"))
(assert (= (js.join q ",") "b"))
(check-sat)
; expect: sat
