; The low-resolution statements. The Monitor does the drawing.
BLOCK_COLUMNS = 40
BLOCK_ROWS    = 48

; ---- statement_gr
statement_gr:
    bit SHOW_LORES
    jmp SETGR

#piece
; ---- statement_color
statement_color:
    jsr evaluate_byte
    txa
    jmp SETCOL

#piece
; ---- evaluate_block_pair
; Evaluates two numbers below 48, with a comma between.
; Out:   Y the first; A and X the second
evaluate_block_pair:
    jsr evaluate_block_row
    pha
    jsr expect_comma
    jsr evaluate_block_row
    pla
    tay
    txa
    rts

#piece
; ---- evaluate_block_row, require_below
; Evaluates a number below 48; or raises ILLEGAL QUANTITY unless X is below A.
; Out:   A and X the number
evaluate_block_row:
    jsr evaluate_byte
    lda #BLOCK_ROWS
require_below:
    sta SCRATCH
    cpx SCRATCH
    bcs .too_big
    txa
    rts
.too_big:
    jmp illegal_quantity

#piece
; ---- evaluate_block_line
; Evaluates "end,end AT place".
; Out:   Y the lower end; LAST_COLUMN and LAST_ROW the higher; A and X the place
evaluate_block_line:
    jsr evaluate_block_pair
    sty SCRATCH
    cpx SCRATCH
    bcs .ordered
    tay
    lda SCRATCH
.ordered:
    pha
    tya
    pha
    lda #TOKEN_AT
    jsr expect
    jsr evaluate_block_row
    pla
    tay
    pla
    sta LAST_COLUMN
    sta LAST_ROW
    txa
    rts

#piece
; ---- statement_plot, statement_hlin, statement_vlin
statement_plot:
    jsr evaluate_block_pair
    cpy #BLOCK_COLUMNS
    bcs off_the_blocks
    jmp PLOT
statement_hlin:
    jsr evaluate_block_line
    ldx LAST_COLUMN
    cpx #BLOCK_COLUMNS
    bcs off_the_blocks
    jmp HLINE
statement_vlin:
    jsr evaluate_block_line
    cpx #BLOCK_COLUMNS
    bcs off_the_blocks
    pha
    tya
    tax
    pla
    tay
    txa
    jmp VLINE
off_the_blocks:
    jmp illegal_quantity

#piece
; ---- function_scrn
function_scrn:
    jsr evaluate_block_pair
    jsr SCRN
    jsr float_byte
    jmp expect_close
