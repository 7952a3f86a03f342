; The disassembler. Its knowledge of the instruction set is in opcodes.asm.

; ---- measure_instruction (INSDS2, $F88E)
; Looks an instruction up.
; In:    A its opcode
; Out:   OPERAND_LENGTH, which is 0 for an undocumented one; OPERAND_FORM; LISTED_OPCODE
; Uses:  A, X
#entry $F88E INSDS2
measure_instruction:
    sta LISTED_OPCODE
    ldx #form_rules - opcode_rules - RULE_SIZE
    jsr apply_rules
    sta OPERAND_FORM
    cmp #UNDOCUMENTED
    bne .documented
    sta LISTED_OPCODE           ; one opcode stands for them all, so one rule names them
.documented:
    lsr
    lsr
    and #%11
    sta OPERAND_LENGTH
    rts

#piece
; ---- apply_rules
; Finds the first rule that LISTED_OPCODE fits.
; In:    X the offset just before the first rule to try
; Out:   A the rule's answer; X its offset
; Uses:  A, X
apply_rules:
    inx
    inx
    inx
    lda LISTED_OPCODE
    and opcode_rules,x
    cmp opcode_rules + 1,x
    bne apply_rules
    lda opcode_rules + 2,x
    rts

#piece
; ---- list_typed_address ($FE5E), list_instructions ($FE61)
; The L command: lists 20 instructions from MONITOR_PC, and leaves that after them.
; In:    X not 0 to start from RANGE_START instead, at list_typed_address
; Uses:  A, X, Y, COMMAND_MODE
#entry $FE5E
list_typed_address:
    jsr take_typed_pc
#entry $FE61
list_instructions:
    lda #20
    sta COMMAND_MODE            ; free until the command ends
.line:
    jsr list_instruction
    sec
    lda MONITOR_PC
    adc OPERAND_LENGTH
    sta MONITOR_PC
    bcc .stepped
    inc MONITOR_PC + 1
.stepped:
    dec COMMAND_MODE
    bne .line
    rts

#piece
; ---- list_instruction (INSTDSP, $F8D0)
; Prints the instruction at MONITOR_PC: address, bytes, name and operand.
; Out:   OPERAND_LENGTH
; Uses:  A, X, Y, NAME_BITS_HIGH, NAME_BITS_LOW
#entry $F8D0 INSTDSP
list_instruction:
    jsr print_pc_heading
    lda (MONITOR_PC),y
    jsr measure_instruction
.byte:                          ; four fields of three columns
    lda (MONITOR_PC),y
    jsr print_hex_byte
    ldx #1
.field:
    jsr print_blanks
    cpy OPERAND_LENGTH
    iny
    bcc .byte
    ldx #3
    cpy #4
    bne .field

    ldx #name_rules - opcode_rules - RULE_SIZE
    jsr apply_rules
    lda LISTED_OPCODE           ; the top three bits choose among the rule's names
    and #%1110_0000
    jsr high_nibble
    adc opcode_rules + 2,x
    tax
    lda instruction_names,x
    sta NAME_BITS_LOW
    lda instruction_names + 1,x
    sta NAME_BITS_HIGH
    dey                         ; from 4, to count three letters
.letter:
    lda #%1000                  ; a marker that falls out after five shifts
.bit:
    asl NAME_BITS_LOW
    rol NAME_BITS_HIGH
    rol
    bcc .bit
    adc #("?" | HIGH_BIT) - 1
    jsr print_character
    dey
    bne .letter
    jsr print_three_blanks
    ldx #-7
    bne list_operand            ; always

#piece
; ---- list_operand
; Prints the marks that OPERAND_FORM chooses, with a comma before X or Y and the number after $.
; In:    X = -7, to count the marks up to 0
; Uses:  A, X, Y
list_operand:
    lsr OPERAND_FORM
    bcc .next
    ldy operand_marks + 7 - 256,x
    cpy #"X" | HIGH_BIT
    bcc .mark
    lda #"," | HIGH_BIT
    jsr print_character
.mark:
    tya
    jsr print_character
    cpy #"$" | HIGH_BIT
    bne .next
    ldy OPERAND_LENGTH
.number:
    lda OPERAND_FORM
    cmp #RELATIVE >> 3
    lda (MONITOR_PC),y
    bcs list_branch_target
    jsr print_hex_byte
    dey
    bne .number
.next:
    inx
    bne list_operand
    rts
#at $F8D0

#piece
; ---- list_branch_target
; Prints where the branch at MONITOR_PC goes.
; In:    A its distance; carry set
; Uses:  A, X, Y
list_branch_target:
    eor #$80                    ; add the distance plus 129, which is never negative
    adc MONITOR_PC
    ldy MONITOR_PC + 1
    bcc .added
    iny
.added:
    sec                         ; and take 127 off, which leaves the instruction's own 2
    sbc #127
    tax
    bcs print_hex_y_x
    dey                         ; falls through to print_hex_y_x
#at $F940

#piece
; ---- operand_marks
; What may stand in an operand, in order.
operand_marks:
    #d56 "#($$X)Y" | 0x80808080808080
