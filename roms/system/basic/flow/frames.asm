; Frames, and GOSUB, RETURN and POP.
;
; Open loops and subroutines are frames on the stack. A subroutine's has the first three
; of these fields, given as offsets from S, over the GOSUB's own return address; a loop's has
; them all. The sizes are Applesoft's, so that programs run out of stack where they would there.
FRAME_TOKEN     = 1
FRAME_LINE      = 2
FRAME_TEXT      = 4
FRAME_VARIABLE  = 6
FRAME_STEP_SIGN = 8
FRAME_STEP      = 9
FRAME_END_VALUE = 14
COMMON_FIELDS   = 5             ; the size of the first three
GOSUB_FRAME     = 7
FOR_FRAME       = 18

; ---- statement_gosub, push_frame
; GOSUB line. push_frame finishes any frame with the current place, and runs on. A subroutine's
; place is its line number, and RETURN skips what is left of the statement.
; In:    Y the token, at push_frame
; Out:   never returns
statement_gosub:
    ldy #TOKEN_GOSUB
push_frame:
    tsx
    txa
    cmp #FRAME_LIMIT + COMMON_FIELDS
    bcc .too_deep
    sbc #COMMON_FIELDS
    tax
    txs
    tya
    sta STACK + FRAME_TOKEN,x
    lda CURRENT_LINE
    sta STACK + FRAME_LINE,x
    lda CURRENT_LINE + 1
    sta STACK + FRAME_LINE + 1,x
    lda TEXT_POINTER
    sta STACK + FRAME_TEXT,x
    lda TEXT_POINTER + 1
    sta STACK + FRAME_TEXT + 1,x
    cpy #TOKEN_FOR
    beq .run
    jsr statement_goto
.run:
    jmp next_statement
.too_deep:
    jmp out_of_memory

#piece
; ---- drop_loop, drop_frame
; Lets STATEMENT_STACK pass over a loop, or another frame.
; In:    X the value of S at the frame; A its size, at drop_frame
; Uses:  A
drop_loop:
    lda #FOR_FRAME
drop_frame:
    stx STATEMENT_STACK
    clc
    adc STATEMENT_STACK
    sta STATEMENT_STACK
    rts

#piece
; ---- go_to_frame
; Goes back to the place in a frame.
; In:    X the value of S at it
; Out:   CURRENT_LINE, TEXT_POINTER
; Uses:  A
go_to_frame:
    lda STACK + FRAME_LINE,x
    sta CURRENT_LINE
    lda STACK + FRAME_LINE + 1,x
    sta CURRENT_LINE + 1
    lda STACK + FRAME_TEXT,x
    sta TEXT_POINTER
    lda STACK + FRAME_TEXT + 1,x
    sta TEXT_POINTER + 1
    rts

#piece
; ---- statement_return, statement_pop
; RETURN and POP. Both drop the innermost subroutine and its loops.
; In:    Z set at the statement's end
; Uses:  A, X, Y
statement_return:
    bne drop_subroutine.done
    jsr drop_subroutine
    jsr go_to_frame
    ldx STATEMENT_STACK
    dex                         ; the GOSUB's own return address is still there
    dex
    txs
    jmp skip_statement
statement_pop:
    bne drop_subroutine.done
    jsr drop_subroutine
    jmp run_on

; ---- drop_subroutine
; Lets STATEMENT_STACK pass over the innermost subroutine and its loops.
; Out:   X at its frame; raises RETURN WITHOUT GOSUB
; Uses:  A, X, TARGET
drop_subroutine:
    lda #$FF                    ; no variable is in this page, so every loop is passed
    sta TARGET + 1
    jsr find_loop
    cmp #TOKEN_GOSUB
    bne .none
    lda #GOSUB_FRAME
    jsr drop_frame
.done:
    rts
.none:
    ldx #ERROR_RETURN_WITHOUT_GOSUB
    jmp raise_error
