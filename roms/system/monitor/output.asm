; Characters on their way to the screen.

; ---- print_mark_and_hex_x, print_hex_x
; Prints X in hexadecimal, with or without a character before it.
; In:    X; A the character, at print_mark_and_hex_x
; Uses:  A
print_mark_and_hex_x:
    jsr print_character
print_hex_x:
    txa                         ; falls through

; ---- print_hex_byte (PRBYTE, $FDDA), print_hex_digit (PRHEX, $FDE3)
; Prints a byte as two hexadecimal digits, or its low nibble as one.
; In:    A the byte
; Uses:  A
#entry $FDDA PRBYTE
print_hex_byte:
    pha
    jsr high_nibble
    jsr print_hex_digit
    pla
    nop                         ; falls through
#entry $FDE3 PRHEX
print_hex_digit:
    and #$0F
    cmp #10
    bcc .decimal
    adc #"A" - "9" - 2          ; with the carry, the gap between 9 and A
.decimal:
    adc #"0" | HIGH_BIT         ; falls through

; ---- print_character (COUT, $FDED)
; Sends a character to the current output device, which is expected to keep the registers.
; In:    A the character, with bit 7 set
; Uses:  nothing
#entry $FDED COUT
print_character:
    jmp (OUTPUT_HOOK)

; ---- show_character (COUT1, $FDF0)
; The screen as an output device. Codes from $A0 up are ANDed with VIDEO_MASK first, and what that
; leaves may be a control: a mask of $80 hides all text.
; In:    A the character
; Out:   A the same, after the mask
; Uses:  A, OUTPUT_KEPT_Y
; Keeps: Y
#entry $FDF0 COUT1
show_character:
    sty OUTPUT_KEPT_Y
    cmp #KEY_SPACE
    bcc .masked
    and VIDEO_MASK
.masked:
    pha
    jsr show_unmasked
    ldy OUTPUT_KEPT_Y
    pla
    rts

#piece
; ---- print_hex_y_x (PRNTYX, $F940), print_hex_a_x (PRNTAX, $F941)
; Prints two registers in hexadecimal; or, at PRNTX ($F944), X alone.
; In:    Y and X, A and X, or X
; Uses:  A
#entry $F940 PRNTYX
print_hex_y_x:
    tya
#entry $F941 PRNTAX
print_hex_a_x:
    jsr print_hex_byte
#entry $F944 PRNTX
    jmp print_hex_x

#piece
; ---- print_three_blanks (PRBLNK, $F948), print_blanks (PRBL2, $F94A)
; Prints spaces.
; In:    X their number, at print_blanks
; Out:   X = 0, with Z set
; Uses:  A, X
#entry $F948 PRBLNK
print_three_blanks:
    ldx #3
#entry $F94A PRBL2
print_blanks:
    jsr print_blank
    dex
    bne print_blanks
    rts

#piece
; ---- print_err (PRERR, $FF2D), print_bell (BELL, $FF3A)
; Prints ERR and a BEL, or the BEL alone.
; Uses:  A
#entry $FF2D PRERR
print_err:
    lda #"E" | HIGH_BIT
    jsr print_character
    jsr print_letter_r
    lda #"R" | HIGH_BIT
    jsr print_character         ; falls through
#entry $FF3A BELL
print_bell:
    lda #KEY_BELL
    jmp (OUTPUT_HOOK)
