; The documented 6502 instructions, for customasm.
;
; Most opcodes are three bits of operation, three of addressing mode and two of
; group, so an operand rule supplies the last five bits and the bytes after them.
; Where two forms fit, the assembler takes the shorter: that is the zero-page one.

#fn le(value) => $le(value)

#subruledef one_byte
{
    {value: i8}  => value
    <{value}     => value`8
    >{value}     => (value >> 8)`8
}

#subruledef byte_list
{
    {first: one_byte}                    => first
    {first: one_byte},{rest: byte_list}  => first @ rest
}

#subruledef word_list
{
    {first: i16}                    => $le(first)
    {first: i16},{rest: word_list}  => $le(first) @ rest
}

#subruledef branch_target
{
    {target: u16} =>
    {
        distance = target - $ - 2
        $assert(MEASURING || (distance >= -128 && distance <= 127), "the branch is out of range")
        distance`8
    }
}

#subruledef memory_operand
{
    ({cell: u8},x)    => 0b000_01 @ cell
    {cell: u8}        => 0b001_01 @ cell
    {address: u16}    => 0b011_01 @ $le(address)
    ({cell: u8}),y    => 0b100_01 @ cell
    {cell: u8},x      => 0b101_01 @ cell
    {address: u16},y  => 0b110_01 @ $le(address)
    {address: u16},x  => 0b111_01 @ $le(address)
}

#subruledef plain_operand
{
    {cell: u8}        => 0b001_00 @ cell
    {address: u16}    => 0b011_00 @ $le(address)
}

#subruledef modified_operand
{
    {cell: u8}        => 0b001_10 @ cell
    {address: u16}    => 0b011_10 @ $le(address)
    {cell: u8},x      => 0b101_10 @ cell
    {address: u16},x  => 0b111_10 @ $le(address)
}

#ruledef
{
    ora {operand: memory_operand}  => 0b000 @ operand
    and {operand: memory_operand}  => 0b001 @ operand
    eor {operand: memory_operand}  => 0b010 @ operand
    adc {operand: memory_operand}  => 0b011 @ operand
    sta {operand: memory_operand}  => 0b100 @ operand
    lda {operand: memory_operand}  => 0b101 @ operand
    cmp {operand: memory_operand}  => 0b110 @ operand
    sbc {operand: memory_operand}  => 0b111 @ operand

    ora #{value: one_byte}         => 0x09 @ value
    and #{value: one_byte}         => 0x29 @ value
    eor #{value: one_byte}         => 0x49 @ value
    adc #{value: one_byte}         => 0x69 @ value
    lda #{value: one_byte}         => 0xa9 @ value
    cmp #{value: one_byte}         => 0xc9 @ value
    sbc #{value: one_byte}         => 0xe9 @ value
    ldx #{value: one_byte}         => 0xa2 @ value
    ldy #{value: one_byte}         => 0xa0 @ value
    cpx #{value: one_byte}         => 0xe0 @ value
    cpy #{value: one_byte}         => 0xc0 @ value

    asl {operand: modified_operand} => 0b000 @ operand
    rol {operand: modified_operand} => 0b001 @ operand
    lsr {operand: modified_operand} => 0b010 @ operand
    ror {operand: modified_operand} => 0b011 @ operand
    dec {operand: modified_operand} => 0b110 @ operand
    inc {operand: modified_operand} => 0b111 @ operand
    asl                            => 0x0a
    asl a                          => 0x0a
    rol                            => 0x2a
    rol a                          => 0x2a
    lsr                            => 0x4a
    lsr a                          => 0x4a
    ror                            => 0x6a
    ror a                          => 0x6a

    bit {operand: plain_operand}   => 0b001 @ operand
    sty {operand: plain_operand}   => 0b100 @ operand
    ldy {operand: plain_operand}   => 0b101 @ operand
    cpy {operand: plain_operand}   => 0b110 @ operand
    cpx {operand: plain_operand}   => 0b111 @ operand
    sty {cell: u8},x               => 0x94 @ cell
    ldy {cell: u8},x               => 0xb4 @ cell
    ldy {address: u16},x           => 0xbc @ $le(address)
    stx {cell: u8}                 => 0x86 @ cell
    stx {address: u16}             => 0x8e @ $le(address)
    stx {cell: u8},y               => 0x96 @ cell
    ldx {cell: u8}                 => 0xa6 @ cell
    ldx {address: u16}             => 0xae @ $le(address)
    ldx {cell: u8},y               => 0xb6 @ cell
    ldx {address: u16},y           => 0xbe @ $le(address)
    jsr {address: u16}             => 0x20 @ $le(address)
    jmp {address: u16}             => 0x4c @ $le(address)
    jmp ({address: u16})           => 0x6c @ $le(address)

    bpl {target: branch_target}    => 0x10 @ target
    bmi {target: branch_target}    => 0x30 @ target
    bvc {target: branch_target}    => 0x50 @ target
    bvs {target: branch_target}    => 0x70 @ target
    bcc {target: branch_target}    => 0x90 @ target
    bcs {target: branch_target}    => 0xb0 @ target
    bne {target: branch_target}    => 0xd0 @ target
    beq {target: branch_target}    => 0xf0 @ target

    php                            => 0x08
    clc                            => 0x18
    plp                            => 0x28
    sec                            => 0x38
    pha                            => 0x48
    cli                            => 0x58
    pla                            => 0x68
    sei                            => 0x78
    dey                            => 0x88
    tya                            => 0x98
    tay                            => 0xa8
    clv                            => 0xb8
    iny                            => 0xc8
    cld                            => 0xd8
    inx                            => 0xe8
    sed                            => 0xf8
    txa                            => 0x8a
    txs                            => 0x9a
    tax                            => 0xaa
    tsx                            => 0xba
    dex                            => 0xca
    nop                            => 0xea
    brk                            => 0x00
    rti                            => 0x40
    rts                            => 0x60

    ; The absolute form, even for the zero page.
    ora.long {address: u16}        => 0x0d @ $le(address)

    byte {values: byte_list}       => values
    word {values: word_list}       => values

    ; A BIT opcode that swallows the next one or two bytes. It changes N, V and Z.
    skip1                          => 0x24
    skip2                          => 0x2c
}
