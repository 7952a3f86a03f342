; The line editor.

; ---- await_return ($FD5A)
; Reads keys, with their echo, until RETURN. They go far enough into INPUT_BUFFER to spare a direct
; command, which runs from there.
; Uses:  A, X, Y
#entry $FD5A
await_return:
    ldx #160
    bne read_more_keys          ; always

#piece
; ---- read_fresh_line (GETLNZ, $FD67), read_prompted_line (GETLN, $FD6A)
; Reads a line into INPUT_BUFFER: after a RETURN and the prompt, or the prompt alone; with
; neither, at read_typed_line (GETLN1, $FD6F); or on from index X, at read_more_keys (NXTCHAR,
; $FD75). Disk systems watch the typing from the hooks, and take X as the index of the latest key.
; Out:   X the length, which is the index of the closing RETURN
; Uses:  A, X, Y
#entry $FD67 GETLNZ
read_fresh_line:
    jsr print_return_key
#entry $FD6A GETLN
read_prompted_line:
    lda PROMPT
    jsr print_character
#entry $FD6F GETLN1
read_typed_line:
    ldx #0
    skip1
.forward:
    inx
    skip1
.back:
    dex
#entry $FD75 NXTCHAR
read_more_keys:
    jsr read_key_past_escapes
    ldy CURSOR_COLUMN
    cmp #KEY_RIGHT
    bne .typed
    lda (TEXT_ROW),y            ; the right arrow retypes what is under the cursor
.typed:
    cmp #$E0
    bcc .folded
    sbc #"a" - "A"
.folded:
    sta INPUT_BUFFER,x
    bne echo_and_edit           ; always

; ---- finish_row (CROUT1, $FD8B), print_return_key (CROUT, $FD8E)
; Prints a RETURN. finish_row first blanks the rest of the row, and only it changes Y.
; Uses:  A, Y
#entry $FD8B CROUT1
finish_row:
    jsr clear_to_row_end
#entry $FD8E CROUT
print_return_key:
    lda #KEY_RETURN
    bmi print_character         ; always

; ---- echo_and_edit
; The rest of the editor's loop.
; In:    A the key, already stored at index X
; Uses:  A, X, Y, VIDEO_MASK
echo_and_edit:
    tay
    cpy #KEY_RETURN
    beq finish_row
    lda VIDEO_MASK              ; typing shows as normal text, even under INVERSE
    pha
    tya
    jsr set_normal_video
    jsr print_character
    pla
    sta VIDEO_MASK
    ldy INPUT_BUFFER,x
    cpy #KEY_LEFT
    beq .left
    cpy #KEY_CONTROL_X
    beq .cancel
    cpx #248
    bcc read_typed_line.forward
    jsr print_bell              ; the buffer is nearly full
    inx
    bne read_more_keys
.cancel:
    ldx #0
    lda #$DC                    ; a backslash
    jsr print_character
.left:
    txa
    bne read_typed_line.back
    beq read_fresh_line         ; always
