; NEW, RUN and CLEAR.

; ---- statement_new, new_program ($D64B), empty_program
; Leaves only the final link. NEW counts a spare byte into the program, and a cold start doesn't.
; In:    Z set at the statement's end, at statement_new; A the program's length, at empty_program
; Uses:  A, X, Y, RUN_ONLY
statement_new:
    bne clear_all.done
#entry $D64B
new_program:
    lda #3
empty_program:
    ldx #0
    stx RUN_ONLY
    jsr set_program_length
    txa
    ldy #1
.link:
    sta (PROGRAM_START),y
    dey
    bpl .link
    bmi rewind_and_clear        ; always

#piece
; ---- set_program_length
; Puts the program's end, and the variables' start, some bytes after its start.
; In:    X:A their number
; Out:   PROGRAM_END, VARIABLES_START
; Uses:  A
set_program_length:
    clc
    adc PROGRAM_START
    sta PROGRAM_END
    sta VARIABLES_START
    txa
    adc PROGRAM_START + 1
    sta PROGRAM_END + 1
    sta VARIABLES_START + 1
    rts

#piece
; ---- rewind_and_clear ($D665), statement_clear, clear_all ($D66C)
; Puts the text pointer before the first line; then forgets variables, loops and subroutines,
; and the place in the DATA.
; Out:   as reset_stack
; Uses:  A, X, Y
#entry $D665
rewind_and_clear:
    jsr rewind_text
    lda #0
statement_clear:
    bne clear_all.done
#entry $D66C
clear_all:
    jsr statement_restore
    jsr clear_variables
    jmp reset_stack
.done:
    rts

#piece
; ---- reset_stack (STKINI, $D683)
; Empties the stack but for its own return address, and forbids CONT.
; Out:   A = 0
; Uses:  A, X, Y, STATEMENT_STACK, STATEMENT_TEXT
#entry $D683 STKINI
reset_stack:
    pla
    tay
    pla
    sta STACK + STACK_BASE
    sty STACK + STACK_BASE - 1
    ldx #STACK_BASE
    stx STATEMENT_STACK
    dex
    dex
    txs
    lda #0
    sta STACK + STACK_BASE + 1  ; no frame begins with 0, so searches end here
    sta STATEMENT_TEXT + 1
    ; falls through

; ---- drop_temporaries
; Forgets the strings that no variable owns.
; Uses:  X, TEMPORARIES_END
drop_temporaries:
    ldx #TEMPORARIES
    stx TEMPORARIES_END
    rts

#piece
; ---- statement_restore (RESTOR, $D849), set_data_pointer ($D850)
; Makes READ go on from the program's start, or from the 0 before another line.
; In:    Y:A that address, plus 256 if the carry is clear, at set_data_pointer
; Uses:  A, Y, DATA_POINTER
#entry $D849 RESTOR
statement_restore:
    ldy PROGRAM_START + 1
    lda PROGRAM_START
    clc
    adc #-1
#entry $D850
set_data_pointer:
    sta DATA_POINTER
    tya
    sbc #0
    sta DATA_POINTER + 1
    rts

#piece
; ---- statement_run, run_program ($D566)
; RUN [line]: clears the variables, and runs from the start or from that line.
; In:    Z set if no line follows, at statement_run
; Out:   never returns
statement_run:
    beq run_program
    jsr clear_all
    jsr statement_goto
    jmp next_statement
#entry $D566
run_program:
    jsr rewind_and_clear
    jmp next_statement

#piece
; ---- clear_variables
; Forgets every variable, array and string.
; Uses:  A, X, ARRAYS_END, ARRAYS_START, STRINGS_START
clear_variables:
    ldx #2
.half:
    lda MEMORY_END - 1,x
    sta STRINGS_START - 1,x
    lda VARIABLES_START - 1,x
    sta ARRAYS_START - 1,x
    sta ARRAYS_END - 1,x
    dex
    bne .half
    rts
