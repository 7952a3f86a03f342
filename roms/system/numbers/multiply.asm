; Multiplication, by shifting and adding. FAC's mantissa is moved aside to serve as the
; multiplier, lowest byte first, and the product is built in its place.

; ---- multiply_packed (FMULT, $E97F)
; FAC = the left operand * FAC, cut to 40 bits.
; In:    Y:A the address of the packed left operand; multiply_arg takes ARG instead,
;        and multiply_constant the low byte of a constant's address in A
; Out:   raises OVERFLOW
; Uses:  A, X, Y, ARG, RIGHT_MANTISSA
multiply_constant:
        ldy #>number_constants
#entry $E97F FMULT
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
        clc                     ; add_mantissas, spelt out: this is the hottest loop in the ROM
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
