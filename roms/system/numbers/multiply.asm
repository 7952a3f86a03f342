; Multiplication, worked through.
;
; The 6502 cannot multiply, so this is long multiplication in binary, where each digit of the
; multiplier says only "add" or "don't". On paper each row is written one place further left. Here
; the sum so far moves one place right instead, so ARG is always added at the top, and the bits
; that fall off the end are the least significant. For 3 * 3, in which both mantissas are .11:
;
;     multiplier's bit     after adding ARG     after the shift
;     1, the lower              .11                 .011
;     1, the upper             1.001                .1001      and .1001 * 2^(2 + 2) = 9
;
; Invariant: after n bits, FAC's mantissa is ARG's times those n bits, read as a fraction.
;
; FAC's mantissa is moved aside to be the multiplier, and the product is built in its place. The
; guard byte does two jobs. Each ROR takes a bit of the product in at its top, and drops the
; multiplier's next bit from its bottom into the carry:
;
;     carry -> FAC + 1 -> FAC + 2 -> FAC + 3 -> FAC + 4 -> FAC_GUARD -> carry

; ---- multiply_packed (FMULT, $E97F), multiply_arg (FMULTT, $E982), multiply_constant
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
#entry $E982 FMULTT
multiply_arg:
    lda ARG_EXPONENT
    beq .zero                   ; if either is zero, so is the product
    lda FAC_EXPONENT
    beq .zero
    jsr set_aside_mantissa      ; the product starts at 0
    ldx #5                      ; X picks the multiplier's bytes, from the lowest, 4
.first:
    dex                         ; zero bytes at the low end add nothing,
    lda RIGHT_MANTISSA,x        ; which makes small whole numbers quick
    beq .first
.byte:
    lsr                         ; the byte's lowest bit goes to the carry,
    sta FAC_GUARD               ; and the other seven wait here
    ldy #8                      ; Y counts them
.bit:
    bcc .shift                  ; a 0 adds nothing
.add:
    clc                         ; a 1 adds ARG, low byte first
    lda ARG + 4                 ; (add_mantissas, spelt out: no loop runs more)
    adc FAC + 4
    sta FAC + 4
    lda ARG + 3
    adc FAC + 3
    sta FAC + 3
    lda ARG + 2
    adc FAC + 2
    sta FAC + 2
    lda ARG + 1
    adc FAC + 1
    sta FAC + 1
.shift:
    ror FAC + 1                 ; halve the sum, with its carry on top
    ror FAC + 2
    ror FAC + 3
    ror FAC + 4
    ror FAC_GUARD               ; the multiplier's next bit drops out
    dey                         ; this leaves the carry alone
    bne .bit
.next:
    dex                         ; on to the next higher byte
    bmi .exponent
    lda RIGHT_MANTISSA,x
    bne .byte
    cmp RIGHT_MANTISSA + 1,x    ; a zero byte is just eight shifts, but after another
    adc #8                      ; the carry makes it nine, as Applesoft does
    jsr shift_right
    beq .next                   ; always
.exponent:
    lda ARG_EXPONENT            ; exponents add, and so the sum has 128 too many
    clc
    adc FAC_EXPONENT
    jmp set_biased_exponent     ; the product is from 1/4 up, so it may need one shift
.zero:
    jmp zero_fac

#piece
; ---- set_aside_mantissa
; Moves FAC's mantissa to RIGHT_MANTISSA, and gives FAC the sign of a product.
; Out:   A and the mantissa 0
; Uses:  A
set_aside_mantissa:
    lda ARG_SIGN
    eor FAC_SIGN
    sta FAC_SIGN
    lda FAC + 1
    sta RIGHT_MANTISSA
    lda FAC + 2
    sta RIGHT_MANTISSA + 1
    lda FAC + 3
    sta RIGHT_MANTISSA + 2
    lda FAC + 4
    sta RIGHT_MANTISSA + 3
    lda FAC_GUARD
    sta RIGHT_MANTISSA + 4
    jmp clear_mantissa
