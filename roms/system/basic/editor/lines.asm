; Storing and deleting program lines.

; ---- store_line
; Replaces, adds or deletes the line whose number begins the input buffer, then prompts.
; Out:   never returns
store_line:
    jsr read_line_number
    jsr tokenise
    ; The line's header is built just below the buffer, so that all is copied in one go.
    lda LINE_NUMBER
    sta INPUT_BUFFER - 2
    lda LINE_NUMBER + 1
    sta INPUT_BUFFER - 1
    jsr find_line
    php
    jsr begin_deletion
    jsr find_line_from
    jsr delete_lines
    plp
    bcc .whole
    jsr relink                  ; the program must be sound if the new line does not fit
.whole:
    ldx TOKENISED_LENGTH
    dex
    beq .stored
    stx INPUT_BUFFER - 3        ; any link but 0 will do until the relinking
    jsr clear_variables
    jsr insert_line
.stored:
    jmp relink_and_prompt

#piece
; ---- insert_line
; Inserts the line that ends in the input buffer at COPY_FROM. No variables may exist.
; Out:   VARIABLES_START moved up
; Uses:  A, X, Y
insert_line:
    lda TOKENISED_LENGTH
    clc
    adc #4
    jsr open_gap
    tay
.copy:
    lda INPUT_BUFFER - 5,y
    dey
    sta (COPY_FROM),y
    bne .copy
    lda ARRAYS_END
    sta VARIABLES_START
    lda ARRAYS_END + 1
    sta VARIABLES_START + 1
    rts

#piece
; ---- statement_del
; DEL first,last. It ends a running program, unless the numbers are reversed and a line lies
; between them: then it does nothing.
; In:    A and the flags as CHRGET leaves them
; Uses:  A, X, Y
statement_del:
    bcs .malformed
    jsr read_line_number
    jsr find_line
    jsr expect_comma
    jsr read_line_number
    jsr begin_deletion
    jsr find_line
    lda LINE_POINTER
    cmp COPY_FROM
    lda LINE_POINTER + 1
    sbc COPY_FROM + 1
    bcs .delete
    rts
.delete:
    jsr delete_lines
    jmp relink_and_prompt
.malformed:
    jmp syntax_error

#piece
; ---- begin_deletion
; Notes the first line to go, and prepares the search for the first to stay.
; In:    LINE_POINTER at the first line to go; LINE_NUMBER the last number
; Out:   COPY_FROM and X:A at that line; LINE_NUMBER one higher
; Uses:  A, X
begin_deletion:
    inc LINE_NUMBER
    bne .counted
    inc LINE_NUMBER + 1
.counted:
    lda LINE_POINTER
    ldx LINE_POINTER + 1
    sta COPY_FROM
    stx COPY_FROM + 1
    rts

#piece
; ---- delete_lines
; Closes the program up over some lines, if there are any, and leaves the links stale.
; In:    COPY_FROM at the first line to go; LINE_POINTER at the first to stay
; Out:   VARIABLES_START at the program's new end
; Uses:  A, X
delete_lines:
    lda COPY_FROM
    sta VARIABLES_START
    lda COPY_FROM + 1
    sta VARIABLES_START + 1
    ldx #0
.byte:
    lda LINE_POINTER
    cmp PROGRAM_END
    lda LINE_POINTER + 1
    sbc PROGRAM_END + 1
    bcs .done
    lda (LINE_POINTER,x)
    sta (VARIABLES_START,x)
    inc VARIABLES_START
    bne .advanced
    inc VARIABLES_START + 1
.advanced:
    inc LINE_POINTER
    bne .byte
    inc LINE_POINTER + 1
    bne .byte                   ; always
.done:
    rts

#piece
; ---- relink_and_prompt ($D4F2)
; Relinks the program, clears the variables and prompts.
; Out:   never returns
#entry $D4F2
relink_and_prompt:
    jsr relink
    jsr rewind_and_clear
    jmp prompt

#piece
; ---- relink
; Rebuilds the links of a program that ends at VARIABLES_START.
; Out:   PROGRAM_END
; Uses:  A, X, Y, LINE_POINTER
relink:
    lda VARIABLES_START
    sta PROGRAM_END
    lda VARIABLES_START + 1
    sta PROGRAM_END + 1
    ldx PROGRAM_START + 1
    lda PROGRAM_START
.line:
    stx LINE_POINTER + 1
    sta LINE_POINTER
    ldy #1
    lda (LINE_POINTER),y
    beq .linked
    ldy #3
.scan:
    iny
    lda (LINE_POINTER),y
    bne .scan
    tya
    sec
    adc LINE_POINTER
    bcc .link
    inx
.link:
    pha
    txa
    ldy #1
    sta (LINE_POINTER),y
    pla
    dey
    sta (LINE_POINTER),y
    beq .line                   ; always
.linked:
    rts
