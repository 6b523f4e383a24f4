; An anchor is new, though its lemmas are known.
(declare-fun x0 () (Array String Int))
(declare-fun x9 () (Array (Array String Int) (Array Bool Int)))
(declare-fun x10 () (Array Bool Int))
(assert (= (select x0 "") (select x10 false)))
(assert (= x9 (store x9 x0 ((as const (Array Bool Int)) 1))))
(check-sat)
; expect: sat
(reset)

; The integer indices are moved apart, though other reads have indices that cannot move.
(declare-datatypes ((Colour 0)) (((red) (green) (blue))))
(declare-fun x0 () (Array Int String))
(declare-fun x1 () String)
(declare-fun x6 () (Array (Array String Colour) (Array Int String)))
(declare-fun x8 () (Array String Colour))
(assert (= (store (store ((as const (Array (Array String Colour) (Array Int String))) ((as const (Array Int String)) "a")) x8 ((as const (Array Int String)) "")) ((as const (Array String Colour)) red) x0) (store x6 x8 ((as const (Array Int String)) ""))))
(assert (not (= "" (select x0 (str.len x1)))))
(check-sat)
; expect: sat
(reset)

; An anchor has its value while no needed atom mentions it.
(declare-datatypes ((Option 1)) ((par (T0) ((none) (some (val T0))))))
(declare-datatypes ((Tree 1)) ((par (T0) ((leaf (label T0)) (node (left (Tree T0)) (right (Tree T0)))))))
(declare-fun x0 () (Array (Option (_ BitVec 2)) (Tree String)))
(declare-fun x1 () (Option (_ BitVec 2)))
(declare-fun x2 () (Tree String))
(assert (= (store x0 x1 x2) ((as const (Array (Option (_ BitVec 2)) (Tree String))) ((as leaf (Tree String)) "a"))))
(check-sat)
; expect: sat
