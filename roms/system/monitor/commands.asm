; The Monitor's command line.
;
; Hexadecimal digits gather in RANGE_END. Unless one of : . + - is in force, they
; go to RANGE_START and DEPOSIT_AT too. A space or RETURN acts on the number, as that
; mode says; any other character is a command.

; ---- restart_monitor (OLDRST, $FF59)
; Puts the screen and the hooks in order, and enters the Monitor.
; Out:   never returns
#entry $FF59 OLDRST
restart_monitor:
    jsr reset_console
    bcc monitor_with_bell       ; always

#piece
; ---- monitor_with_bell (MON, $FF65), monitor (MONZ, $FF69), run_commands ($FF70)
; Prompts for command lines for ever. run_commands starts with the one in INPUT_BUFFER.
; A command finds just one return address on the stack, which drop_return relies on.
; Out:   never returns
; Uses:  COMMAND_INDEX, COMMAND_MODE, DEPOSIT_AT, PROMPT, RANGE_END, RANGE_START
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
    ldx #0                      ; X is 1 once the item has a digit
    stx RANGE_END
    stx RANGE_END + 1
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
    lda #COMMAND_PAGE
    jsr perform_action
    lda #0
    beq .set_mode               ; always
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
    ldx #4
.shift:
    asl RANGE_END
    rol RANGE_END + 1
    dex
    bne .shift
    ora RANGE_END
    sta RANGE_END
    ldy COMMAND_MODE
    bne .gathered
    ldy RANGE_END + 1
    sta RANGE_START
    sty RANGE_START + 1
    sta DEPOSIT_AT
    sty DEPOSIT_AT + 1
.gathered:
    inx
    bne .character              ; always

#piece
; ---- command_keys
; The commands, in the order of their actions, and then the modes.
command_keys:
    #d72 "<GLMVINRW" | 0x808080808080808080
    byte $82, $83, $85, $8B, $90, $99 ; Ctrl-B, C, E, K, P and Y
.modes:
    #d32 ":.+-" | 0x80808080
.end:

#piece
; ---- set_target
; The < command: the number is where M and V go. Cards call its RTS, $FE1F, to learn their slot
; from the stack, as they do the one at $FF58.
; In:    A the number's low byte
; Uses:  A, RANGE_TARGET
set_target:
    sta RANGE_TARGET
    lda RANGE_END + 1
    sta RANGE_TARGET + 1
#entry $FE1F
    rts

; ---- go
; The G command: calls the address, with the saved registers.
; In:    X = 0 if no address was typed
; Uses:  A, X, Y
go:
    jsr take_typed_pc
    jsr restore_registers
    jmp (MONITOR_PC)

; ---- user_command
; The Ctrl-Y command, which does what page 3 says.
; Uses:  nothing
user_command:
    jmp CONTROL_Y_JUMP

#piece
; ---- cold_basic_command, warm_basic_command
; The Ctrl-B and Ctrl-C commands.
; Out:   never returns
#at $FEF7
cold_basic_command:
    jmp BASIC_COLD_ENTRY
warm_basic_command:
    jmp BASIC_WARM_ENTRY

#piece
; ---- take_typed_pc
; Makes the typed address, if there is one, the Monitor's program counter.
; In:    X = 0 if there is none
; Uses:  A, X, MONITOR_PC
take_typed_pc:
    txa
    beq .done
    lda RANGE_START
    ldx RANGE_START + 1
    sta MONITOR_PC
    stx MONITOR_PC + 1
.done:
    rts
