; The Monitor's commands that show, change, move and compare memory.

; ---- act_on_line_end, examine
; What RETURN does. Alone on its line, it examines on to the end of a row of eight. The loop at
; examine shows RANGE_START to RANGE_END.
; In:    Y the RETURN's index; X as for act_on_number
; Uses:  A, X, Y
act_on_line_end:
    tya
    bne act_on_number
    lda RANGE_START + 1
    sta RANGE_END + 1
    lda #7
    ora RANGE_START
    sta RANGE_END
.next:
    lda #7
    and RANGE_START
    bne examine.byte
examine:
    jsr print_start_heading
.byte:
    lda (RANGE_START),y
    tax
    lda #KEY_SPACE
    jsr print_mark_and_hex_x
    jsr step_range
    bcs act_on_line_end.next
.done:
    rts

; ---- act_on_number, print_equals_x
; What a space does: deposits the number, adds, subtracts or examines, as the mode says.
; print_equals_x prints an equals sign and X.
; In:    X = 0 if no number was typed
; Uses:  A, X, Y, COMMAND_MODE
act_on_number:
    txa
    beq examine.done
    ldy #0
    lda COMMAND_MODE
    cmp #":" | HIGH_BIT
    beq deposit
    sty COMMAND_MODE
    lsr                         ; + and - are odd; . and 0 are even
    bcc examine
    cmp #("-" | HIGH_BIT) >> 1  ; leaves the carry right for either
    lda RANGE_START
    bcs .subtract
    adc RANGE_END
    skip2
.subtract:
    sbc RANGE_END
    tax
print_equals_x:
    lda #"=" | HIGH_BIT
    jmp print_mark_and_hex_x

; ---- deposit
; Stores the number's low byte at DEPOSIT_AT, and steps that.
; In:    Y = 0
; Uses:  A
deposit:
    lda RANGE_END
    sta (DEPOSIT_AT),y
    inc DEPOSIT_AT
    bne .done
    inc DEPOSIT_AT + 1
.done:
    rts

#piece
; ---- move_range (MOVE, $FE2C)
; Copies RANGE_START to RANGE_END onto RANGE_TARGET, from the bottom up.
; In:    Y = 0
; Uses:  A, RANGE_START, RANGE_TARGET
#entry $FE2C MOVE
move_range:
    lda (RANGE_START),y
    sta (RANGE_TARGET),y
    jsr step_range_and_target
    bcs move_range
    rts

; ---- verify_range (VERIFY, $FE36)
; Compares the same two ranges, and prints each difference.
; In:    Y = 0
; Uses:  A, Y, RANGE_START, RANGE_TARGET
#entry $FE36 VERIFY
verify_range:
    lda (RANGE_TARGET),y
    eor (RANGE_START),y
    beq .next
    jsr print_difference
.next:
    jsr step_range_and_target
    bcs verify_range
    rts

#piece
; ---- print_difference
; Prints an address and the two bytes, as in `0303-04 (FF)`.
; Uses:  A, Y
print_difference:
    jsr print_start_heading
    lda (RANGE_START),y
    jsr print_hex_byte
    jsr print_blank
    jsr print_opening
    lda (RANGE_TARGET),y
    jsr print_hex_byte
    lda #")" | HIGH_BIT
    skip2                       ; falls through

; ---- print_opening, print_letter_r, print_blank
; Prints a parenthesis, an R or a space.
; Uses:  A
print_opening:
    lda #"(" | HIGH_BIT
    skip2
print_letter_r:
    lda #"R" | HIGH_BIT
    skip2
print_blank:
    lda #KEY_SPACE
    jmp print_character

#piece
; ---- step_range_and_target, step_range
; Adds 1 to RANGE_START, and to RANGE_TARGET too.
; Out:   carry set if RANGE_START was below RANGE_END, so that there is more to do
; Uses:  A
step_range_and_target:
    inc RANGE_TARGET
    bne step_range
    inc RANGE_TARGET + 1
step_range:
    clc
    lda RANGE_END
    sbc RANGE_START
    lda RANGE_END + 1
    sbc RANGE_START + 1
    inc RANGE_START
    bne .done
    inc RANGE_START + 1
.done:
    rts

#piece
; ---- print_pc_heading
; Starts a line with MONITOR_PC, a dash and three spaces.
; Out:   X = Y = 0
; Uses:  A, X, Y
print_pc_heading:
    ldy #MONITOR_PC
    jsr print_heading
    jmp print_three_blanks

#piece
; ---- print_start_heading, print_heading
; Starts a line with an address and a dash: RANGE_START, or another pair's.
; In:    Y the pair, at print_heading
; Out:   Y = 0
; Uses:  A, Y
print_start_heading:
    ldy #RANGE_START
print_heading:
    jsr print_return_key
    lda 1,y
    jsr print_hex_byte
    lda 0,y
    jsr print_hex_byte
    ldy #0
    lda #"-" | HIGH_BIT
    jmp print_character
