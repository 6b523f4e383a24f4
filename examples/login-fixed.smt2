; The code of login.smt2 with its fix, which checks the length before narrowing it:
;   if (strlen(password) > 32) return false;
(declare-const password String)
(define-const salt String "8f3kq0zx")
(define-const len (_ BitVec 16)
  (bvadd ((_ str.len_bv 16) password) ((_ str.len_bv 16) salt) (_ bv1 16)))

(assert (< (str.len password) 18446744073709551616))              ; a C string fits in memory
(assert (bvule ((_ str.len_bv 64) password) (_ bv32 64)))         ; the fix

(assert (str.in_re password (re.+ (re.range "a" "z"))))
(assert (bvule len (_ bv32 16)))
(assert (>= (str.len (str.++ password salt)) (ubv_to_int len)))
(check-sat)
