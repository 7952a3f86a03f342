; COS, SIN, TAN and ATN. Each takes and returns FAC.

; ---- function_cos (COS, $EFEA)
; FAC = its cosine: the sine of a quarter turn more.
; Uses:  A, X, Y, ARG, scratch
#entry $EFEA
function_cos:
    ldy #>constant_half_pi
    lda #<constant_half_pi
    jsr add_packed              ; falls through

; ---- function_sin (SIN, $EFF1)
; FAC = its sine.
; Uses:  A, X, Y, ARG, scratch
#entry $EFF1
function_sin:
    jsr fold_angle              ; falls through

; ---- sine_of_turns
; FAC = its sine, for an angle in turns within a quarter of zero.
; Uses:  A, X, Y, ARG, scratch
sine_of_turns:
    lda #<sine_series
    ldx #SINE_DEGREE
    jmp odd_series

#piece
; ---- fold_angle
; Turns radians into the angle within a quarter turn of zero that has the same sine.
; Out:   FAC in turns; MIDDLE_OF_TURN
; Uses:  A, X, Y, ARG, scratch
fold_angle:
    lda #<constant_two_pi
    jsr divide_by_constant
    jsr whole_part
    jsr subtract_arg
    jsr from_quarter
    lda FAC_SIGN
    sta MIDDLE_OF_TURN
    bpl from_quarter
    lda #<constant_half
    jsr add_constant
    lda FAC_SIGN
    eor #$80
    sta MIDDLE_OF_TURN
    jsr from_quarter
    jmp negate_fac

; ---- from_quarter
; FAC = 1/4 - ABS(FAC).
; Uses:  A, X, Y, ARG
from_quarter:
    lsr FAC_SIGN
    lda #<constant_quarter
    jmp subtract_from_constant

#piece
; ---- function_tan (TAN, $F03A)
; FAC = its tangent: the sine over the cosine, which is the sine of what is left of a quarter turn.
; Out:   raises DIVISION BY ZERO at a pole
; Uses:  A, X, Y, ARG, scratch
#entry $F03A
function_tan:
    jsr fold_angle
    jsr push_fac
    jsr sine_of_turns
    jsr pop_arg
    jsr push_fac
    jsr exchange
    jsr from_quarter
    lda MIDDLE_OF_TURN
    jsr negate_if_minus
    jsr sine_of_turns
    jsr pop_arg
    jmp divide_arg

#piece
; ---- function_atn (ATN, $F09E)
; FAC = its arctangent. From 1 up, the series is given the reciprocal and its result is taken from
; pi/2.
; Uses:  A, X, Y, ARG, scratch
#entry $F09E
function_atn:
    jsr sign_of_fac
    lsr FAC_SIGN
    pha
    ldx FAC_EXPONENT
    cpx #128 + 1
    php
    bcc .series
    lda #<constant_one
    jsr divide_into_constant
.series:
    lda #<arctangent_series
    ldx #ARCTANGENT_DEGREE
    jsr odd_series
    plp
    bcc .sign
    lda #<constant_half_pi
    jsr subtract_from_constant
.sign:
    pla
    jmp negate_if_minus
