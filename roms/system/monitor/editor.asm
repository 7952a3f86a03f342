; The line editor.

; ---- read_fresh_line (GETLNZ, $FD67), read_prompted_line (GETLN, $FD6A), read_typed_line (GETLN1, $FD6F)
; Reads a line into INPUT_BUFFER: after a RETURN and the prompt, the prompt, or nothing.
; Disk systems watch the typing from the hooks, and take X as the index of the latest key.
; Out:   X = the length, which is the index of the closing RETURN
; Uses:  A, Y, and as show_character
#entry $FD67 GETLNZ
read_fresh_line:
    jsr print_return_key
#entry $FD6A GETLN
read_prompted_line:
    lda PROMPT
    jsr print_character
#entry $FD6F GETLN1
read_typed_line:
    ldx #-1
.forward:
    inx
.key:
    jsr read_key_past_escapes
    cmp #KEY_RIGHT
    bne .typed
    ldy CURSOR_COLUMN       ; the right arrow retypes what is under the cursor
    lda (TEXT_ROW),y
.typed:
    cmp #$E0
    bcc .folded
    sbc #"a" - "A"
.folded:
    sta INPUT_BUFFER,x
    tay
    cpy #KEY_RETURN
    bne echo_and_edit       ; else falls through

; ---- finish_row (CROUT1, $FD8B), print_return_key (CROUT, $FD8E)
; Prints a RETURN; finish_row first blanks the rest of the row.
; Uses:  A, and Y in finish_row
#entry $FD8B CROUT1
finish_row:
    jsr clear_to_row_end
#entry $FD8E CROUT
print_return_key:
    lda #KEY_RETURN
    bmi print_character     ; always

; ---- echo_and_edit
; The rest of the editor's loop, for every key but RETURN.
; In:    Y = the key, already stored at index X
echo_and_edit:
    lda VIDEO_MASK          ; typing shows as normal text, even under INVERSE
    pha
    tya
    jsr set_normal_video
    jsr print_character
    pla
    sta VIDEO_MASK
    ldy INPUT_BUFFER,x
    cpy #KEY_CONTROL_X
    beq .cancel
    cpy #KEY_LEFT
    bne .keep
    txa
    beq read_fresh_line
    dex
    bcs read_typed_line.key ; always
.keep:
    cpx #248
    bcc read_typed_line.forward
    jsr print_bell          ; the buffer is nearly full
    cpx #255
    bne read_typed_line.forward
.cancel:
    lda #$DC                ; a backslash
    jsr print_character
    jmp read_fresh_line
