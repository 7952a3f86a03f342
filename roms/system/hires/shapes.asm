; Shapes. A table is a count, a spare byte and an offset for each shape. A shape is
; bytes of up to three vectors, ended by 0. A vector is a direction (up, right,
; down, left) in two bits, with a third bit to plot before moving.

; ---- hires_select_shape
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
        lda SHAPE_TABLE+1
        adc #0
        sta SHAPE_POINTER+1
        lda SHAPE_TABLE
        sta SHAPE_POINTER
        adc (SHAPE_POINTER),y
        tax
        iny
        lda SHAPE_TABLE+1
        adc (SHAPE_POINTER),y
        sta SHAPE_POINTER+1
        stx SHAPE_POINTER
        rts

#piece
; ---- hires_draw_selected, hires_xdraw_selected
; As hires_draw and hires_xdraw, for SHAPE_POINTER and SHAPE_ROTATION.
hires_draw_selected:
        clc
        skip1
hires_xdraw_selected:
        sec
        lda SHAPE_ROTATION
        jmp draw_shape

#piece optional
; ---- hires_xdraw (XDRAW, $F65D)
; As hires_draw, but inverting the dots, and counting those that light up.
#entry $F65D XDRAW
hires_xdraw:
        sec
        jmp draw_shape_at

#piece
; ---- hires_draw (DRAW, $F601)
; Draw a shape from the pen, in its colour, at SHAPE_SCALE.
; In:    Y:X the shape's address, A the rotation in 64ths of a turn
; Out:   SHAPE_COLLISIONS the number of plots that changed nothing
; Uses:  A, X, Y
#entry $F601 DRAW
hires_draw:
        clc
draw_shape_at:
        sty SHAPE_POINTER+1
        stx SHAPE_POINTER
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
        ldy shape_sines,x
        sty SHAPE_SINE
        eor #15
        tax
        ldy shape_sines+1,x
        dey
        sty SHAPE_COSINE
        jsr refresh_pen
        ldx #0
        stx SHAPE_COLLISIONS
.byte:  ldx #0
        lda (SHAPE_POINTER,x)
        beq .done
.vector:
        jsr draw_vector
        lda SHAPE_VECTORS
        lsr
        lsr
        lsr
        bne .vector
        inc SHAPE_POINTER
        bne .byte
        inc SHAPE_POINTER+1
        bne .byte
.done:  rts

#piece
; 256 * sin(n / 64 of a turn), modulo 256
shape_sines:
        byte 0, 25, 50, 74, 98, 121, 142, 162, 181, 198, 213, 226, 237, 245, 251, 255, 0

#piece
; ---- draw_vector
; Draw one vector, SHAPE_SCALE long. Each unit adds the cosine to the way forward and the
; sine to the way to the right, and the pen steps whenever either passes a whole dot.
; In:    A the vector in its low bits; Y = PEN_BYTE
; Out:   SHAPE_VECTORS = A; Y = PEN_BYTE
; Uses:  A, X
draw_vector:
        sta SHAPE_VECTORS
        lda SHAPE_SCALE
        sta SHAPE_COUNT
        lda #128
        sta SHAPE_FORWARD
        sta SHAPE_SIDEWAYS
.unit:  lda SHAPE_FORWARD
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
.next:  dec SHAPE_COUNT
        bne .unit
        rts

#piece
; ---- shape_step
; Plot, if the vector says so, and move the pen one dot.
; In:    the carry clear for the vector's direction, set for the one to its right;
;        Y = PEN_BYTE
; Out:   Y = PEN_BYTE
; Uses:  A, X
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
.flip:  and PEN_MASK
        asl
        bne .counted
        inc SHAPE_COLLISIONS
.counted:
        lda PEN_MASK
        and #$7F
.change:
        jsr flip_bits
.move:  txa
        lsr
        bcs .across
        jmp step_vertically
.across:
        jmp step_across
