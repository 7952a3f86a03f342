; Reading single keys.

; ---- read_key (RDKEY, $FD0C)
; Flashes the cursor and takes a key from the current input device, which gets the
; covered character in A and the column in Y. $FD10 expects those two loaded.
; Out:   A the key
; Uses:  A, Y
#entry $FD0C RDKEY
read_key:
    ldy CURSOR_COLUMN
    lda (TEXT_ROW),y
#entry $FD10
    pha
    ora #%0100_0000             ; $40 to $7F flash
    and #%0111_1111
    sta (TEXT_ROW),y
    pla
    jmp (INPUT_HOOK)

; ---- await_key (KEYIN, $FD1B)
; The keyboard as an input device. It waits, counting, then takes the cursor away.
; In:    A the character under the cursor; Y its column
; Out:   A the key
; Uses:  A, KEY_WAIT_COUNT
#entry $FD1B KEYIN
await_key:
    bit KEYBOARD
    php
    inc KEY_WAIT_COUNT
    bne .counted
    inc KEY_WAIT_COUNT + 1
.counted:
    plp
    bpl await_key
    sta (TEXT_ROW),y
    lda KEYBOARD
    sta KEYBOARD_STROBE
.done:
    rts

ESCAPE_ACTIONS = actions.escapes - actions

; ---- read_key_past_escapes (RDCHAR, $FD35), after_escape
; Carries out ESC commands until another key comes. I, J, K and M take another command without
; another ESC.
; In:    A the last command's place in actions, at after_escape
; Out:   A that key
; Uses:  A, Y
after_escape:
    cmp #ESCAPE_ACTIONS + "I" - "@"
    bcs read_key_past_escapes.command
#entry $FD35 RDCHAR
read_key_past_escapes:
    jsr read_key
    cmp #KEY_ESCAPE
    bne await_key.done
.command:
    jsr read_key
    eor #"@" | HIGH_BIT
    cmp #"N" - "@"
    bcs read_key_past_escapes
    adc #ESCAPE_ACTIONS
    pha
    tay
    lda #ESCAPE_PAGE
    jsr perform_action
    pla
    cmp #ESCAPE_ACTIONS + "L" - "@"
    bne after_escape
    beq read_key_past_escapes   ; always
