; The instruction set, as the disassembler knows it.
;
; A rule is a mask, a value and an answer. It fits an opcode whose masked bits equal
; the value, and the first that fits wins.

RULE_SIZE = 3

; An operand's form. From the lowest, each bit stands for one of operand_marks.
IMPLIED      = 0
IMMEDIATE    = %0000_0101
OPENED       = %0000_0010
ONE_BYTE     = %0000_0100
TWO_BYTES    = %0000_1000
INDEX_X      = %0001_0000
CLOSED       = %0010_0000
INDEX_Y      = %0100_0000
RELATIVE     = %1000_0000
UNDOCUMENTED = RELATIVE     ; with no operand; as an opcode, $80 is undocumented too

; ---- opcode_rules, name_rules, form_rules
; A name rule's answer is the place of a list of names, less any that the list lacks at its
; start. A form rule's answer is the operand's form.
opcode_rules:
name_rules:
    byte $FF, UNDOCUMENTED, instruction_names.other - instruction_names - 2 * 4
    byte $01, $01, instruction_names.accumulator - instruction_names
    byte $1F, $10, instruction_names.branches - instruction_names
    byte $1F, $08, instruction_names.stack - instruction_names
    byte $1F, $18, instruction_names.flags - instruction_names
    byte $9F, $00, instruction_names.calls - instruction_names
    byte $9F, $8A, instruction_names.x_register - instruction_names - 2 * 4
    byte $1F, $1A, instruction_names.stack_pointer - instruction_names - 2 * 4
    byte $02, $02, instruction_names.shifts - instruction_names
    byte $00, $00, instruction_names.other - instruction_names

form_rules:
    byte $03, $03, UNDOCUMENTED
    byte $FF, $89, UNDOCUMENTED                 ; no STA immediate
    byte $1F, $01, OPENED | ONE_BYTE | INDEX_X | CLOSED
    byte $1F, $11, OPENED | ONE_BYTE | CLOSED | INDEX_Y
    byte $1F, $09, IMMEDIATE
    byte $1F, $19, TWO_BYTES | INDEX_Y
    byte $1F, $10, ONE_BYTE | RELATIVE
    byte $FF, $20, TWO_BYTES                    ; JSR
    byte $FF, $6C, OPENED | TWO_BYTES | CLOSED  ; JMP
    byte $FF, $BE, TWO_BYTES | INDEX_Y          ; LDX
    byte $DF, $96, ONE_BYTE | INDEX_Y           ; STX, LDX
    byte $FD, $A0, IMMEDIATE                    ; LDY, LDX
    byte $DF, $C0, IMMEDIATE                    ; CPY, CPX
    byte $9F, $00, IMPLIED                      ; BRK, RTI, RTS
    byte $0F, $08, IMPLIED
    byte $1F, $0A, IMPLIED
    byte $DF, $9A, IMPLIED                      ; TXS, TSX
    byte $05, $00, UNDOCUMENTED                 ; the rest of columns 0, 2, 8 and A
    byte $FD, $9C, UNDOCUMENTED                 ; no indexed absolute STY or STX
    byte $93, $10, UNDOCUMENTED                 ; no indexed BIT or JMP
    byte $53, $50, UNDOCUMENTED                 ; no indexed CPY or CPX
    byte $F3, $00, UNDOCUMENTED                 ; nothing comes before BIT
    byte $DF, $44, UNDOCUMENTED                 ; no zero-page JMP
    byte $18, $00, ONE_BYTE
    byte $18, $08, TWO_BYTES
    byte $18, $10, ONE_BYTE | INDEX_X
    byte $00, $00, TWO_BYTES | INDEX_X

; A name is a word of three five-bit letters, counted from "?", and a spare bit.
#fn letter(text, place) => ((text >> (8 * place))`8 - "?")`5
#fn packed_name(text) => $le(letter(text, 2) @ letter(text, 1) @ letter(text, 0) @ 0b0)
#ruledef
{
    names {p},{q}         => packed_name(p) @ packed_name(q)
    names {p},{q},{r},{s} => packed_name(p) @ packed_name(q) @ packed_name(r) @ packed_name(s)
}

#piece
; ---- instruction_names
; Lists of names, in each of which an opcode's top three bits choose.
instruction_names:
.accumulator:
    names "ORA", "AND", "EOR", "ADC"
    names "STA", "LDA", "CMP", "SBC"
.branches:
    names "BPL", "BMI", "BVC", "BVS"
    names "BCC", "BCS", "BNE", "BEQ"
.stack:
    names "PHP", "PLP", "PHA", "PLA"
    names "DEY", "TAY", "INY", "INX"
.flags:
    names "CLC", "SEC", "CLI", "SEI"
    names "TYA", "CLV", "CLD", "SED"
.calls:
    names "BRK", "JSR", "RTI", "RTS"
.x_register:
    names "TXA", "TAX", "DEX", "NOP"
.stack_pointer:
    names "TXS", "TSX"
.shifts:
    names "ASL", "ROL", "LSR", "ROR"
    names "STX", "LDX", "DEC", "INC"
.other:
    names "???", "BIT", "JMP", "JMP"
    names "STY", "LDY", "CPY", "CPX"
