; The low-resolution statements. The Monitor does the drawing.
BLOCK_COLUMNS = 40
BLOCK_ROWS    = 48

; ---- statement_gr ($F390)
; GR.
; Uses:  A, Y
#entry $F390
statement_gr:
    bit SHOW_LORES
    jmp SETGR

#piece
; ---- statement_color
; COLOR= colour.
; Uses:  A, X, Y
statement_color:
    jsr evaluate_byte
    txa
    jmp SETCOL

#piece
; ---- evaluate_block_pair
; Evaluates two numbers below 48, with a comma between.
; Out:   Y the first; A and X the second
; Uses:  A, X, Y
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
; Evaluates a number below 48; or raises ILLEGAL QUANTITY unless a number is below a limit.
; In:    X the number and A the limit, at require_below
; Out:   A and X the number
; Uses:  A, X, Y, SCRATCH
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
; Uses:  A, X, Y, SCRATCH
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
; PLOT column,row; HLIN end,end AT row; and VLIN end,end AT column.
; Uses:  A, X, Y
statement_plot:
    jsr evaluate_block_pair
    cpy #BLOCK_COLUMNS
    bcs statement_vlin.off_the_screen
    jmp PLOT
statement_hlin:
    jsr evaluate_block_line
    ldx LAST_COLUMN
    cpx #BLOCK_COLUMNS
    bcs statement_vlin.off_the_screen
    jmp HLINE
statement_vlin:
    jsr evaluate_block_line
    cpx #BLOCK_COLUMNS
    bcs statement_vlin.off_the_screen
    pha
    tya
    tax
    pla
    tay
    txa
    jmp VLINE
.off_the_screen:
    jmp illegal_quantity

#piece
; ---- function_scrn
; FAC = the colour of the block at "column,row)".
; Uses:  A, X, Y
function_scrn:
    jsr evaluate_block_pair
    jsr SCRN
    jsr float_byte
    jmp expect_close
