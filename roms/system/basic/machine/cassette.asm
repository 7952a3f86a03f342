; SAVE, LOAD, STORE, RECALL and SHLOAD.
;
; Each moves two records by way of the Monitor: a header, then the data. A header is a length
; and, but for a shape table's, one more byte, and it passes through ADDRESS and the cell after.
HEADER_FLAG = ADDRESS + 2       ; bit 7 makes a loaded program run-only. It is TEMPORARIES_END
    ; too, so it is clear when written and must be reset once read.

; ---- statement_save
; SAVE: records the length of the program, and then the program.
; Uses:  A, X, Y
statement_save:
    ldy PROGRAM_END + 1
    lda PROGRAM_END
    sec
    sbc PROGRAM_START
    tax
    tya
    sbc PROGRAM_START + 1
    jsr write_header
    jsr select_program
    jmp WRITE

#piece
; ---- statement_load
; LOAD: reads what SAVE recorded, and runs it if it is run-only.
; Out:   never returns
; Uses:  RUN_ONLY
statement_load:
    jsr read_header
    sta RUN_ONLY
    lda ADDRESS
    ldx ADDRESS + 1
    jsr set_program_length
    jsr select_program
    jsr READ
    bit RUN_ONLY
    bmi .run
    jmp relink_and_prompt
.run:
    jmp run_program

#piece
; ---- select_program
; Sets the Monitor's range to the program and the byte after it.
; Uses:  A, X, RANGE_END, RANGE_START
select_program:
    ldx #1
.half:
    lda PROGRAM_START,x
    sta RANGE_START,x
    lda PROGRAM_END,x
    sta RANGE_END,x
    dex
    bpl .half
    rts

#piece
; ---- statement_store
; STORE array. The header gives the offset of the array's last byte, and the data are its elements.
; Uses:  A, X, Y
statement_store:
    jsr find_whole_array
    jsr write_header
    jsr select_elements
    jmp WRITE

#piece
; ---- statement_recall
; RECALL array. It may be larger than the one stored, but no smaller.
; Uses:  A, X, Y, TARGET
statement_recall:
    jsr find_whole_array
    sta TARGET + 1
    stx TARGET
    jsr read_header
    ldx TARGET
    cpx ADDRESS
    lda TARGET + 1
    sbc ADDRESS + 1
    bcc .too_small
    jsr select_elements
    jmp READ
.too_small:
    jmp out_of_memory

#piece
; ---- find_whole_array
; Reads the name of an array, which must exist.
; Out:   ARRAY_POINTER; A:X the offset of its last byte
; Uses:  A, X, Y
find_whole_array:
    jsr read_name
    jsr search_arrays
    bcs .missing
    ldy #ARRAY_SIZE
    lda (ARRAY_POINTER),y
    sbc #0                      ; the carry is clear, so this takes 1
    tax
    iny
    lda (ARRAY_POINTER),y
    sbc #0
    rts
.missing:
    ldx #ERROR_OUT_OF_DATA
    jmp raise_error

#piece
; ---- select_elements
; Sets the Monitor's range to run from the array's first element to the offset in ADDRESS.
; Uses:  A, X, Y, RANGE_END, RANGE_START
select_elements:
    jsr find_first_element
    sta RANGE_START
    stx RANGE_START + 1
    lda ADDRESS
    ldx ADDRESS + 1
    jsr offset_in_array.add
    sta RANGE_END
    stx RANGE_END + 1
    rts

#piece
; ---- statement_shload
; SHLOAD: reads a shape table to just below HIMEM, and lowers HIMEM to protect it.
; Uses:  A, X, Y, RANGE_END, RANGE_START, SHAPE_TABLE
statement_shload:
    lda #ADDRESS + 1
    jsr select_header
    jsr READ
    ldx MEMORY_END + 1
    ldy MEMORY_END
    jsr step_back
    sty RANGE_END
    stx RANGE_END + 1
    lda MEMORY_END
    sec
    sbc ADDRESS
    tay
    lda MEMORY_END + 1
    sbc ADDRESS + 1
    bcc .no_room
    jsr set_himem
    sty SHAPE_TABLE
    stx SHAPE_TABLE + 1
    sty RANGE_START
    stx RANGE_START + 1
    jmp READ
.no_room:
    jmp out_of_memory

#piece
; ---- write_header
; Records a header of three bytes.
; In:    A:X the length
; Uses:  A, X, Y, ADDRESS
write_header:
    sta ADDRESS + 1
    stx ADDRESS
    lda #HEADER_FLAG
    jsr select_header
    jmp WRITE

#piece
; ---- read_header
; Reads a header of three bytes.
; Out:   ADDRESS the length; A the flag
; Uses:  A, X, Y
read_header:
    lda #HEADER_FLAG
    jsr select_header
    jsr READ
    lda HEADER_FLAG
    jmp drop_temporaries

#piece
; ---- select_header
; Sets the Monitor's range to begin at ADDRESS.
; In:    A the cell at which it ends
; Uses:  A, RANGE_END, RANGE_START
select_header:
    sta RANGE_END
    lda #ADDRESS
    sta RANGE_START
    lda #0
    sta RANGE_START + 1
    sta RANGE_END + 1
    rts
