; Lo-res graphics. A byte of text page 1 holds two blocks, the upper in its low nibble.

; ---- plot_block (PLOT, $F800), plot_in_same_row (PLOT1, $F80E)
; Colours one block; or another in the row that BLOCK_ROW and BLOCK_MASK describe.
; In:    A the row, at plot_block; Y the column
; Out:   BLOCK_ROW, BLOCK_MASK and a clear carry, from plot_block
; Uses:  A
#entry $F800 PLOT
plot_block:
    lsr
    pha
    lda #$F0
    bcs .chosen
    lda #$0F
.chosen:
    sta BLOCK_MASK
    pla
    jsr block_row_address
#entry $F80E PLOT1
plot_in_same_row:
    lda BLOCK_COLOUR
    eor (BLOCK_ROW),y           ; the bits that differ,
    and BLOCK_MASK              ; in this block only,
    eor (BLOCK_ROW),y           ; are flipped
    sta (BLOCK_ROW),y
    rts

; ---- plot_across (HLINE, $F819)
; Draws a horizontal line of at least one block.
; In:    A the row; Y the first column; LAST_COLUMN
; Uses:  A, Y
#entry $F819 HLINE
plot_across:
    jsr plot_block
.column:
    jsr plot_in_same_row
    cpy LAST_COLUMN
    iny
    bcc .column
    rts

; ---- plot_down (VLINE, $F828), plot_next_row
; Draws a vertical line of at least one block. Its loop comes round by plot_next_row.
; In:    A the first row; Y the column; LAST_ROW
; Uses:  A
plot_next_row:
    pla
    adc #1
#entry $F828 VLINE
plot_down:
    cmp LAST_ROW
    bcs plot_block
    pha
    jsr plot_block
    bcc plot_next_row           ; always

; ---- clear_all_blocks (CLRSCR, $F832), clear_top_blocks (CLRTOP, $F836)
; Blackens all 48 rows, or the top 40, and makes black the colour.
; Uses:  A, Y
#entry $F832 CLRSCR
clear_all_blocks:
    lda #23
    bpl clear_top_blocks.row    ; always
#entry $F836 CLRTOP
clear_top_blocks:
    lda #19
.row:
    pha
    jsr block_row_address
    ldy #39
    jsr blacken_row
    pla
    sbc #0                      ; the carry is clear, so this takes 1
    bpl .row
    rts

#piece
; ---- blacken_row
; Makes black the colour, and puts it in both halves of BLOCK_ROW.
; In:    Y the last column
; Uses:  A, Y, BLOCK_COLOUR
blacken_row:
    lda #0
    sta BLOCK_COLOUR
.column:
    sta (BLOCK_ROW),y
    dey
    bpl .column
    rts

#piece
; ---- next_block_colour (NXTCOL, $F85F), set_block_colour (SETCOL, $F864)
; Adds 3 to the colour, or sets it.
; In:    A the colour, modulo 16, at set_block_colour
; Uses:  A, BLOCK_COLOUR, MONITOR_TEMP
#entry $F85F NXTCOL
next_block_colour:
    clc
    lda #3
    adc BLOCK_COLOUR            ; falls through
#entry $F864 SETCOL
set_block_colour:
    and #$0F
    sta MONITOR_TEMP            ; times 17 fills both nibbles
    asl
    asl
    asl
    asl
    adc MONITOR_TEMP
    sta BLOCK_COLOUR
    rts

; ---- read_block (SCRN, $F871)
; Reads the colour of one block.
; In:    A the row; Y the column
; Out:   A the colour
; Uses:  A
#entry $F871 SCRN
read_block:
    pha
    lsr
    jsr block_row_address
    pla
    lsr
    lda (BLOCK_ROW),y
    bcs high_nibble
    and #$0F
    rts

; ---- high_nibble
; Divides by 16.
; In:    A
; Out:   A
; Uses:  A
high_nibble:
    lsr
    lsr
    lsr
    lsr
    rts
