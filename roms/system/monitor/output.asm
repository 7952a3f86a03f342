; Characters on their way to the screen.

; ---- print_hex_byte (PRBYTE, $FDDA), print_hex_digit (PRHEX, $FDE3)
; Prints A as two hexadecimal digits, or its low nibble as one. The two ways in
; above them print X, the first after the character A.
; Uses:  A
print_mark_and_hex_x:
    jsr print_character
print_hex_x:
    txa
#entry $FDDA PRBYTE
print_hex_byte:
    pha
    jsr high_nibble
    jsr print_hex_digit
    pla
    nop                     ; falls through
#entry $FDE3 PRHEX
print_hex_digit:
    and #$0F
    cmp #10
    bcc .decimal
    adc #"A" - "9" - 2      ; with the carry, the gap between 9 and A
.decimal:
    adc #"0" | HIGH_BIT     ; falls through

; ---- print_character (COUT, $FDED)
; Sends a character to the current output device.
; In:    A = the character, with bit 7 set
#entry $FDED COUT
print_character:
    jmp (OUTPUT_HOOK)

; ---- show_character (COUT1, $FDF0)
; The screen as an output device. Codes below $80 are stored as they are, controls
; are obeyed, and the rest are ANDed with VIDEO_MASK.
; In:    A = the character
; Out:   A = the same, after the mask; X and Y are kept
; Uses:  OUTPUT_KEPT_Y, and as scroll_window
#entry $FDF0 COUT1
show_character:
    sty OUTPUT_KEPT_Y
    tay
    bpl .visible
    cpy #KEY_SPACE
    bcc .control
    and VIDEO_MASK
.visible:
    ldy CURSOR_COLUMN
    sta (TEXT_ROW),y
    pha
    jsr cursor_right
.done:
    ldy OUTPUT_KEPT_Y
    pla
    rts
.control:
    pha
    jsr obey_control
    jmp .done

; ---- pause_then_new_line
; Starts a new line, after a pause until the next key if Ctrl-S has been typed.
; A Ctrl-C that ends the pause is left for the program to find.
; Uses:  A, Y, and as scroll_window
#piece
pause_then_new_line:
    lda #KEY_CONTROL_S
    eor KEYBOARD
    bne .resume
    sta KEYBOARD_STROBE
.paused:
    lda KEYBOARD
    bpl .paused
    cmp #KEY_CONTROL_C
    beq .resume
    sta KEYBOARD_STROBE
.resume:
    jmp cursor_to_new_line

; ---- print_hex_y_x (PRNTYX, $F940), print_hex_a_x (PRNTAX, $F941), PRNTX ($F944)
; Prints Y and X, A and X, or X alone, in hexadecimal.
; Uses:  A
#piece
#entry $F940 PRNTYX
print_hex_y_x:
    tya
#entry $F941 PRNTAX
print_hex_a_x:
    jsr print_hex_byte
#entry $F944 PRNTX
    jmp print_hex_x

; ---- print_three_blanks (PRBLNK, $F948), print_blanks (PRBL2, $F94A)
; Prints 3 spaces, or X of them.
; Out:   X = 0
; Uses:  A
#piece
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
print_letter_r:
    lda #"R" | HIGH_BIT
    skip2
print_blank:
    lda #KEY_SPACE
    jmp print_character

; ---- print_err (PRERR, $FF2D), print_bell (BELL, $FF3A)
; Prints ERR and a BEL, or the BEL alone.
; Uses:  A
#piece
#entry $FF2D PRERR
print_err:
    lda #"E" | HIGH_BIT
    jsr print_character
    jsr print_letter_r
    lda #"R" | HIGH_BIT
    jsr print_character     ; falls through
#entry $FF3A BELL
print_bell:
    lda #KEY_BELL
    jmp print_character
