; The arguments of the high-resolution statements. The drawing is in ../../hires/.

; ---- evaluate_dot (HFNS, $F6B9)
; Evaluates "column,row".
; Out:   Y:X the column; A the row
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
statement_hcolor:
    jsr evaluate_byte
    jmp hires_set_colour

#piece
; ---- statement_rot
statement_rot:
    jsr evaluate_byte
    stx SHAPE_ROTATION
    rts

#piece
; ---- statement_scale
statement_scale:
    jsr evaluate_byte
    stx SHAPE_SCALE
    rts

#piece
; ---- statement_draw
statement_draw:
    jsr place_shape
    jmp hires_draw_selected

#piece
; ---- statement_xdraw
statement_xdraw:
    jsr place_shape
    jmp hires_xdraw_selected

#piece
; ---- place_shape
; Evaluates "shape [AT dot]": selects the shape and moves the pen.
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
