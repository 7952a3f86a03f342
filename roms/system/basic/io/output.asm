; Printing characters and text.

; ---- print_space (OUTSP, $DB57), print_question_mark ($DB5A), print_text_character (OUTDO, $DB5C)
; Prints a character as FLASH and SPEED ask. Nothing may be pushed before the call of COUT: see
; trace_statement.
; In:    A the character, at print_text_character
; Out:   A its low seven bits
; Uses:  A
#entry $DB57 OUTSP
print_space:
    lda #" " | $80
    skip2
#entry $DB5A
print_question_mark:
    lda #"?" | $80
#entry $DB5C OUTDO
print_text_character:
    ora #$80
    bit .printable
    beq .show
    ora FLASH_BIT
.show:
    jsr COUT
    pha
    lda OUTPUT_DELAY
    cmp #1                      ; full speed
    beq .done
    jsr WAIT
.done:
    pla
    and #$7F
    rts
.printable:
    byte $60                    ; control characters have neither bit

#piece
; ---- print_new_line (CRDO, $DAFB)
; Prints a RETURN.
; Uses:  A
#entry $DAFB CRDO
print_new_line:
    lda #KEY_RETURN
    jmp print_text_character

#piece
; ---- print_spelt
; Prints a character laid out by `spell`.
; In:    A the character
; Out:   N set if another follows
; Uses:  A
print_spelt:
    pha
    jsr print_text_character
    pla
    rts

#piece
; ---- print_text
; Prints text up to a 0.
; In:    Y:A its address
; Uses:  A, Y, COPY_FROM
print_text:
    sty COPY_FROM + 1
    sta COPY_FROM
    ldy #0
.next:
    lda (COPY_FROM),y
    beq .done
    jsr print_text_character
    iny
    bne .next
.done:
    rts

#piece
; ---- print_text_entry (STROUT, $DB3A)
; As print_text, for machine code.
; In:    Y:A the text
; Uses:  A, Y
#entry $DB3A STROUT
print_text_entry:
    jmp print_text

; ---- print_string (STRPRT, $DB3D)
; Prints and releases the last value, a string.
; Uses:  A, X, Y
#entry $DB3D STRPRT
print_string:
    jsr release_string
    tax
    beq .done
    ldy #0
.next:
    lda (COPY_FROM),y
    jsr print_text_character
    iny
    dex
    bne .next
.done:
    rts

#piece
; ---- print_current_line
; Prints the running line's number.
; Uses:  A, X, Y
print_current_line:
    ldx CURRENT_LINE
    lda CURRENT_LINE + 1
    jmp print_unsigned_word
