; An astral character acts as its pair, and keeps its spelling unless a match cuts it in two.
(check-sat)
(get-value ((js.search "😀a" "a" "") (js.replace "a😀" "a" "" "") (js.replace "😀" "." "" "x")))
; expect: sat
; expect: (((js.search "😀a" "a" "") 2) ((js.replace "a😀" "a" "" "") "\u{1f600}") ((js.replace "😀" "." "" "x") "x\u{de00}"))

; On code units, lengths and positions are JavaScript's. Each of these demands an astral character.
(declare-const s String)
(declare-const t String)
(check-sat-assuming ((js.test s "^.{8,}$" "") (< (str.len s) 8)))
; expect: sat
(check-sat-assuming ((distinct (str.len s) (str.len (js.replace s "[^a-z]" "g" "_")))))
; expect: sat
(check-sat-assuming ((>= (js.search s "\d" "") 0) (not (str.is_digit (str.at s (js.search s "\d" ""))))))
; expect: sat
(check-sat-assuming ((str.in_re s (re.from_ecma2020 "[^a]{2}")) (= (str.len s) 1)))
; expect: sat
(push 1)
(assert (str.in_re s (re.* (re.range "\u{0}" "\u{ffff}"))))
(check-sat-assuming ((js.test s "^.{8,}$" "") (< (str.len s) 8)))
; expect: unsat
(check-sat-assuming ((distinct (str.len s) (str.len (js.replace s "[^a-z]" "g" "_")))))
; expect: unsat
(check-sat-assuming ((>= (js.search s "\d" "") 0) (not (str.is_digit (str.at s (js.search s "\d" ""))))))
; expect: unsat
(check-sat-assuming ((str.in_re s (re.from_ecma2020 "[^a]{2}")) (= (str.len s) 1)))
; expect: unsat
(pop 1)

; A model has none where a pair will do.
(check-sat-assuming ((js.test s "^😀$" "u")))
(get-value (s))
; expect: sat
; expect: ((s "\u{d83d}\u{de00}"))

; It has one only in the strings that need it.
(check-sat-assuming ((= (str.to_code s) 128512) (js.test s "^..$" "") (js.test t "^😀$" "")))
(get-value (s t))
; expect: sat
; expect: ((s "\u{1f600}") (t "\u{d83d}\u{de00}"))
(check-sat-assuming ((js.test s "." "") (not (str.in_re s (re.* (re.range "\u{0}" "\u{ffff}"))))))
; expect: sat
(check-sat-assuming ((= s "😀") (js.test s "^.$" "")))
; expect: unsat

; Counts over classes that hold surrogates stay counts.
(check-sat-assuming ((js.test s "^.{1,255}$" "u") (str.contains s "\u{a}")))
; expect: unsat
(check-sat-assuming ((js.test s "a.{30}$" "") (not (js.test s "a.{29}b$" "")) (str.suffixof "b" s)))
; expect: unsat
