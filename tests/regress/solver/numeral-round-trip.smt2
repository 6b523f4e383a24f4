; Numerals without a needless zero in front come back from their values, at every length.
(declare-const x String)(declare-const y String)(declare-const z String)
(define-fun numeral ((s String)) Bool (js.test s "^(0|[1-9]\d*)$" ""))
(define-fun back ((s String)) String (str.from_int (str.to_int s)))
(assert (distinct (str.++ x "." y "." z) (str.++ (back x) "." (back y) "." (back z))))
(assert (and (numeral x) (numeral y)))
(check-sat-assuming ((numeral z)))
; expect: unsat
(check-sat-assuming ((js.test z "^\d+$" "")))
; expect: sat
