; The statements that set where and how text is printed.

; ---- statement_normal ($F273), statement_inverse ($F277)
; NORMAL and INVERSE.
; Uses:  A
#entry $F273
statement_normal:
    lda #$FF
    bmi statement_flash.set     ; always
#entry $F277
statement_inverse:
    lda #$3F
    bpl statement_flash.set     ; always

#piece
; ---- statement_flash ($F280)
; FLASH. Of the three masks only its own has two top bits that differ, which gives FLASH_BIT.
; Uses:  A, VIDEO_MASK
#entry $F280
statement_flash:
    lda #$7F
.set:
    sta VIDEO_MASK
    lsr
    eor VIDEO_MASK
    and #$40
    sta FLASH_BIT
    rts

#piece
; ---- statement_speed
; SPEED= n.
; Uses:  A, X, Y, OUTPUT_DELAY
statement_speed:
    jsr evaluate_byte
    dex
    txa
    eor #$FF
    sta OUTPUT_DELAY
    rts

#piece
; ---- statement_trace, statement_notrace
; TRACE and NOTRACE.
; Uses:  A, TRACING
statement_notrace:
    lda #0
    skip2
statement_trace:
    lda #$80
    sta TRACING
    rts

#piece
; ---- statement_htab
; HTAB column. Columns count from 1, and run on into the rows below.
; Uses:  A, X, Y, CURSOR_COLUMN
statement_htab:
    jsr evaluate_byte
    dex
.row:
    cpx #40
    bcc .column
    txa
    sbc #40
    tax
    jsr print_new_line
    jmp .row
.column:
    stx CURSOR_COLUMN
    rts

#piece
; ---- statement_vtab
; VTAB row, from 1 to 24.
; Uses:  A, X, Y
statement_vtab:
    jsr evaluate_byte
    dex
    lda #24
    jsr require_below
    jmp TABV

#piece
; ---- function_pos
; FAC = the cursor's column. The argument is ignored.
; Uses:  A, X, Y
function_pos:
    jsr discard_value
    ldy CURSOR_COLUMN
    jmp float_unsigned_byte

#piece
; ---- statement_text ($F399)
; TEXT.
; Uses:  A
#entry $F399
statement_text:
    jmp show_text_page_1

#piece
; ---- statement_pr
; PR# slot.
; Uses:  A, X, Y
statement_pr:
    jsr evaluate_byte
    txa
    jmp OUTPORT

#piece
; ---- statement_in
; IN# slot.
; Uses:  A, X, Y
statement_in:
    jsr evaluate_byte
    txa
    jmp INPORT
