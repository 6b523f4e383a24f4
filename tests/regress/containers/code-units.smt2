; A subject that is read from a container is made of code units if they will do, as a declared one is.
(declare-datatype Box ((box (content String))))
(declare-const b Box)
(declare-const m (Array Int String))
(declare-const q (Seq String))
(define-fun smiles ((s String)) Bool (js.test s "^😀$" ""))
(check-sat-assuming ((smiles (content b)) (smiles (select m 0)) (smiles (seq.nth q 0))))
(get-value ((str.len (str.++ (content b) (select m 0) (seq.nth q 0)))))
; expect: sat
; expect: (((str.len (str.++ (content b) (select m 0) (seq.nth q 0))) 6))
(check-sat-assuming ((smiles (select m 0)) (= (str.len (select m 0)) 1)))
; expect: sat
