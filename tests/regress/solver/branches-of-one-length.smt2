; The length of the `ite` is an unknown with one value, so two conditions of a lemma imply each other.
(declare-const x String)
(declare-const j Int)
(declare-const d Bool)
(assert (= (str.at (str.++ (ite d "00" "11") x "cb") j) "c"))
(check-sat)
; expect: sat
