; The arguments of the high-resolution statements. The drawing is in ../../hires/.

; ---- evaluate_dot (HFNS, $F6B9)
; Evaluates "column,row".
; Out:   Y:X the column; A the row
; Uses:  A, X, Y
#entry $F6B9 HFNS
evaluate_dot:
    jsr evaluate_address
    cpy #<280
    sbc #>280
    bcs .off_the_screen
    jsr evaluate_comma_byte
    lda #192
    jsr require_below
    ldx ADDRESS
    ldy ADDRESS + 1
    rts
.off_the_screen:
    jmp illegal_quantity

#piece
; ---- statement_hplot
; HPLOT [dot] [TO dot ...].
; In:    A and the flags as CHRGET leaves them
; Uses:  A, X, Y
statement_hplot:
    cmp #TOKEN_TO
    beq .line
    jsr evaluate_dot
    jsr hires_plot
.more:
    jsr CHRGOT
    cmp #TOKEN_TO
    beq .line
    rts
.line:
    jsr CHRGET
    jsr evaluate_dot
    tay
    lda ADDRESS
    ldx ADDRESS + 1
    jsr hires_line
    jmp .more

#piece
; ---- statement_hcolor
; HCOLOR= colour.
; Uses:  A, X, Y
statement_hcolor:
    jsr evaluate_byte
    jmp hires_set_colour

#piece
; ---- statement_rot
; ROT= n.
; Uses:  A, X, Y, SHAPE_ROTATION
statement_rot:
    jsr evaluate_byte
    stx SHAPE_ROTATION
    rts

#piece
; ---- statement_scale
; SCALE= n.
; Uses:  A, X, Y, SHAPE_SCALE
statement_scale:
    jsr evaluate_byte
    stx SHAPE_SCALE
    rts

#piece
; ---- statement_draw
; DRAW shape [AT dot].
; Uses:  A, X, Y
statement_draw:
    jsr place_shape
    jmp hires_draw_selected

#piece
; ---- statement_xdraw
; XDRAW shape [AT dot].
; Uses:  A, X, Y
statement_xdraw:
    jsr place_shape
    jmp hires_xdraw_selected

#piece
; ---- place_shape
; Evaluates "shape [AT dot]": selects the shape and moves the pen.
; Uses:  A, X, Y
place_shape:
    jsr evaluate_byte
    jsr hires_select_shape
    jsr CHRGOT
    cmp #TOKEN_AT
    beq .move
    rts
.move:
    jsr CHRGET
    jsr evaluate_dot
    jmp hires_move
