; The Monitor's command line.
;
; Hexadecimal digits gather in RANGE_END. Unless one of : . + - is in force, they
; go to RANGE_START and DEPOSIT_AT too. A space or RETURN acts on the number, as that
; mode says; any other character is a command.

#piece optional
#entry $FF59 OLDRST
oldrst_entry:
    jsr reset_console
    jmp monitor_with_bell

; ---- monitor_with_bell (MON, $FF65), monitor (MONZ, $FF69), run_commands ($FF70)
; Prompts for command lines for ever. run_commands starts with the one in INPUT_BUFFER.
#piece
#entry $FF65 MON
monitor_with_bell:
    jsr print_bell
    cld
#entry $FF69 MONZ
monitor:
    ldy #"*" | HIGH_BIT
    sty PROMPT
    jsr read_fresh_line
#entry $FF70
run_commands:
    lda #0
    sta COMMAND_INDEX
.set_mode:
    sta COMMAND_MODE
.item:
    ldx #0                  ; X is 1 once the item has a digit
    stx RANGE_END
    stx RANGE_END+1
.character:
    ldy COMMAND_INDEX
    inc COMMAND_INDEX
    lda INPUT_BUFFER,y
    cmp #KEY_RETURN
    beq .end_of_line
    cmp #KEY_SPACE
    beq .space
    ldy #command_keys.end - command_keys
.search:
    dey
    bmi .digit
    cmp command_keys,y
    bne .search
    cpy #command_keys.modes - command_keys
    bcs .set_mode
    jsr perform_command
    lda #0
    beq .set_mode           ; always
.space:
    jsr act_on_number
    jmp .item
.end_of_line:
    jsr act_on_line_end
    jmp monitor
.digit:
    eor #"0" | HIGH_BIT
    cmp #10
    bcc .value
    sbc #"A" ^ "0"
    cmp #6
    bcs monitor_with_bell
    adc #10
.value:
    jsr append_hex_digit
    inx
    bne .character          ; always

; ---- append_hex_digit
; In:    A = the digit's value
; Out:   X = 0
#piece
append_hex_digit:
    ldx #4
.shift:
    asl RANGE_END
    rol RANGE_END+1
    dex
    bne .shift
    ora RANGE_END
    sta RANGE_END
    ldy COMMAND_MODE
    bne .done
    ldy RANGE_END+1
    sta RANGE_START
    sty RANGE_START+1
    sta DEPOSIT_AT
    sty DEPOSIT_AT+1
.done:
    rts

; ---- perform_command
; In:    Y = the command's place in command_keys
; Out:   the command starts with A = the number's low byte, Y = 0, and X = 0 if no number was typed
#piece
perform_command:
    tya
    asl
    tay
    lda command_routines+1,y
    pha
    lda command_routines,y
    pha
    ldy #0
    lda RANGE_END
    rts

#piece
command_keys:
    #d72 "<GLMVINRW" | 0x808080808080808080
    byte $82, $83, $85, $8B, $90, $99   ; Ctrl-B, C, E, K, P and Y
.modes:
    #d32 ":.+-" | 0x80808080
.end:

; For RTS, each is an address less 1.
#piece
command_routines:
    word set_target - 1, go - 1, list_instructions - 1, move_range - 1, verify_range - 1
    word set_inverse_video - 1, set_normal_video - 1, read_tape - 1, write_tape - 1
    word BASIC_COLD_ENTRY - 1, BASIC_WARM_ENTRY - 1, show_registers - 1
    word use_input_slot - 1, use_output_slot - 1, CONTROL_Y_JUMP - 1

; ---- set_target
; The < command: the number is where M and V go.
#piece
set_target:
    sta RANGE_TARGET
    lda RANGE_END+1
    sta RANGE_TARGET+1
    rts

; ---- go
; The G command: calls the address, with the saved registers.
#piece
go:
    jsr take_typed_pc
    jsr restore_registers
    jmp (MONITOR_PC)

; ---- take_typed_pc
; Makes the typed address, if X says that there is one, the Monitor's program counter.
; Uses:  A, X
#piece
take_typed_pc:
    dex
    bmi .done
    lda RANGE_START
    ldx RANGE_START+1
    sta MONITOR_PC
    stx MONITOR_PC+1
.done:
    rts
