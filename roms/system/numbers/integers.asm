; Conversion between FAC and integers.

; ---- float_signed_word (GIVAYF, $E2F2), float_word
; FAC = an integer.
; In:    A:Y the integer; for float_word, its sign in the carry
; Out:   FAC; VALUE_TYPE
; Uses:  A, X, Y
#entry $E2F2 GIVAYF
float_signed_word:
    cmp #$80
float_word:
    sty FAC + 2
    sta FAC + 1
    lda #0
    sta VALUE_TYPE
    sta FAC + 3
    jmp finish_float_word

; ---- float_unsigned_byte (SNGFLT, $E301)
; FAC = an unsigned byte.
; In:    Y the byte
; Uses:  A, X, Y
#entry $E301 SNGFLT
float_unsigned_byte:
    lda #0
    beq float_signed_word       ; always

; ---- function_sgn (SGN)
; FAC = its sign: -1, 0 or 1.
; Uses:  A, X, Y
function_sgn:
    jsr sign_of_fac             ; falls through

; ---- float_signed_byte
; FAC = a signed byte.
; In:    A the byte
; Uses:  A, X, Y
float_signed_byte:
    tay
    bpl float_unsigned_byte
    lda #$FF
    bmi float_signed_word       ; always

; ---- float_unsigned_word
; FAC = an unsigned word.
; In:    A:Y the word
; Uses:  A, X, Y
float_unsigned_word:
    clc
    bcc float_word              ; always

#piece
; ---- whole_part
; Rounds FAC, copies it to ARG, and takes its INT.
; Uses:  A, X, Y
whole_part:
    jsr round_to_arg            ; falls through

; ---- function_int (INT, $EC23)
; Rounds FAC down to a whole number. From 2^31 up it is left as it is.
; Out:   FAC; UNITS_BYTE, below 2^31
; Uses:  A, X, Y
#entry $EC23
function_int:
    ldy FAC_EXPONENT
    cpy #128 + 32
    bcc .fractional
    rts
.fractional:
    jsr floor_mantissa
    sty UNITS_BYTE
    ldy #128 + 32
    bne finish_float_word.mantissa ; always

; ---- finish_float_word
; The rest of float_word. From .mantissa on, FAC holds two's complement, and Y its exponent.
; In:    A = 0; the carry the sign
; Uses:  A, X, Y
finish_float_word:
    sta FAC + 4
    ror
    sta FAC_SIGN
    ldy #128 + 16
.mantissa:
    lda #0
    sta FAC_GUARD
    bit FAC_SIGN
    bpl .positive
    jsr negate_mantissa
.positive:
    tya
    jmp normalise

#piece
; ---- fac_to_subscript
; As fac_to_integer, from 0 to 32767.
; Uses:  A, X, Y
fac_to_subscript:
    jsr sign_of_fac
    bmi fac_to_integer.refused  ; else falls through

; ---- fac_to_integer (AYINT, $E10C)
; Rounds FAC down to a signed word. Applesoft refuses -32768, yet takes -32768.00049.
; Out:   A:Y and INTEGER_HIGH:INTEGER_LOW; N and Z from A; raises ILLEGAL QUANTITY
; Uses:  A, X, Y, FAC, ARG
#entry $E10C AYINT
fac_to_integer:
    ldx FAC_EXPONENT
    cpx #128 + 16
    bcc floor_mantissa
    lda #<integer_loophole
    jsr compare_constant
    beq floor_mantissa
.refused:
    jmp illegal_quantity

; ---- floor_mantissa
; Rounds FAC, which is below 2^31, down to a whole number.
; Out:   FAC + 1 to FAC + 4 in two's complement; the low word in A:Y; N and Z from A
; Uses:  A, X, Y
floor_mantissa:
    jsr sign_of_fac
    php
    bpl .shift
    jsr negate_mantissa         ; floor(-m / 2^n) is NOT ((m - 1) >> n)
    jsr invert_mantissa
.shift:
    lda #128 + 32
    sec
    sbc FAC_EXPONENT
    jsr shift_right
    plp
    bpl .done
    jsr invert_mantissa
.done:
    ldy INTEGER_LOW
    lda INTEGER_HIGH
    rts

#piece
; ---- fac_to_integer_variable
; As fac_to_integer, but rounding first, for assignment to a % variable. Applesoft
; leaves the guard byte doubled, or halved again if the exponent rose, and that can
; take a negative number one lower.
; Uses:  A, X, Y, FAC
fac_to_integer_variable:
    ldy FAC_EXPONENT
    lda FAC_GUARD
    pha
    jsr round_fac
    pla
    asl
    cpy FAC_EXPONENT
    beq .guard
    lsr
.guard:
    sta FAC_GUARD
    jmp fac_to_integer

#piece
; ---- fac_to_address (GETADR, $E752)
; As fac_to_word. The result is in ADDRESS as well.
; Uses:  A, X, Y
#entry $E752 GETADR
fac_to_address:
    jsr fac_to_word
    sty ADDRESS
    sta ADDRESS + 1
    rts

; ---- fac_to_word
; As fac_to_integer, for anything within 65536 of zero.
; Uses:  A, X, Y
fac_to_word:
    ldx FAC_EXPONENT
    cpx #128 + 17
    bcs fac_to_byte.refused
    jmp floor_mantissa

; ---- fac_to_byte
; As fac_to_integer, from 0 to 255. The result is in X as well.
; Uses:  A, X, Y
fac_to_byte:
    jsr fac_to_subscript
    ldx INTEGER_LOW
    cmp #0
    bne fac_to_byte.refused
    rts

.refused:
    jmp illegal_quantity
