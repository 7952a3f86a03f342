; What the Monitor's commands and the ESC keys do.
;
; The routines of each kind begin in one page, so a byte is enough to name one.
COMMAND_PAGE = $FE
ESCAPE_PAGE  = $FC

#ruledef
{
    ; For RTS: the low byte of an address less 1.
    action {page}, {routine} =>
    {
        $assert(MEASURING || (routine - 1) >> 8 == page, "the routine is not in that page")
        (routine - 1)`8
    }
}

; ---- perform_action
; Runs one of the actions below.
; In:    A its page; Y its place
; Out:   it starts with the low byte of the number typed in A, and Y = 0
; Uses:  A, Y, and whatever the action does
perform_action:
    pha
    lda actions,y
    pha
    ldy #0
    lda RANGE_END
    rts

#piece
; ---- actions
; For command_keys, and then for ESC @ to ESC M.
actions:
    action COMMAND_PAGE, set_target
    action COMMAND_PAGE, go
    action COMMAND_PAGE, list_typed_address
    action COMMAND_PAGE, move_range
    action COMMAND_PAGE, verify_range
    action COMMAND_PAGE, set_inverse_video
    action COMMAND_PAGE, set_normal_video
    action COMMAND_PAGE, read_tape
    action COMMAND_PAGE, write_tape
    action COMMAND_PAGE, cold_basic_command
    action COMMAND_PAGE, warm_basic_command
    action COMMAND_PAGE, registers_command
    action COMMAND_PAGE, use_input_slot
    action COMMAND_PAGE, use_output_slot
    action COMMAND_PAGE, user_command
.escapes:
    action ESCAPE_PAGE, clear_window            ; @
    action ESCAPE_PAGE, escape_right            ; A
    action ESCAPE_PAGE, cursor_left             ; B
    action ESCAPE_PAGE, cursor_down             ; C
    action ESCAPE_PAGE, cursor_up               ; D
    action ESCAPE_PAGE, clear_to_row_end        ; E
    action ESCAPE_PAGE, clear_to_window_end     ; F
    action ESCAPE_PAGE, point_at_row.done       ; G does nothing
    action ESCAPE_PAGE, point_at_row.done       ; H does nothing
    action ESCAPE_PAGE, cursor_up               ; I
    action ESCAPE_PAGE, cursor_left             ; J
    action ESCAPE_PAGE, escape_right            ; K
    action ESCAPE_PAGE, point_at_row.done       ; L does nothing
    action ESCAPE_PAGE, cursor_down             ; M

#piece
; ---- escape_right
; A way to cursor_right from ESCAPE_PAGE.
; Uses:  A, Y
#at $FC99
escape_right:
    jmp cursor_right
