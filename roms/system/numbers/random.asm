; RND, worked through.
;
; The generator's whole state is one packed number, RANDOM_SEED, which is also its last result.
; A step begins like a linear congruential generator, t = 11879546.406 * seed + 3.927677783E-8,
; but takes no remainder. It swaps bytes instead, since the low end of a product changes fastest:
;
;                exponent   mantissa       guard
;     t             e       B4 B3 B2 B1     B0
;     new seed     128      B1 B3 B2 B4     e      then normalised and rounded
;
; Invariant: with an exponent of 128 the mantissa is the value, so the seed is always below 1.
;
; The increment hardly ever matters: beside a product of millions it is shifted out of all 40 bits.
; And rounding maps many states to one, so a sequence cannot visit them all. Each soon falls into a
; short cycle, of 37,758 numbers at best and 202 at worst among those found.

; ---- function_rnd (RND, $EFAE)
; A positive argument steps the seed, a negative one starts afresh from itself, and
; zero repeats the last result.
; In:    FAC the argument
; Out:   FAC and RANDOM_SEED
; Uses:  A, X, Y, ARG, scratch
#entry $EFAE
function_rnd:
    jsr sign_of_fac             ; only the sign of a positive argument counts
    bmi .scramble               ; a negative one stands in for t
    tax                         ; load_fac keeps X
    ldy #0
    lda #RANDOM_SEED
    jsr load_fac                ; FAC = the seed
    txa
    beq .store                  ; RND(0) is the seed as it stands
    lda #<random_multiplier
    jsr multiply_constant
    lda #<random_increment
    jsr add_constant            ; FAC = t, not rounded
.scramble:
    lsr FAC_SIGN                ; the result is positive
    ldy FAC + 1                 ; B4, whose top bit is always 1,
    lda FAC + 4                 ; and B1, which looks random,
    sty FAC + 4                 ; change places
    sta FAC + 1
    ldy FAC_EXPONENT            ; e goes beneath them, so that RND(-1) and RND(-2) differ
    sty FAC_GUARD
    lda #128                    ; read the 40 bits as a fraction
    jsr normalise               ; B1 may begin with zeros
.store:
    ldx #RANDOM_SEED
    jmp store_fac_in_page_zero  ; rounds FAC too
