; Multiplication and division. Both move FAC's mantissa aside and build the result
; in its place, then work out the exponent.

; ---- multiply_packed (FMULT, $E97F)
; FAC = the left operand * FAC, cut to 40 bits.
; In:    Y:A the address of the packed left operand; multiply_arg takes ARG instead,
;        and multiply_constant the low byte of a constant's address in A
; Out:   raises OVERFLOW
; Uses:  A, X, Y, ARG, RIGHT_MANTISSA
multiply_constant:
        ldy #>number_constants
#at $E97F
multiply_packed:
        jsr load_arg
multiply_arg:
        lda ARG_EXPONENT
        beq .zero
        lda FAC_EXPONENT
        beq .zero
        jsr set_aside_mantissa
        ldx #5
.first: dex                     ; zero bytes at the low end add nothing
        lda RIGHT_MANTISSA,x
        beq .first
.byte:  lsr                     ; the multiplier leaves the guard byte as the product enters
        sta FAC_GUARD
        ldy #8
.bit:   bcc .shift
        clc
        lda ARG+4
        adc FAC+4
        sta FAC+4
        lda ARG+3
        adc FAC+3
        sta FAC+3
        lda ARG+2
        adc FAC+2
        sta FAC+2
        lda ARG+1
        adc FAC+1
        sta FAC+1
.shift: ror FAC+1
        ror FAC+2
        ror FAC+3
        ror FAC+4
        ror FAC_GUARD
        dey
        bne .bit
.next:  dex
        bmi .exponent
        lda RIGHT_MANTISSA,x
        bne .byte
        cmp RIGHT_MANTISSA+1,x  ; after another zero byte, Applesoft shifts one bit too far
        adc #8
        jsr shift_right
        beq .next               ; always
.exponent:
        lda ARG_EXPONENT
        clc
        adc FAC_EXPONENT
        jmp set_biased_exponent
.zero:  jmp zero_fac

#piece
; ---- divide_packed (FDIV, $EA66)
; FAC = the left operand / FAC, rounded. The quotient is cut to 34 bits.
; In:    as for multiply_packed
; Out:   raises DIVISION BY ZERO, OVERFLOW
; Uses:  A, X, Y, ARG, RIGHT_MANTISSA
divide_into_constant:
        ldy #>number_constants
#at $EA66
divide_packed:
        jsr load_arg
divide_arg:
        jsr round_fac
        ldx #133
        lda FAC_EXPONENT
        bne .divisible
        jmp ERROR
.divisible:
        lda ARG_EXPONENT
        beq .exponent           ; with A = 0, which underflows
        jsr set_aside_mantissa
        tax                     ; X counts the quotient's bytes
        lda ARG+1               ; the remainder is carry:A:ARG+2 to ARG+4
        inc FAC_GUARD           ; bits gather here until this marker comes out
        clc
.bit:   bcs .subtract
        cmp RIGHT_MANTISSA
        bcc .record
        bne .subtract
        ldy ARG+4
        cpy RIGHT_MANTISSA+3
        tay
        lda ARG+3
        sbc RIGHT_MANTISSA+2
        lda ARG+2
        sbc RIGHT_MANTISSA+1
        tya
        bcc .record
.subtract:
        tay
        lda ARG+4
        sbc RIGHT_MANTISSA+3
        sta ARG+4
        lda ARG+3
        sbc RIGHT_MANTISSA+2
        sta ARG+3
        lda ARG+2
        sbc RIGHT_MANTISSA+1
        sta ARG+2
        tya
        sbc RIGHT_MANTISSA
        sec
.record:
        rol FAC_GUARD
        bcs .byte
.double:
        asl ARG+4
        rol ARG+3
        rol ARG+2
        rol
        jmp .bit
.byte:  ldy FAC_GUARD
        inx
        cpx #5
        beq .last
        sty FAC,x
        ldy #1
        sty FAC_GUARD
        bne .double             ; always
.last:  tya
        and #$C0
        sta FAC_GUARD
        dec FAC_EXPONENT
        lda ARG_EXPONENT
        sbc FAC_EXPONENT        ; the carry is set
        tay
        eor #$81
        bne .signed
        sta FAC_SIGN            ; Applesoft loses the sign when the exponent comes to 1
.signed:
        tya
        skip1
.exponent:
        clc
        jmp set_biased_exponent

#piece
; ---- set_aside_mantissa
; Move FAC's mantissa to RIGHT_MANTISSA, and give FAC the sign of a product.
; Out:   A and the mantissa 0
set_aside_mantissa:
        lda ARG_SIGN
        eor FAC_SIGN
        sta FAC_SIGN
        lda FAC+1
        sta RIGHT_MANTISSA
        lda FAC+2
        sta RIGHT_MANTISSA+1
        lda FAC+3
        sta RIGHT_MANTISSA+2
        lda FAC+4
        sta RIGHT_MANTISSA+3
        lda FAC_GUARD
        sta RIGHT_MANTISSA+4
        jmp clear_mantissa

#piece
; ---- divide_by_constant
; FAC = FAC, rounded, / a constant.
; In:    A the low byte of the constant's address
; Uses:  all
divide_by_constant:
        tay
        jsr round_to_arg
        tya
        jsr load_constant
        jmp divide_arg
