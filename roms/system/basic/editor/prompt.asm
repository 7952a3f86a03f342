; The prompt, and reading a typed line.

; ---- prompt ($D43C, or $D43F without the new line)
; Takes typed lines for ever: stores those with a number and runs the others.
; Out:   never returns
; Uses:  CURRENT_LINE, ERROR_TRAP, STATEMENT_STACK
#entry $D43C
prompt:
    jsr print_new_line
#entry $D43F
    tsx                         ; open loops outlive the prompt, unless machine code has left
    cpx #FRAME_LIMIT            ; S where BASIC never has it
    bcc .lost
    cpx #STACK_BASE + 1
    bcc .ask
.lost:
    jsr reset_stack
.ask:
    tsx
    stx STATEMENT_STACK
    lsr ERROR_TRAP
    jsr drop_temporaries        ; Reset may have cut an expression short
    lda #"]" | $80
    jsr read_line
    jsr swap_text_and_item
    jsr CHRGET
    tax
    beq prompt
    lda #$FF
    sta CURRENT_LINE + 1
    bit RUN_ONLY
    bmi .run
    bcc .numbered
    jsr tokenise
    jmp run_statement
.numbered:
    jmp store_line
.run:
    jmp run_program

#piece
; ---- read_line, finish_line
; Reads a line after a prompt; or takes the one already in the buffer.
; In:    A the prompt character; or X the length, at finish_line
; Out:   at most 239 characters of 7 bits, then 0; ITEM_POINTER and Y:X at a comma before them
; Uses:  A, X, Y, PROMPT
read_line:
    sta PROMPT
    jsr GETLN
    cpx #239
    bcc finish_line
    ldx #239
finish_line:
    lda #0
.store:
    sta INPUT_BUFFER,x
    lda INPUT_BUFFER - 1,x
    and #$7F
    dex
    cpx #$FF
    bne .store
    stx ITEM_POINTER
    ldy #>(INPUT_BUFFER - 1)
    sty ITEM_POINTER + 1
    lda #COMMA
    sta INPUT_BUFFER - 1
    rts
