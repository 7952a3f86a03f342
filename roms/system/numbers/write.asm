; Writing decimal text.

; ---- print_unsigned_word (LINPRT, $ED24)
; Prints a whole number in decimal.
; In:    A:X the number
; Uses:  A, X, Y, FAC, ARG, INTEGER_LOW, scratch
#entry $ED24 LINPRT
print_unsigned_word:
    stx INTEGER_LOW
    ldy INTEGER_LOW
    jsr float_unsigned_word
    jmp print_fac

; ---- print_fac (PRNTFAC, $ED2E)
; Prints FAC, as PRINT does.
; Uses:  A, X, Y, FAC, ARG, scratch
#entry $ED2E PRNTFAC
print_fac:
    jsr format_fac
    jmp STROUT

; ---- format_fac (FOUT, $ED34)
; Writes FAC with up to nine digits. It is scaled to a whole number of just that many, and the text
; is stacked from its last character back.
; Out:   7-bit text at NUMBER_TEXT, ended by 0; Y:A its address, X its length
; Uses:  A, X, Y, FAC, ARG, DECIMAL_PLACE, DECIMAL_POINT, DECIMAL_SEEN, DECIMAL_TENS, RESULT_SIGN,
;        scratch
#entry $ED34 FOUT
format_fac:
    jsr sign_of_fac
    sta RESULT_SIGN
    bne .scale
    pha
    lda #"0"
    pha
    bne .unstack                ; always
.scale:
    jsr scale_to_nine_digits
    lda #$FF
    sta DECIMAL_TENS
    lda #0
    sta DECIMAL_SEEN
    pha
    ldy #9                      ; the index of the last character before any E
    ldx DECIMAL_SCALE
    inx                         ; the index of the point
    cpx #10
    bcc .digits
    iny
    inx
    beq .digits                 ; hundredths get a tenth digit, a leading 0

    lda DECIMAL_SCALE
    ldy #"+"
    cmp #$80
    bcc .magnitude
    ldy #"-"
    eor #$FF
.magnitude:
    adc #0
    jsr split_tens
    ora #"0"
    pha
    txa
    ora #"0"
    pha
    tya
    pha
    lda #"E"
    pha
    ldy #9
    ldx #1

.digits:
    stx DECIMAL_POINT
    sty DECIMAL_PLACE
.place:
    lda DECIMAL_PLACE
    cmp DECIMAL_POINT
    bne .digit
    lda #"."
    ldx DECIMAL_SEEN
    inc DECIMAL_SEEN
    bne .keep                   ; always
.digit:
    jsr take_last_digit
    tay
    ora DECIMAL_SEEN
    sta DECIMAL_SEEN
    tax
    tya
    ora #"0"
.keep:
    dex
    bmi .next
    pha
.next:
    dec DECIMAL_PLACE
    bpl .place

.unstack:
    ldx #$FF
    lda #"-"
    bit RESULT_SIGN
    bmi .store
.copy:
    pla
.store:
    inx
    sta NUMBER_TEXT,x
    tay
    bne .copy
    iny
    rts

#piece
; ---- scale_to_nine_digits
; Multiplies or divides by ten until nine digits stand before the point, and rounds there.
; In:    FAC, not zero
; Out:   FAC + 1 to FAC + 4 the nine leading digits of ABS(FAC) as an integer; DECIMAL_SCALE the
;        power of ten of the first
; Uses:  A, X, Y, ARG, scratch
scale_to_nine_digits:
    lsr FAC_SIGN
    lda FAC_EXPONENT
    ldx #8
    cmp #128 + 1
    bcs .start
    lda #<constant_billion
    jsr multiply_constant
    ldx #-1
.start:
    stx DECIMAL_SCALE
.high:
    lda #<nine_digits_high
    jsr compare_constant
    bpl .low
    jsr scale_down
    jmp .high
.up:
    jsr scale_up
.low:
    lda #<nine_digits_low
    jsr compare_constant
    bpl .up
    lda #<constant_half
    jsr add_constant
    jmp floor_mantissa

#piece
; ---- take_last_digit
; Takes the next digit off the low end of the integer in FAC + 1 to FAC + 4. Division is slow, so it
; is by a hundred, and every second digit waits in DECIMAL_TENS.
; In:    DECIMAL_TENS negative the first time
; Out:   A the digit
; Uses:  A, X, Y
take_last_digit:
    lda DECIMAL_TENS
    bmi .divide
    ldx #$FF
    bne .note                   ; always
.divide:
    ldx #0
.zero:
    inx                         ; leading zero bytes stay zero
    lda FAC,x
    bne .start
    cpx #4
    bne .zero
.start:
    lda #0
.byte:
    ldy #8
    asl FAC,x
.bit:
    rol
    cmp #100
    bcc .record
    sbc #100
.record:
    rol FAC,x
    dey
    bne .bit
    inx
    cpx #5
    bne .byte
    jsr split_tens
.note:
    stx DECIMAL_TENS
    rts

#piece
; ---- split_tens
; Divides by ten.
; In:    A below 100
; Out:   X its tens, A its units
; Uses:  A, X
split_tens:
    ldx #0
.ten:
    cmp #10
    bcc .done
    sbc #10
    inx
    bne .ten                    ; always
.done:
    rts
