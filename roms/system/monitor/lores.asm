; Lo-res graphics. A byte of text page 1 holds two blocks, the upper in its low nibble.

; ---- plot_block (PLOT, $F800)
; Colours one block.
; In:    A = row, Y = column
; Out:   carry clear
; Uses:  A, BLOCK_ROW, OTHER_NIBBLE, MONITOR_TEMP
#entry $F800 PLOT
plot_block:
    lsr
    pha
    lda #$0F
    bcs .chosen
    lda #$F0
.chosen:
    sta OTHER_NIBBLE
    pla
    jsr block_row_address
plot_in_same_row:
    lda BLOCK_COLOUR        ; start from the colour, and take back the neighbour's half
    eor (BLOCK_ROW),y
    and OTHER_NIBBLE
    eor BLOCK_COLOUR
    sta (BLOCK_ROW),y
    rts

; ---- plot_across (HLINE, $F819)
; Draws a horizontal line of at least one block.
; In:    A = row, Y = first column, LAST_COLUMN
; Uses:  Y, and as plot_block
#entry $F819 HLINE
plot_across:
    jsr plot_block
.column:
    jsr plot_in_same_row
    cpy LAST_COLUMN
    iny
    bcc .column
    rts

; ---- plot_down (VLINE, $F828)
; Draws a vertical line of at least one block.
; In:    A = first row, Y = column, LAST_ROW
; Uses:  as plot_block
plot_next_row:
    pla
    adc #1
#entry $F828 VLINE
plot_down:
    cmp LAST_ROW
    bcs plot_block
    pha
    jsr plot_block
    bcc plot_next_row       ; always

; ---- clear_all_blocks (CLRSCR, $F832), clear_top_blocks (CLRTOP, $F836)
; Blackens all 48 rows, or the top 40, and makes black the colour.
; Uses:  A, Y, BLOCK_ROW, MONITOR_TEMP
#entry $F832 CLRSCR
clear_all_blocks:
    lda #23
    bpl clear_blocks_upwards
#entry $F836 CLRTOP
clear_top_blocks:
    lda #19
clear_blocks_upwards:
    pha
    jsr blacken_text_row
    pla
    sbc #0                  ; the carry is clear, so this takes 1
    bpl clear_blocks_upwards
    rts

#piece
blacken_text_row:
    jsr block_row_address
    ldy #39
    lda #0
    sta BLOCK_COLOUR
.column:
    sta (BLOCK_ROW),y
    dey
    bpl .column
    rts

; ---- next_block_colour (NXTCOL, $F85F), set_block_colour (SETCOL, $F864)
; Adds 3 to the colour, or sets it.
; In:    A = the colour, modulo 16 (set_block_colour only)
; Uses:  A, MONITOR_TEMP
#piece
#entry $F85F NXTCOL
next_block_colour:
    clc
    lda #3
    adc BLOCK_COLOUR        ; falls through
#entry $F864 SETCOL
set_block_colour:
    and #$0F
    sta MONITOR_TEMP        ; times 17 fills both nibbles
    asl
    asl
    asl
    asl
    adc MONITOR_TEMP
    sta BLOCK_COLOUR
    rts

; ---- read_block (SCRN, $F871)
; Reads the colour of one block.
; In:    A = row, Y = column
; Out:   A = colour
; Uses:  BLOCK_ROW, MONITOR_TEMP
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
; Out:   A = A / 16
high_nibble:
    lsr
    lsr
    lsr
    lsr
    rts
