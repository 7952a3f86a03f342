; The statements that set where and how text is printed.

; ---- statement_normal ($F273), statement_inverse, statement_flash
#entry $F273
statement_normal:
    ldx #$FF
    skip2
statement_inverse:
    ldx #$3F
    ldy #0
    beq statement_flash.set     ; always
statement_flash:
    ldx #$7F
    ldy #$40
.set:
    stx VIDEO_MASK
    sty FLASH_BIT
    rts

#piece
; ---- statement_speed
statement_speed:
    jsr evaluate_byte
    dex
    txa
    eor #$FF
    sta OUTPUT_DELAY
    rts

#piece
; ---- statement_trace, statement_notrace
statement_notrace:
    lda #0
    skip2
statement_trace:
    lda #$80
    sta TRACING
    rts

#piece
; ---- statement_htab
; Columns count from 1, and run on into the rows below.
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
statement_vtab:
    jsr evaluate_byte
    dex
    lda #24
    jsr require_below
    jmp TABV

#piece
; ---- function_pos
function_pos:
    jsr discard_value
    ldy CURSOR_COLUMN
    jmp float_unsigned_byte

#piece
; ---- statement_text
statement_text:
    bit SHOW_PAGE_1
    jmp SETTXT

#piece
; ---- statement_pr
statement_pr:
    jsr evaluate_byte
    txa
    jmp OUTPORT

#piece
; ---- statement_in
statement_in:
    jsr evaluate_byte
    txa
    jmp INPORT
