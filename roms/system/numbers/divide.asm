; Division, worked through.
;
; This is long division in binary, where a digit of the quotient needs no guessing: it is 1 if the
; divisor goes into the remainder, and 0 if not. Then the remainder is doubled, which is bringing
; down a 0. For 2 / 3, whose mantissas are .10 and .11:
;
;     remainder    at least .11?    bit    what is left
;       .10             no           0        .10
;      1.00             yes          1        .01
;       .10             no           0        .10       and so on: 0.1010... = 2/3
;
; Invariant, at .bit: the remainder is less than twice the divisor, so one subtraction is enough.
; It is true at first because both mantissas lie from 1/2 to 1. The remainder needs 33 bits:
;
;     carry : A : ARG + 2 : ARG + 3 : ARG + 4
;
; The quotient's bits enter FAC_GUARD from the right, behind a marker bit. When the marker falls
; out, a byte is complete, so no bit counter is needed.

; ---- divide_packed (FDIV, $EA66), divide_arg (FDIVT, $EA69), divide_into_constant
; FAC = the left operand / FAC, rounded. The quotient is cut to 34 bits.
; In:    Y:A the address of the packed left operand; divide_arg takes ARG instead,
;        and divide_into_constant the low byte of a constant's address in A
; Out:   raises DIVISION BY ZERO, OVERFLOW
; Uses:  A, X, Y, ARG, RIGHT_MANTISSA
divide_into_constant:
    ldy #>number_constants
#entry $EA66 FDIV
divide_packed:
    jsr load_arg
#entry $EA69 FDIVT
divide_arg:
    jsr round_fac               ; the divisor has 32 bits
    ldx #ERROR_DIVISION_BY_ZERO
    lda FAC_EXPONENT
    bne .divisible
    jmp raise_error
.divisible:
    lda ARG_EXPONENT
    beq .exponent               ; 0 / FAC: with A = 0, which underflows
    jsr set_aside_mantissa      ; the divisor goes to RIGHT_MANTISSA, and A = 0
    tax                         ; X counts the quotient's bytes
    lda ARG + 1                 ; the first remainder is the dividend
    inc FAC_GUARD               ; the marker
    clc
.bit:
    bcs .subtract               ; with a 33rd bit, it is surely the larger
    cmp RIGHT_MANTISSA          ; the top bytes nearly always decide
    bcc .record                 ; smaller: the clear carry is the quotient's 0
    bne .subtract
    ldy ARG + 4                 ; a tie, so compare the other three
    cpy RIGHT_MANTISSA + 3      ; by a subtraction that keeps only its borrow
    tay
    lda ARG + 3
    sbc RIGHT_MANTISSA + 2
    lda ARG + 2
    sbc RIGHT_MANTISSA + 1
    tya
    bcc .record
.subtract:
    tay                         ; take the divisor away; every way here has set the carry
    lda ARG + 4
    sbc RIGHT_MANTISSA + 3
    sta ARG + 4
    lda ARG + 3
    sbc RIGHT_MANTISSA + 2
    sta ARG + 3
    lda ARG + 2
    sbc RIGHT_MANTISSA + 1
    sta ARG + 2
    tya
    sbc RIGHT_MANTISSA          ; what is left is below the divisor, so it fits 32 bits
    sec                         ; the quotient's 1
.record:
    rol FAC_GUARD
    bcs .byte                   ; the marker has come out
.double:
    asl ARG + 4                 ; double the remainder, into the carry
    rol ARG + 3
    rol ARG + 2
    rol
    jmp .bit
.byte:
    ldy FAC_GUARD               ; eight bits of the quotient
    inx
    cpx #5
    beq .last
    sty FAC,x                   ; the first four bytes are the mantissa
    ldy #1                      ; a new marker
    sty FAC_GUARD
    bne .double                 ; always
.last:
    tya
    and #$C0                    ; of the fifth, Applesoft has only two bits
    sta FAC_GUARD
    dec FAC_EXPONENT            ; the first bit was the units, not the halves: add 1
    lda ARG_EXPONENT            ; exponents subtract, and so lose their 128
    sbc FAC_EXPONENT            ; the carry is set; afterwards it adds 256
    tay
    eor #$81
    bne .signed
    sta FAC_SIGN                ; Applesoft loses the sign when the exponent comes to 1
.signed:
    tya
    skip1
.exponent:
    clc
    jmp set_biased_exponent     ; which takes 128 off, and normalises

#piece
; ---- divide_by_constant
; FAC = FAC, rounded, / a constant.
; In:    A the low byte of the constant's address
; Uses:  A, X, Y, ARG, scratch
divide_by_constant:
    tay
    jsr round_to_arg
    tya
    jsr load_constant
    jmp divide_arg
