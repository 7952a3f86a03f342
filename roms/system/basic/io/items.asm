; INPUT, GET and READ.
;
; All three fill a list of variables from items of text. ITEM_POINTER rests on the comma, colon
; or 0 before the next item, and changes places with the text pointer while one is read.
FROM_REPLY = $00
FROM_KEY   = $40
FROM_DATA  = $80

; ---- statement_input
; INPUT ["prompt";] variables.
; In:    A and the flags as CHRGET leaves them
; Uses:  A, X, Y
statement_input:
    cmp #QUOTE
    bne .no_prompt
    jsr read_quoted_string
    lda #SEMICOLON
    jsr expect
    jsr print_string
    jmp .ask
.no_prompt:
    jsr print_question_mark
.ask:
    jsr require_program
    jsr read_reply
    lda #FROM_REPLY
    jmp read_items

#piece
; ---- read_reply
; Reads a line for INPUT, and breaks if it begins with Ctrl-C.
; Uses:  A, X, Y
read_reply:
    lda #$80
    jsr read_line
    lda INPUT_BUFFER
    cmp #KEY_CONTROL_C & $7F
    beq .break
    rts
.break:
    jmp control_c

#piece
; ---- statement_get, statement_read, read_items
; GET and READ, and the loop over the variables that they share with INPUT.
; In:    A the source and ITEM_POINTER set, at read_items
; Uses:  A, X, Y, ITEM_SOURCE
statement_get:
    jsr require_program
    ldx #<zero_value            ; an exhausted reply, so that a key is asked for
    ldy #>zero_value
    lda #FROM_KEY
    bne statement_read.start    ; always
statement_read:
    ldx DATA_POINTER
    ldy DATA_POINTER + 1
    lda #FROM_DATA
.start:
    stx ITEM_POINTER
    sty ITEM_POINTER + 1
read_items:
    sta ITEM_SOURCE
.variable:
    jsr find_variable
    jsr aim_at_found
    jsr reach_item
    jsr read_item
    bcs .bad
    jsr swap_text_and_item
    jsr CHRGOT
    beq .finished
    jsr expect_comma
    jmp .variable
.bad:
    jmp reject_item
.finished:
    jmp finish_items

#piece
; ---- finish_items
; READ keeps its place; INPUT and GET remark on what is left over.
; Uses:  A, X, Y, DATA_POINTER
finish_items:
    lda ITEM_POINTER
    ldx ITEM_POINTER + 1
    bit ITEM_SOURCE
    bpl .typed
    sta DATA_POINTER
    stx DATA_POINTER + 1
.done:
    rts
.typed:
    ldy #0
    lda (ITEM_POINTER),y
    beq .done
    ldx #remarks.extra - remarks
    jmp print_remark

#piece
; ---- reach_item
; Swaps the pointers, with the text pointer just before an item. It fetches more if need be.
; Uses:  A, X, Y
reach_item:
    jsr swap_text_and_item
    jsr CHRGOT
    beq .exhausted
    rts
.exhausted:
    bit ITEM_SOURCE
    bpl .typed
    jmp find_data
.typed:
    jsr swap_text_and_item
    bvs .key
    jsr print_question_mark
    jsr print_question_mark
    jsr read_reply
    jmp reach_item
.key:
    jsr RDKEY
    sta INPUT_BUFFER
    ldx #1
    jsr finish_line
    jmp reach_item

#piece
; ---- find_data
; Moves the text pointer from the end of a statement to the next DATA token.
; Uses:  A, X, Y
find_data:
    jsr CHRGOT
    tax
    bne .statement
    ldy #2
    lda (TEXT_POINTER),y
    beq .no_more
    jsr pass_line_header
    stx DATA_LINE
    sty DATA_LINE + 1
.statement:
    jsr CHRGET
    cmp #TOKEN_DATA
    beq .found
    jsr skip_statement
    jmp find_data
.found:
    rts
.no_more:
    ldx #ERROR_OUT_OF_DATA
    jmp raise_error

#piece
; ---- read_item
; Reads the item after the text pointer into TARGET.
; Out:   carry set if it is malformed
; Uses:  A, X, Y
read_item:
    bit TARGET_TYPE
    bmi .string
    lda ITEM_SOURCE             ; an empty reply is no number, though an empty item is 0
    ora INPUT_BUFFER
    beq .bad
    jsr CHRGET
    jsr read_number
    jmp .store
.string:
    ldx #0                      ; GET takes any key as it is
    bit ITEM_SOURCE
    bvs .enclosed
    jsr CHRGET
    tax
    cmp #QUOTE
    beq .enclosed
    lda #COMMA
    ldx #":"
    jsr read_string
    jmp .store
.enclosed:
    jsr read_string_after
.store:
    jsr store_value
    jsr CHRGOT
    beq .good
    cmp #COMMA
    beq .good
.bad:
    sec
    rts
.good:
    clc
    rts

#piece
; ---- reject_item
; A bad reply starts INPUT again. Bad DATA is a syntax error in its own line, and a bad key
; is one in no line.
; Uses:  A, X, Y, CURRENT_LINE, TEXT_POINTER
reject_item:
    ldx DATA_LINE
    ldy DATA_LINE + 1
    bit ITEM_SOURCE
    bmi .blame
    bvc .reply
    ldy #$FF
.blame:
    stx CURRENT_LINE
    sty CURRENT_LINE + 1
    jmp syntax_error
.reply:
    ldx #ERROR_BAD_REPLY
    jsr trap_if_armed
    ldx STATEMENT_TEXT
    ldy STATEMENT_TEXT + 1
    stx TEXT_POINTER
    sty TEXT_POINTER + 1
    ldx #remarks.reenter - remarks
    jmp print_remark

#piece
; ---- swap_text_and_item
; Exchanges TEXT_POINTER and ITEM_POINTER, so that CHRGET reads the items, or the program again.
; Uses:  A, X, Y; keeps V
swap_text_and_item:
    ldx #1
.half:
    lda TEXT_POINTER,x
    ldy ITEM_POINTER,x
    sta ITEM_POINTER,x
    sty TEXT_POINTER,x
    dex
    bpl .half
    rts
