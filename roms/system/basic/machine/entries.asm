; Customary addresses that only machine code calls. Most just lead to a routine that lies elsewhere.

; ---- read_line_entries (INLIN, $D52C; with the prompt character in X, $D52E)
; As read_line, without a prompt or with one.
; In:    X the prompt character, at $D52E
; Uses:  A, X, Y
#entry $D52C INLIN
read_line_entries:
    ldx #$80
#entry $D52E
    txa
    jmp read_line

#piece
; ---- finish_line_entry (GDBUFS, $D539)
; As finish_line.
; In:    X the line's length
; Uses:  A, X, Y
#entry $D539 GDBUFS
finish_line_entry:
    jmp finish_line

#piece
; ---- parentheses_entry (PARCHK, $DEB2)
; As evaluate_in_parentheses.
; Uses:  A, X, Y
#entry $DEB2 PARCHK
parentheses_entry:
    jmp evaluate_in_parentheses

#piece
; ---- illegal_quantity_entry (IQERR, $E199)
; Raises ILLEGAL QUANTITY. USR comes here until a program gives it a routine.
; Out:   never returns
#entry $E199 IQERR
illegal_quantity_entry:
    jmp illegal_quantity

#piece
; ---- whole_array_entry (GETARYPT, $F7D9)
; As find_whole_array.
; Uses:  A, X, Y
#entry $F7D9 GETARYPT
whole_array_entry:
    jmp find_whole_array

#piece
; ---- find_variable_entry (PTRGET, $DFE3)
; As find_variable. The interpreter tells an integer by its name; machine code expects a flag.
; Out:   the value's address in Y:A and VARIABLE_POINTER; VARIABLE_NAME, VALUE_TYPE, INTEGER_FLAG
; Uses:  A, X, Y
#entry $DFE3 PTRGET
find_variable_entry:
    jsr find_variable
    tax
    lda VARIABLE_NAME
    and #$80
    sta INTEGER_FLAG
    txa
    rts

#piece
; ---- drop_return ($D9C6)
; Returns to the caller's caller. A Monitor command line that BASIC has called ends with D9C6G.
; Uses:  A
#entry $D9C6
drop_return:
    pla
    pla
    rts

#piece
; ---- move_block_up (BLTU2, $D39A)
; Moves a block up, highest byte first. Callers keep their own work all over the zero page, so
; this touches nothing but its arguments, where open_gap is quicker.
; In:    BLOCK_START; BLOCK_END just after the block; BLOCK_TARGET just after its new place
; Out:   BLOCK_TARGET 256 bytes before its new start
; Uses:  A, X, Y
#entry $D39A BLTU2
move_block_up:
    ldx #0
    ldy #255
    dec BLOCK_TARGET + 1        ; indexed by Y, it is now the last byte's new place
.byte:
    lda BLOCK_START
    cmp BLOCK_END
    lda BLOCK_START + 1
    sbc BLOCK_END + 1
    bcs .done
    lda BLOCK_END
    bne .fetch
    dec BLOCK_END + 1
.fetch:
    dec BLOCK_END
    lda (BLOCK_END,x)
    sta (BLOCK_TARGET),y
    lda BLOCK_TARGET
    bne .stored
    dec BLOCK_TARGET + 1
.stored:
    dec BLOCK_TARGET
    jmp .byte
.done:
    rts
