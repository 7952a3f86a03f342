; The disassembler. Its knowledge of the instruction set is in opcodes.asm.

; ---- measure_instruction (INSDS2, $F88E)
; In:    A = an opcode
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
    sta LISTED_OPCODE       ; one opcode stands for them all, so one rule names them
.documented:
    lsr
    lsr
    and #%11
    sta OPERAND_LENGTH
    rts

; ---- apply_rules
; Finds the first rule that LISTED_OPCODE fits.
; In:    X = the offset just before the first rule to try
; Out:   A = the rule's answer, X = its offset
#piece
apply_rules:
    inx
    inx
    inx
    lda LISTED_OPCODE
    and opcode_rules,x
    cmp opcode_rules+1,x
    bne apply_rules
    lda opcode_rules+2,x
    rts

; ---- list_instructions
; The L command: lists 20 instructions, and leaves MONITOR_PC after them.
#piece
list_instructions:
    jsr take_typed_pc
    lda #20
    sta COMMAND_MODE        ; free until the command ends
.line:
    jsr list_instruction
    sec
    lda MONITOR_PC
    adc OPERAND_LENGTH
    sta MONITOR_PC
    bcc .stepped
    inc MONITOR_PC+1
.stepped:
    dec COMMAND_MODE
    bne .line
    rts

; ---- list_instruction (INSTDSP, $F8D0)
; Prints the instruction at MONITOR_PC: address, bytes, name and operand.
; Uses:  A, X, Y, LISTED_OPCODE, OPERAND_FORM, OPERAND_LENGTH, NAME_BITS_HIGH
#piece
#entry $F8D0 INSTDSP
list_instruction:
    jsr print_pc_heading
    lda (MONITOR_PC),y
    jsr measure_instruction
.byte:                      ; four fields of three columns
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
    lda LISTED_OPCODE       ; the top three bits choose among the rule's names
    and #%1110_0000
    jsr high_nibble
    adc opcode_rules+2,x
    tax
    lda instruction_names,x
    sta NAME_BITS_LOW
    lda instruction_names+1,x
    sta NAME_BITS_HIGH
    dey                     ; from 4, to count three letters
.letter:
    lda #%1000              ; a marker that falls out after five shifts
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
    jmp list_operand

; ---- list_operand
; Prints the marks that OPERAND_FORM chooses, with a comma before X or Y and the number after $.
; In:    X = 0
#piece
list_operand:
    lsr OPERAND_FORM
    bcc .next
    ldy operand_marks,x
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
    bcs .branch
    jsr print_hex_byte
    dey
    bne .number
.next:
    inx
    cpx #7
    bne list_operand
    rts
.branch:
    eor #$80                ; add the distance plus 129, which is never negative
    adc MONITOR_PC
    ldy MONITOR_PC+1
    bcc .added
    iny
.added:
    sec                     ; and take 127 off, which leaves the instruction's own 2
    sbc #127
    tax
    bcs .target
    dey
.target:
    jmp print_hex_y_x

#piece
operand_marks:
    #d56 "#($$X)Y" | 0x80808080808080
