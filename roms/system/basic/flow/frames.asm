; FOR, NEXT, GOSUB, RETURN and POP.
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

; ---- statement_for
; FOR variable = first TO last [STEP step].
statement_for:
    jsr find_real_variable
    jsr assign_to_found
    jsr find_loop
    bne .fresh
    jsr drop_loop               ; the variable's old loop goes, with those inside it
.fresh:
    ldx STATEMENT_STACK
    txs
    lda #TOKEN_TO
    jsr expect
    jsr evaluate_number
    jsr round_loop_limit
    jsr push_fac
    ldy #1
    jsr float_unsigned_byte
    jsr CHRGOT
    cmp #TOKEN_STEP
    bne .push
    jsr evaluate_next_number
.push:
    jsr push_fac
    jsr sign_of_fac
    pha
    lda TARGET + 1
    pha
    lda TARGET
    pha
    ldy #TOKEN_FOR
    jmp push_frame

#piece
; ---- statement_gosub, push_frame
; Finishes a frame with the current place, and runs on. A subroutine's place is its line
; number, and RETURN skips what is left of the statement.
; In:    Y the token, at push_frame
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
; ---- find_loop
; Finds the loop on the variable at TARGET, or the innermost if TARGET is in page 0.
; It looks no further than the first frame that is not a loop's.
; Out:   Z set if found; X the value of S at that frame, or where the search ended
; Uses:  A, X
find_loop:
    ldx STATEMENT_STACK
.frame:
    lda STACK + FRAME_TOKEN,x
    cmp #TOKEN_FOR
    bne .done
    lda TARGET + 1
    beq .done
    eor STACK + FRAME_VARIABLE + 1,x
    bne .other
    lda TARGET
    eor STACK + FRAME_VARIABLE,x
    beq .done
.other:
    txa
    adc #FOR_FRAME - 1          ; the carry is still set
    tax
    bne .frame                  ; always
.done:
    rts

#piece
; ---- drop_loop, drop_frame
; Lets STATEMENT_STACK pass over the loop, or the frame of A bytes, at X.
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
; ---- statement_next
; NEXT [variable, ...].
statement_next:
    bne .named
    ldy #0
    beq .find                   ; always
.another:
    jsr CHRGET
.named:
    jsr find_variable
    sta TARGET
.find:
    sty TARGET + 1
    jsr find_loop
    bne .no_loop
    stx STATEMENT_STACK         ; the loops inside it are gone
    jsr step_loop
    beq .finished
    jsr go_to_frame
    txs
    jmp next_statement
.finished:
    jsr drop_loop
    jsr CHRGOT
    cmp #COMMA
    beq .another
    jmp run_on
.no_loop:
    ldx #ERROR_NEXT_WITHOUT_FOR
    jmp raise_error

#piece
; ---- step_loop
; Adds the step to the variable of the loop at X, which is STATEMENT_STACK.
; Out:   Z set if the variable has passed the limit, or met it with a step of 0; X as it was
step_loop:
    txa
    clc
    adc #FRAME_STEP
    ldy #>STACK
    jsr load_fac
    lda STACK + FRAME_VARIABLE,x
    ldy STACK + FRAME_VARIABLE + 1,x
    jsr add_packed
    jsr store_fac_at_pointer
    lda STATEMENT_STACK
    clc
    adc #FRAME_END_VALUE
    ldy #>STACK
    jsr compare_packed
    ldx STATEMENT_STACK
    clc
    adc STACK + FRAME_STEP_SIGN,x
    rts

#piece
; ---- go_to_frame
; Goes back to the place in the frame at X.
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
; Both drop the innermost subroutine and its loops.
statement_return:
    bne drop_subroutine.done
    jsr drop_subroutine
    jsr go_to_frame
    jsr skip_statement
    jmp run_on
statement_pop:
    bne drop_subroutine.done
    jsr drop_subroutine
    jmp run_on

; ---- drop_subroutine
; Out:   X at its frame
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
