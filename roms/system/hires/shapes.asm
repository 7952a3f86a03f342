; Shapes. A table is a count, a spare byte and an offset for each shape. A shape is
; bytes of up to three vectors, ended by a 0 after the first. A vector is a direction (up, right,
; down, left) in two bits, with a third bit to plot before moving.

; ---- hires_select_shape
; Finds a shape in the table.
; In:    X the shape's number in SHAPE_TABLE
; Out:   SHAPE_POINTER; raises ILLEGAL QUANTITY past the table's count
; Uses:  A, X, Y
hires_select_shape:
    ldy #0
    txa
    cmp (SHAPE_TABLE),y
    beq .exists
    bcc .exists
    jmp illegal_quantity
.exists:
    asl
    tay
    lda SHAPE_TABLE + 1
    adc #0
    sta SHAPE_POINTER + 1
    lda SHAPE_TABLE
    sta SHAPE_POINTER
    adc (SHAPE_POINTER),y
    tax
    iny
    lda SHAPE_TABLE + 1
    adc (SHAPE_POINTER),y
    sta SHAPE_POINTER + 1
    stx SHAPE_POINTER
    rts

#piece
; ---- hires_draw_selected, hires_xdraw_selected
; As hires_draw and hires_xdraw, for SHAPE_POINTER and SHAPE_ROTATION.
; Uses:  A, X, Y
hires_draw_selected:
    clc
    skip1
hires_xdraw_selected:
    sec
    lda SHAPE_ROTATION
    jmp draw_shape

#piece
; ---- hires_xdraw (XDRAW, $F65D), hires_xdraw_at_pointer ($F661)
; As hires_draw, but inverts the dots, and counts those that light up.
; In:    A the rotation; Y:X the shape's address, or else SHAPE_POINTER
; Uses:  A, X, Y
#entry $F65D XDRAW
hires_xdraw:
    sty SHAPE_POINTER + 1
    stx SHAPE_POINTER
#entry $F661
hires_xdraw_at_pointer:
    sec
    jmp draw_shape

#piece
; ---- hires_draw (DRAW, $F601), hires_draw_at_pointer ($F605), draw_shape
; Draws a shape from the pen, in its colour, at SHAPE_SCALE.
; In:    A the rotation in 64ths of a turn; Y:X the shape's address, or else SHAPE_POINTER; the
;        carry set to invert, at draw_shape
; Out:   SHAPE_COLLISIONS the number of plots that changed nothing
; Uses:  A, X, Y, SHAPE_COSINE, SHAPE_FLIPS, SHAPE_QUARTERS, SHAPE_SINE
#entry $F601 DRAW
hires_draw:
    sty SHAPE_POINTER + 1
    stx SHAPE_POINTER
#entry $F605
hires_draw_at_pointer:
    clc
draw_shape:
    ror SHAPE_FLIPS
    pha
    lsr
    lsr
    lsr
    lsr
    sta SHAPE_QUARTERS
    pla
    and #15
    tax
    ldy shape_cosines,x
    sty SHAPE_COSINE
    eor #15
    tax
    ldy shape_cosines + 1,x     ; the sine is the cosine of what is left of the quarter
    iny
    sty SHAPE_SINE
    jsr refresh_pen
    ldx #0
    stx SHAPE_COLLISIONS
    lda (SHAPE_POINTER,x)       ; the first byte is drawn even if it is 0
.vector:
    jsr draw_vector
    lda SHAPE_VECTORS
    lsr
    lsr
    lsr
    bne .vector
    inc SHAPE_POINTER
    bne .fetch
    inc SHAPE_POINTER + 1
.fetch:
    tax
    lda (SHAPE_POINTER,x)
    bne .vector
    rts

#piece
; ---- shape_cosines
; 256 * cos(n / 64 of a turn), less 1 and modulo 256, for n from 0 to 16. Programs read this table.
#at $F5BA
shape_cosines:
    byte 255, 254, 250, 244, 236, 225, 212, 197, 180, 161, 141, 120, 97, 73, 49, 24, 255

#piece
; ---- draw_vector
; Draws one vector, SHAPE_SCALE long. Each unit adds the cosine to the way forward and the sine to
; the way to the right, and the pen steps whenever either passes a whole dot.
; In:    A the vector in its low bits; Y = PEN_BYTE
; Out:   SHAPE_VECTORS = A; Y = PEN_BYTE
; Uses:  A, X, Y, SHAPE_COUNT, SHAPE_FORWARD, SHAPE_SIDEWAYS
draw_vector:
    sta SHAPE_VECTORS
    lda SHAPE_SCALE
    sta SHAPE_COUNT
    lda #128
    sta SHAPE_FORWARD
    sta SHAPE_SIDEWAYS
.unit:
    lda SHAPE_FORWARD
    sec
    adc SHAPE_COSINE
    sta SHAPE_FORWARD
    bcc .sideways
    clc
    jsr shape_step
.sideways:
    lda SHAPE_SIDEWAYS
    clc
    adc SHAPE_SINE
    sta SHAPE_SIDEWAYS
    bcc .next
    jsr shape_step
.next:
    dec SHAPE_COUNT
    bne .unit
    rts

#piece
; ---- shape_step
; Plots, if the vector says so, and moves the pen one dot.
; In:    the carry clear for the vector's direction, set for the one to its right; Y = PEN_BYTE
; Out:   Y = PEN_BYTE
; Uses:  A, X, Y, SHAPE_COLLISIONS
shape_step:
    lda SHAPE_VECTORS
    adc SHAPE_QUARTERS
    tax
    lda SHAPE_VECTORS
    and #4
    beq .move
    lda (PEN_ROW_ADDRESS),y
    bit SHAPE_FLIPS
    bmi .flip
    eor PEN_COLOUR
    and PEN_MASK
    bne .change
    inc SHAPE_COLLISIONS
    jmp .move
.flip:
    and PEN_MASK
    asl
    bne .counted
    inc SHAPE_COLLISIONS
.counted:
    lda PEN_MASK
    and #$7F
.change:
    jsr flip_bits
.move:
    txa
    lsr
    bcs .across
    jmp step_vertically
.across:
    jmp step_across
