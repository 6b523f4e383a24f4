; Priority, anchors and partial extraction, with verdicts that are model-labelled.
(declare-const x String)
(declare-const y String)
(define-const a RegLan (str.to_re "a"))
(define-fun holds ((same Bool)) Bool (not same))
(check-sat-assuming ((holds (and
  (= ((_ str.extract 1) "aaab" (re.++ ((_ re.capture 1) (re.+? a)) re.all)) "a")
  (= ((_ str.extract 7) "aaab" (re.++ ((_ re.capture 7) ((_ re.loop? 2 3) a)) re.all)) "aa")
  (= ((_ str.extract 1) "ab" (re.++ ((_ re.capture 1) (re.opt? a)) re.all)) "")
  (= (str.replace_cg_all "a$a" ((_ re.capture 2) a) (re.++ (str.to_re "$1") (_ re.reference 2) (_ re.reference 0))) "$1aa$$1aa")
  (= (str.replace_cg "xabzy" (re.from_ecma2020 'a([a-z]*)z') (_ re.reference 1)) "xby")
  (= (str.replace_cg_all "aa" (re.++ a re.end-anchor) re.eps) "a")
  (= (str.replace_re_longest_all "abacab" (re.union a (str.to_re "ab") re.eps) "-") "--c-")
  (= (str.replace_re_longest "baaba" (re.+ a) "-") "b-ba")
  (str.in_re "\u{1f600}" (re.from_ecma2020 '[^ (]'))
  (str.in_re "aB" (re.case_insensitive (re.++ a (re.charrange (char.from-int 98) (char.from-int 99)))))
  (str.in_re "bb" (re.++ ((_ re.capture 1) re.allchar) (_ re.reference 1)))))))
; expect: unsat
(check-sat-assuming ((str.in_re x (re.++ a re.begin-anchor re.all))))
; expect: unsat
(check-sat-assuming ((= y ((_ str.extract 1) x ((_ re.capture 1) (re.+ a)))) (= x "b")))
; expect: unsat
(check-sat-assuming ((= y (ite (= x "b") "" ((_ str.extract 1) x ((_ re.capture 1) (re.+ a))))) (= x "b")))
; expect: sat
; An anchor that arrives through a parameter is never taken for the empty word.
(define-fun after_a ((s String) (r RegLan)) Bool (str.in_re s (re.++ a r)))
(check-sat-assuming ((after_a x re.begin-anchor)))
; expect: unknown
