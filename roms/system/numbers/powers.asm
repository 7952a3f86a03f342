; LOG, EXP, SQR and the ^ operator.

; ---- function_log (LOG, $E941)
; FAC = its natural logarithm. The exponent gives the whole part of log2; a series about the root of
; a half gives the rest.
; Out:   FAC; raises ILLEGAL QUANTITY
; Uses:  A, X, Y, ARG, scratch
#entry $E941
function_log:
    jsr sign_of_fac
    cmp #1
    bne .illegal
    lda #128
    tax
    eor FAC_EXPONENT
    stx FAC_EXPONENT
    pha
    lda #<constant_root_half
    jsr add_constant
    lda #<constant_root_two
    jsr divide_into_constant
    lda #<constant_one
    jsr subtract_from_constant
    lda #<log_series
    ldx #LOG_DEGREE
    jsr odd_series
    lda #<constant_minus_half
    jsr add_constant
    pla
    jsr add_signed_byte
    lda #<constant_log_of_two
    jmp multiply_constant
.illegal:
    jmp illegal_quantity

#piece
; ---- function_sqr (SQR, $EE8D)
; FAC = FAC ^ 1/2.
; Uses:  A, X, Y, ARG, scratch
#entry $EE8D
function_sqr:
    jsr round_to_arg
    ldy #>constant_half
    lda #<constant_half
    jsr load_fac                ; falls through

; ---- power_arg (FPWRT, $EE97)
; FAC = ARG ^ FAC, through LOG and EXP. A negative ARG needs a whole power.
; Out:   raises ILLEGAL QUANTITY, OVERFLOW
; Uses:  A, X, Y, ARG, RESULT_SIGN, scratch
#entry $EE97 FPWRT
power_arg:
    lda FAC_EXPONENT
    bne .nonzero
    jmp function_exp            ; anything to the power 0 is 1
.nonzero:
    lda ARG_EXPONENT
    bne .general
    jmp zero_fac
.general:
    jsr push_fac
    asl ARG_SIGN
    bcc .sign
    jmp judge_negative_base
.sign:
    ror RESULT_SIGN
    jsr exchange
    lsr FAC_SIGN
    jsr function_log
    jsr pop_arg
    jsr multiply_arg
    jsr function_exp
    lda RESULT_SIGN
    jmp negate_if_minus

#piece
; ---- judge_negative_base
; A detour of power_arg, which goes back with the carry set if the power is odd.
; In:    the power in FAC, and on the stack
; Out:   raises ILLEGAL QUANTITY unless it is whole
; Uses:  A, X, Y, UNITS_BYTE
judge_negative_base:
    asl UNITS_BYTE              ; powers too large for INT to touch count as even
    jsr function_int
    jsr push_fac
    ldy #5
.whole:
    tsx                         ; the power and its INT must be the same five bytes
    pla
    cmp STACK + 6,x
    bne .fractional
    dey
    bne .whole
    lsr UNITS_BYTE
    jmp power_arg.sign
.fractional:
    jmp illegal_quantity

#piece
; ---- function_exp (EXP, $EF09)
; FAC = e ^ FAC. With t = FAC * log2(e), the whole part of t goes into the exponent, and a series
; gives two to the power of the rest.
; Out:   FAC; raises OVERFLOW
; Uses:  A, X, Y, ARG, scratch
#entry $EF09
function_exp:
    lda #<constant_log2_of_e
    jsr multiply_constant
    lda #80                     ; Applesoft's allowance for the product being cut short
    clc
    adc FAC_GUARD
    pha
    bcc .in_range
    jsr increment_mantissa
.in_range:
    ldx FAC_EXPONENT
    cpx #128 + 8
    bcc .split
    pla
    bit FAC_SIGN
    bmi .zero
    jmp overflow
.split:
    lsr FAC_GUARD               ; so that whole_part doesn't round up
    jsr whole_part
    jsr exchange
    pla
    sta FAC_GUARD
    jsr subtract_arg
    jsr negate_fac
    lda #<exp_series
    ldx #EXP_DEGREE
    jsr series
    lda UNITS_BYTE
    eor #128
    beq .zero
    clc
    adc FAC_EXPONENT
    jmp set_biased_exponent
.zero:
    jmp zero_fac
