; simplify leaves alone what the standard leaves open.
(declare-datatype Option (par (T) ((none) (some (val T)))))
(simplify (val (some 1)))
(simplify (+ (val (as none (Option Int))) 1 1))
(simplify (seq.nth (seq.unit (+ 1 1)) 1))
(simplify (seq.nth (js.split "a,b" "," "") 2))
(declare-const i Int)
(simplify (seq.nth (js.split (str.++ "a," "b") "," "") i))
(simplify (seq.nth (seq.rev (js.split "a,b" "," "")) i))
(simplify (set.member i (set.minus (set.insert 1 (set.singleton 2)) (set.singleton 1))))
; expect: 1
; expect: (+ (val (as none (Option Int))) 1 1)
; expect: (seq.nth (seq.unit 2) 1)
; expect: ""
; expect: (seq.nth (js.split "a,b" "," "") i)
; expect: (seq.nth (seq.++ (seq.unit "b") (seq.unit "a")) i)
; expect: (set.member i (set.singleton 2))
