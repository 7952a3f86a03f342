; Reading single keys. Everything here keeps X.

; ---- read_key (RDKEY, $FD0C)
; Flashes the cursor and takes a key from the current input device, which gets the
; covered character in A and the column in Y. $FD10 expects those two loaded.
; Out:   A = the key
; Uses:  Y
#entry $FD0C RDKEY
read_key:
    ldy CURSOR_COLUMN
    lda (TEXT_ROW),y
#entry $FD10
    pha
    ora #%0100_0000         ; $40 to $7F flash
    and #%0111_1111
    sta (TEXT_ROW),y
    pla
    jmp (INPUT_HOOK)

; ---- await_key (KEYIN, $FD1B)
; The keyboard as an input device. It waits, counting, then takes the cursor away.
; In:    A = the character under the cursor, Y = its column
; Out:   A = the key; Y is kept
; Uses:  KEY_WAIT_COUNT
#entry $FD1B KEYIN
await_key:
    bit KEYBOARD
    php
    inc KEY_WAIT_COUNT
    bne .counted
    inc KEY_WAIT_COUNT+1
.counted:
    plp
    bpl await_key
    sta (TEXT_ROW),y
    lda KEYBOARD
    sta KEYBOARD_STROBE
    rts

; ---- read_key_past_escapes (RDCHAR, $FD35)
; Carries out ESC commands until another key comes.
; Out:   A = that key
; Uses:  Y, and as scroll_window
#piece
#entry $FD35 RDCHAR
read_key_past_escapes:
    jsr read_key
    cmp #KEY_ESCAPE
    bne .done
.command:
    jsr read_key
    eor #"@" | HIGH_BIT
    cmp #"N" - "@"
    bcs read_key_past_escapes
    pha
    jsr .perform
    pla
    cmp #"L" - "@"          ; I, J, K and M take another command without another ESC
    beq read_key_past_escapes
    cmp #"I" - "@"
    bcc read_key_past_escapes
    bcs .command
.perform:
    tay
    lda #>clear_window
    pha
    lda escape_actions,y
    pha
.done:
    rts

; For RTS, each is the low byte of an address in page $FC, less 1.
#piece
escape_actions:
    byte <clear_window - 1              ; @
    byte <cursor_right_from_escape - 1  ; A
    byte <cursor_left - 1               ; B
    byte <cursor_down - 1               ; C
    byte <cursor_up - 1                 ; D
    byte <clear_to_row_end - 1          ; E
    byte <clear_to_window_end - 1       ; F
    byte <point_at_row.done - 1         ; G does nothing
    byte <point_at_row.done - 1         ; H does nothing
    byte <cursor_up - 1                 ; I
    byte <cursor_left - 1               ; J
    byte <cursor_right_from_escape - 1  ; K
    byte <point_at_row.done - 1         ; L does nothing
    byte <cursor_down - 1               ; M
