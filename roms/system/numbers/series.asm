; Polynomials, by Horner's rule.

; ---- odd_series
; FAC = x * P(x * x), where x is FAC, rounded.
; In:    A and X as for series
; Uses:  A, X, Y, ARG, SERIES_DEGREE, SERIES_TERM, scratch
odd_series:
    sta SERIES_TERM
    stx SERIES_DEGREE
    jsr push_fac
    jsr round_to_arg
    jsr multiply_arg
    jsr series.sum
    jsr pop_arg
    jmp multiply_arg

#piece
; ---- series
; FAC = P(x), where x is FAC, rounded.
; In:    A the low address byte of P's highest coefficient, X its degree
; Uses:  A, X, Y, ARG, SERIES_DEGREE, SERIES_TERM, scratch
series:
    sta SERIES_TERM
    stx SERIES_DEGREE
.sum:
    ldx #SERIES_X
    jsr store_fac_in_page_zero
    lda SERIES_TERM
    ldy #>number_constants
.term:
    jsr multiply_packed
    lda SERIES_TERM
    sec
    sbc #5
    sta SERIES_TERM
    jsr add_constant
    lda #SERIES_X
    ldy #0
    dec SERIES_DEGREE
    bne .term
    rts
