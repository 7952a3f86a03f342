; Placing and moving the pen.

; ---- hires_move (HPOSN, $F411)
; Puts the pen at a dot and gives it HCOLOR.
; In:    Y:X the column; A the row
; Out:   Y = PEN_BYTE; the other cells of the pen
; Uses:  A, X, Y, HIRES_COLUMN, HIRES_ROW, PEN_BIT, PEN_COLOUR, PEN_ROW
#entry $F411 HPOSN
hires_move:
    sta PEN_ROW
    sta HIRES_ROW
    sty HIRES_COLUMN + 1
    stx HIRES_COLUMN
    stx PEN_BYTE
    tya
    ldx #8
.divide:
    asl PEN_BYTE
    rol
    cmp #7
    bcc .next
    sbc #7
    inc PEN_BYTE
.next:
    dex
    bne .divide
    sta PEN_BIT
    lda HIRES_COLOUR
    sta PEN_COLOUR
    jsr refresh_pen
    tya
    lsr
    bcs flip_colour
    rts

; ---- flip_colour
; Adapts the pen's colour to a neighbouring byte.
; Uses:  A, PEN_COLOUR
flip_colour:
    lda PEN_COLOUR
    eor PEN_COLOUR_FLIP
    sta PEN_COLOUR
    rts

#piece
; ---- hires_plot (HPLOT, $F457), hires_plot_at_pen ($F45A), flip_bits
; Copies the dot's bit, and bit 7, from the pen's colour; hires_plot first moves there. flip_bits
; inverts any bits of the pen's byte.
; In:    as hires_move, at hires_plot; else Y = PEN_BYTE; A the bits, at flip_bits
; Uses:  A, X, Y
#entry $F457 HPLOT
hires_plot:
    jsr hires_move
#entry $F45A
hires_plot_at_pen:
    lda (PEN_ROW_ADDRESS),y
    eor PEN_COLOUR
    and PEN_MASK
flip_bits:
    eor (PEN_ROW_ADDRESS),y
    sta (PEN_ROW_ADDRESS),y
    rts

#piece
; ---- hires_find (HFIND, $F5CB)
; Reports where the pen is, as a shape leaves it.
; Out:   HIRES_COLUMN, HIRES_ROW
; Uses:  A, X, Y
#entry $F5CB HFIND
hires_find:
    lda PEN_ROW
    sta HIRES_ROW
    ldy #0
    ldx #7
    lda PEN_BIT
.add:
    clc
    adc PEN_BYTE
    bcc .next
    iny
.next:
    dex
    bne .add
    sty HIRES_COLUMN + 1
    sta HIRES_COLUMN
    rts

#piece
; ---- refresh_pen
; Derives the pen's row address, mask and colour flip.
; Out:   Y = PEN_BYTE
; Uses:  A, X, Y
refresh_pen:
    jsr locate_row
    ldy PEN_BYTE
    ldx PEN_BIT
    jsr step_across.set_bit     ; falls through

; ---- find_colour_flip
; Finds how the pattern changes from byte to byte. A byte holds an odd number of dots, so a pattern
; that lights every other dot must be inverted.
; Out:   PEN_COLOUR_FLIP; A = PEN_COLOUR
; Uses:  A
find_colour_flip:
    lda PEN_COLOUR
    asl
    eor PEN_COLOUR
    and #$40
    beq .store
    lda #$7F
.store:
    sta PEN_COLOUR_FLIP
    lda PEN_COLOUR
    rts

#piece
; ---- step_across
; Moves the pen one dot sideways, wrapping at the edges.
; In:    bit 0 of A set for left; Y = PEN_BYTE
; Out:   Y = PEN_BYTE
; Uses:  A, X, Y, PEN_BIT, PEN_MASK
step_across:
    ldx PEN_BIT
    lsr
    bcs .left
    inx
    cpx #7
    bcc step_across.set_bit
    ldx #0
    iny
    cpy #40
    bcc .byte
    ldy #0
    beq .byte                   ; always
.left:
    dex
    bpl step_across.set_bit
    ldx #6
    dey
    bpl .byte
    ldy #39
.byte:
    sty PEN_BYTE
    jsr flip_colour
.set_bit:
    stx PEN_BIT
    lda .masks,x
    sta PEN_MASK
    rts
.masks:
    byte $81, $82, $84, $88, $90, $A0, $C0

#piece
; ---- step_vertically
; Moves the pen one row, wrapping at the edges.
; In:    bit 0 of A set for down
; Uses:  A, X, PEN_ROW, PEN_ROW_ADDRESS
step_vertically:
    ldx PEN_ROW
    lsr
    bcs .down
    txa
    bne .above
    ldx #192
.above:
    dex
    bcc .moved                  ; always
.down:
    inx
    cpx #192
    bcc .moved
    ldx #0
.moved:
    txa
    eor PEN_ROW
    stx PEN_ROW
    cmp #8
    bcs locate_row
    asl                         ; within a group of eight, only three address bits change
    asl
    eor PEN_ROW_ADDRESS + 1
    sta PEN_ROW_ADDRESS + 1
    rts

; ---- locate_row
; Finds the pen's row: row TTGGGLLL starts at the page + $400 * L + $80 * G + 40 * T.
; Out:   PEN_ROW_ADDRESS
; Uses:  A
locate_row:
    lda PEN_ROW
    and #7
    asl
    asl
    ora HIRES_PAGE
    sta PEN_ROW_ADDRESS + 1
    lda PEN_ROW
    and #$38
    lsr
    lsr
    lsr
    lsr
    ora PEN_ROW_ADDRESS + 1
    sta PEN_ROW_ADDRESS + 1
    lda #0
    ror
    bit PEN_ROW
    bpl .not_bottom
    ora #80
.not_bottom:
    bvc .not_middle
    ora #40
.not_middle:
    sta PEN_ROW_ADDRESS
    rts
