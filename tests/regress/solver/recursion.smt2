; Definitions that do not end get unknown. The others are unfolded as far as the query needs.
(declare-const s String)(declare-const t String)(declare-const u String)(declare-const n Int)(declare-const m Int)
(declare-const x Real)(declare-const y Real)(declare-const A (Array Int Int))
(declare-const a (Seq Int))(declare-const b (Seq Int))(declare-const w (Seq String))
(declare-fun f (Int) Int)(declare-fun g (String) String)(declare-fun P (String) Bool)
(declare-sort U 0)(declare-const e U)(declare-const d U)(declare-fun h (U) U)(declare-fun R (U U) Bool)
(declare-datatypes ((L 0)) (((nil) (cons (hd Int) (tl L)))))(declare-const l L)

(push)
(define-fun-rec r ((i Int)) Int (+ 1 (r (+ i 1))))
(assert (= (r 0) 5))
(check-sat)
; expect: unknown
(pop)

(push)
(define-fun-rec r ((i Int)) Int (r i))
(assert (= (r 0) 5))
(check-sat)
; expect: unknown
(pop)

(push)
(define-fun-rec r ((i Int)) Int (ite (= i 0) 0 (r (* i i))))
(assert (= (r 3) 5))
(check-sat)
; expect: unknown
(pop)

(push)
(define-fun-rec len ((z L)) Int (ite (= z nil) 0 (+ 1 (len (tl z)))))
(assert (= (len l) 40))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec fib ((i Int)) Int (ite (< i 2) i (+ (fib (- i 1)) (fib (- i 2)))))
(assert (= (fib n) 6765))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec fib ((i Int)) Int (ite (< i 2) i (+ (fib (- i 1)) (fib (- i 2)))))
(assert (> (fib 500) n 0))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec sum ((i Int)) Int (ite (<= i 0) 0 (+ i (sum (- i 1)))))
(assert (= (sum 10000) n))
(assert (> n 5))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec sum ((i Int)) Int (ite (<= i 0) 0 (+ i (sum (- i 1)))))
(assert (distinct (sum 10000) 50005000))
(check-sat)
; expect: unsat
(pop)

(push)
(define-fun-rec rev ((z String)) String (ite (= z "") "" (str.++ (rev (str.substr z 1 (str.len z))) (str.at z 0))))
(assert (= (rev s) "hello world"))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec cnt ((z String)) Int (ite (= z "") 0 (+ (ite (= (str.at z 0) "a") 1 0) (cnt (str.substr z 1 (- (str.len z) 1))))))
(assert (= (cnt s) 12))
(assert (= (str.len s) 30))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec cnt ((z String)) Int (ite (= z "") 0 (+ (ite (= (str.at z 0) "a") 1 0) (cnt (str.substr z 1 (- (str.len z) 1))))))
(assert (= (cnt s) 12))
(assert (< (str.len s) 10))
(check-sat)
; expect: unsat
(pop)

(push)
(define-funs-rec ((ev ((i Int)) Bool)(od ((i Int)) Bool)) ((or (<= i 0) (od (- i 1))) (and (> i 0) (ev (- i 1)))))
(assert (od n))
(assert (> n 20))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec c () Int 5)
(assert (= n c))
(check-sat)
; expect: sat
(pop)

(push)
(define-fun-rec bal ((z String) (i Int) (d Int)) Bool (ite (>= i (str.len z)) (= d 0) (and (>= d 0) (bal z (+ i 1) (+ d (ite (= (str.at z i) "(") 1 (ite (= (str.at z i) ")") (- 1) 0)))))))
(assert (bal s 0 0))
(assert (str.contains s "((("))
(check-sat)
; expect: sat
(pop)
